import { correlation, NO_VARIANCE, sum, variance } from './arithmetic.js';
import { isFixedForm, totalsOf, type Column, type Sheet, type Totals } from './sheet.js';

/** Kuder and Richardson's formula 20. Null unless all took the same items and scores vary. */
export function kr20(sheet: Sheet): number | null {
  const count = sheet.columns.length;
  const total = variance(totalsOf(sheet).right);
  if (count < 2 || total < NO_VARIANCE || !isFixedForm(sheet)) return null;
  const parts = sum(sheet.columns.map(({ correct }) => variance(correct)));
  return (count / (count - 1)) * (1 - parts / total);
}

/** The correlation of an item with the share right on the rest of its quiz. */
export function pointBiserial({ rows, correct }: Column, { right, shown }: Totals): number | null {
  const marks = [];
  const rest = [];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    if (shown[row]! < 2) continue;
    marks.push(correct[at]!);
    rest.push((right[row]! - correct[at]!) / (shown[row]! - 1));
  }
  return correlation(marks, rest);
}
