import { groupBy } from '../domain/grouping.js';
import type { Column, Sheet } from '../psychometrics/sheet.js';
import { choosersIn, likelyKey, type LikelyKey } from '../psychometrics/wrong-key.js';
import { acceptedOptions, type Answers } from './answers.js';

export type LikelyKeys = Map<Column, LikelyKey>;

/** The columns whose key looks wrong. Quizzes that mark an item alike are judged together. */
export function likelyKeys(sheets: Sheet[], { items, studentCount }: Answers): LikelyKeys {
  const choosersOf = choosersIn(sheets, studentCount);
  const uses = sheets.flatMap((sheet) =>
    sheet.columns
      .filter((column) => items[column.item]!.options.length > 1)
      .map((column) => ({ sheet, column, accepted: acceptedOptions(column, items[column.item]!) })),
  );
  const found: LikelyKeys = new Map();
  for (const alike of groupBy(
    uses,
    (use) => `${use.column.item} ${use.accepted.join()}`,
  ).values()) {
    const choosers = alike.flatMap(({ sheet, column }) => choosersOf(sheet, column));
    const key = likelyKey(choosers, alike[0]!.accepted);
    if (key) for (const { column } of alike) found.set(column, key);
  }
  return found;
}
