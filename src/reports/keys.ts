import { groupBy } from '../domain/grouping.js';
import type { Column, Sheet } from '../psychometrics/sheet.js';
import { choosersIn, likelyKey, type LikelyKey } from '../psychometrics/wrong-key.js';
import { acceptedOptions, type Answers } from './answers.js';

export type LikelyKeys = Map<Column, LikelyKey>;

/** The columns whose key looks wrong. Quizzes that mark an item alike are judged together. */
export function likelyKeys(sheets: Sheet[], { items, studentCount }: Answers): LikelyKeys {
  const uses = sheets.flatMap((sheet) =>
    sheet.columns
      .filter((column) => items[column.item]!.options.length > 1)
      .map((column) => ({ sheet, column, accepted: acceptedOptions(column, items[column.item]!) })),
  );
  const groups = groupBy(uses, ({ column, accepted }) => `${column.item} ${accepted.join()}`);

  const search = (suspects: LikelyKeys): LikelyKeys => {
    const marksOf = (column: Column): Uint8Array => {
      const option = suspects.get(column)?.option;
      if (option === undefined) return column.correct;
      return Uint8Array.from(column.choice, (choice) => Number(choice === option));
    };
    const choosersOf = choosersIn(sheets, studentCount, marksOf);
    const found: LikelyKeys = new Map();
    for (const alike of groups.values()) {
      const choosers = alike.flatMap(({ sheet, column }) => choosersOf(sheet, column));
      const key = likelyKey(choosers, alike[0].accepted);
      if (key) for (const { column } of alike) found.set(column, key);
    }
    return found;
  };
  // A wrong key blurs the abilities that the other items are judged by, so they get a second look.
  const suspects = search(new Map());
  return suspects.size === 0 ? suspects : search(suspects);
}
