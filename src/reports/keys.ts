import { groupBy } from '../domain/grouping.js';
import { mean } from '../psychometrics/arithmetic.js';
import type { Column, Sheet } from '../psychometrics/sheet.js';
import {
  chanceUnknown,
  choosersIn,
  likelyKey,
  weighKey,
  type LikelyKey,
} from '../psychometrics/wrong-key.js';
import { acceptedOptions, type Answers } from './answers.js';
import { guessingOn } from './warnings.js';

/** In a longer quiz, questions that nobody knew are counted per this many. */
const USUAL_LENGTH = 20;

export type LikelyKeys = Map<Column, LikelyKey>;

/** The columns whose key looks wrong or incomplete. Quizzes that mark an item alike are judged together. */
export function likelyKeys(
  all: Sheet[],
  { items, studentCount }: Answers,
  bayesFactor?: number,
): LikelyKeys {
  // Guesses say nothing of keys, or of who is able.
  const sheets = all.filter((sheet) => guessingOn(sheet, items) === null);
  const uses = sheets.flatMap((sheet) =>
    sheet.columns
      .filter((column) => items[column.item]!.options.length > 1)
      .map((column) => ({ sheet, column, accepted: acceptedOptions(column, items[column.item]!) })),
  );
  const groups = groupBy(uses, ({ column, accepted }) => `${column.item} ${accepted.join()}`);

  const search = (suspects: LikelyKeys): LikelyKeys => {
    const marksOf = (column: Column): Uint8Array => {
      const { option, second } = suspects.get(column) ?? {};
      if (option === undefined) return column.correct;
      return Uint8Array.from(column.choice, (choice, at) =>
        choice === option ? 1 : second ? column.correct[at]! : 0,
      );
    };
    const choosersOf = choosersIn(sheets, studentCount, marksOf);
    const unknown = new Map<Sheet, number>();
    const cases = [...groups.values()].flatMap((alike) => {
      const choosers = alike.flatMap(({ sheet, column }) => choosersOf(sheet, column));
      const weighed = weighKey(choosers, alike[0].accepted);
      if (weighed === null) return [];
      const own = chanceUnknown(weighed);
      for (const { sheet } of alike) unknown.set(sheet, (unknown.get(sheet) ?? 0) + own);
      return { alike, weighed, own };
    });
    const found: LikelyKeys = new Map();
    for (const { alike, weighed, own } of cases) {
      const others = alike.map(
        ({ sheet }) =>
          (unknown.get(sheet)! - own) * Math.min(1, USUAL_LENGTH / sheet.columns.length),
      );
      const key = likelyKey(weighed, mean(others), bayesFactor);
      if (key) for (const { column } of alike) found.set(column, key);
    }
    return found;
  };
  // A wrong key blurs the abilities that the other items are judged by, so they get a second look.
  const suspects = search(new Map());
  return suspects.size === 0 ? suspects : search(suspects);
}
