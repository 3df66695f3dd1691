import { correlation, NO_VARIANCE, sum, variance } from './arithmetic.js';
import { creditsOf, isFixedForm, totalsOf, type Column, type Sheet, type Totals } from './sheet.js';

/** Kuder and Richardson's formula 20, which on marks is Cronbach's alpha. Null unless all took the same items and scores vary. */
export function kr20(sheet: Sheet): number | null {
  const count = sheet.columns.length;
  const total = variance(totalsOf(sheet).earned);
  if (count < 2 || total < NO_VARIANCE || !isFixedForm(sheet)) return null;
  const parts = sum(
    sheet.columns.map((column) =>
      variance(Array.from(creditsOf(column), (credit, at) => credit * (column.points?.[at] ?? 1))),
    ),
  );
  return (count / (count - 1)) * (1 - parts / total);
}

/** The correlation of an item with the share of the marks on the rest of its quiz. */
export function pointBiserial(column: Column, { earned, possible, shown }: Totals): number | null {
  const [{ rows, points }, credits] = [column, creditsOf(column)];
  const marks = [];
  const rest = [];
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    if (shown[row]! < 2) continue;
    const worth = points?.[at] ?? 1;
    marks.push(credits[at]!);
    rest.push((earned[row]! - worth * credits[at]!) / (possible[row]! - worth));
  }
  return correlation(marks, rest);
}
