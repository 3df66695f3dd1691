// Finds a file's questions in the course's bank, so that importing again makes no duplicates.
import type { BankItem } from '../../domain/bank.js';
import { asChoice, type ChoiceQuestion, type Explained } from '../../domain/choice-question.js';
import { groupBy } from '../../domain/grouping.js';
import type { Item, ItemVersion } from '../../domain/item.js';
import { derivedId } from '../../plumbing/ids.js';
import { withDetails } from '../../store/item-details.js';
import { versionsIn } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { reuseRules } from '../bank/reuse-rules.js';

export type Match = { item: BankItem } & (
  | { status: 'new'; itemId: string }
  | { status: 'known' | 'edited' | 'changed'; latest: Item; wasImported: boolean }
);

/** The options are sorted, since an id made of their order would tell students where the key stood. */
export const wordsOf = ({ stem, options }: ChoiceQuestion): string =>
  JSON.stringify([stem, ...options.toSorted()]);

export const keyText = ({ options, answer }: ChoiceQuestion): string | undefined => options[answer];

/** A format that holds no feedback does not take any away. */
function hasFeedbackOf(held: Explained, { explanation, options, rationales }: BankItem): boolean {
  return (
    ['', held.explanation].includes(explanation) &&
    rationales.every(
      (given, at) => given === '' || held.rationales[held.options.indexOf(options[at]!)] === given,
    )
  );
}

export async function compareWithBank(scope: InCourse, items: BankItem[]): Promise<Match[]> {
  const [versions, { usable, corrected }] = await Promise.all([
    versionsIn(scope).then(withDetails),
    reuseRules(scope.institutionId, [scope.courseId]),
  ]);
  const latestOf = new Map(versions.map((version) => [version.itemId, version]));
  const inBank = new Set(usable([...latestOf.values()]).map(({ itemId }) => itemId));
  const byWords = groupBy(versions.filter(asChoice), (version) => wordsOf(asChoice(version)!));

  return items.map((item): Match => {
    const words = wordsOf(item);
    const all = byWords.get(words) ?? [];
    const importedId = (earlier: number): string =>
      derivedId('import', scope.courseId, words, earlier);
    const alike = all.filter(({ itemId }) => inBank.has(itemId));
    // One that was removed from the bank stays so, and the file's comes in as another item.
    if (alike.length === 0) return { item, status: 'new', itemId: importedId(all.length) };

    const keyedAs = (version: ItemVersion): boolean =>
      keyText(asChoice(version)!) === keyText(item);
    const same = alike.findLast(
      (version) =>
        (keyedAs(version) || keyedAs(corrected(version))) &&
        hasFeedbackOf(asChoice(version)!, item),
    );
    const latest = latestOf.get((same ?? alike.at(-1)!).itemId)!;
    const unedited = same === latest && keyedAs(corrected(latest));
    const status = !same ? 'changed' : unedited ? 'known' : 'edited';
    const wasImported = all.some((_, earlier) => importedId(earlier) === latest.itemId);
    return { item, status, latest: corrected(latest), wasImported };
  });
}
