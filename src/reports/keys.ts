import { groupBy } from '../domain/grouping.js';
import { mean } from '../psychometrics/arithmetic.js';
import { OMITTED, type Column, type Sheet } from '../psychometrics/sheet.js';
import {
  chanceUnknown,
  choosersIn,
  likelyKey,
  weighKey,
  type LikelyKey,
} from '../psychometrics/wrong-key.js';
import { acceptedOptions, type AnsweredItem, type Answers } from './answers.js';
import { guessingOn } from './warnings.js';

/** In a longer quiz, questions that nobody knew are counted per this many. */
const USUAL_LENGTH = 20;

export type LikelyKeys = Map<Column, LikelyKey>;

/** Typed answers become a choice among their rivals, the key and anything else. */
function asChoices(column: Column, item: AnsweredItem): { choice: Int8Array; accepted: boolean[] } {
  const { rivals } = item;
  if (!rivals?.length) return { choice: column.choice, accepted: acceptedOptions(column, item) };
  const choice = column.choice.map((rival, at) => {
    if (column.correct[at]) return rivals.length;
    if (column.blank?.[at]) return OMITTED;
    return rival === OMITTED ? rivals.length + 1 : rival;
  });
  return { choice, accepted: [...rivals.map(() => false), true, false] };
}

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
      .map((column) => ({ sheet, column, ...asChoices(column, items[column.item]!) }))
      .filter(({ accepted }) => accepted.length > 1),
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
      const choosers = alike.flatMap(({ sheet, column, choice }) =>
        choosersOf(sheet, column, choice),
      );
      const [{ accepted, column }] = alike;
      const weighed = weighKey(choosers, accepted, items[column.item]!.rivals !== undefined);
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
      if (key === null) continue;
      const answer = items[alike[0].column.item]!.rivals?.[key.option];
      for (const { column } of alike) found.set(column, { ...key, ...(answer && { answer }) });
    }
    return found;
  };
  // A wrong key blurs the abilities that the other items are judged by, so they get a second look.
  const suspects = search(new Map());
  return suspects.size === 0 ? suspects : search(suspects);
}
