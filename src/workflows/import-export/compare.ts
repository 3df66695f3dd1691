// Finds a file's questions in the course's bank, so that importing again makes no duplicates.
import type { BankItem } from '../../domain/bank.js';
import { groupBy } from '../../domain/grouping.js';
import { asQuestion, type ItemVersion, type ChoiceQuestion } from '../../domain/item.js';
import { derivedId } from '../../plumbing/ids.js';
import { BATCH, ItemVersions } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { reuseRules } from '../bank/reuse-rules.js';

export type Match = { item: BankItem } & (
  | { status: 'new'; itemId: string }
  | { status: 'known' | 'edited' | 'changed'; latest: ItemVersion; wasImported: boolean }
);

/** The options are sorted, since an id made of their order would tell students where the key stood. */
export const wordsOf = ({ stem, options }: ChoiceQuestion): string =>
  JSON.stringify([stem, ...options.toSorted()]);

export const keyText = ({ options, answer }: ChoiceQuestion): string | undefined => options[answer];

/** A format that holds no feedback does not take any away. */
function hasFeedbackOf(
  version: ItemVersion,
  { explanation, options, rationales }: BankItem,
): boolean {
  return (
    ['', version.explanation].includes(explanation) &&
    rationales.every(
      (given, at) =>
        given === '' ||
        version.options.some(({ text, rationale }) => text === options[at] && rationale === given),
    )
  );
}

export async function compareWithBank(scope: InCourse, items: BankItem[]): Promise<Match[]> {
  const [versions, { usable, corrected }] = await Promise.all([
    ItemVersions.find(inCourse(scope)).sort('itemId version').batchSize(BATCH).lean(),
    reuseRules(scope.institutionId, [scope.courseId]),
  ]);
  const latestOf = new Map(versions.map((version) => [version.itemId, version]));
  const inBank = new Set(usable([...latestOf.values()]).map(({ itemId }) => itemId));
  const byWords = groupBy(versions, (version) => wordsOf(asQuestion(version)));

  return items.map((item): Match => {
    const words = wordsOf(item);
    const all = byWords.get(words) ?? [];
    const importedId = (earlier: number): string =>
      derivedId('import', scope.courseId, words, earlier);
    const alike = all.filter(({ itemId }) => inBank.has(itemId));
    // One that was removed from the bank stays so, and the file's comes in as another item.
    if (alike.length === 0) return { item, status: 'new', itemId: importedId(all.length) };

    const keyedAs = (version: ItemVersion): boolean =>
      keyText(asQuestion(version)) === keyText(item);
    const same = alike.findLast(
      (version) =>
        (keyedAs(version) || keyedAs(corrected(version))) && hasFeedbackOf(version, item),
    );
    const latest = latestOf.get((same ?? alike.at(-1)!).itemId)!;
    const unedited = same === latest && keyedAs(corrected(latest));
    const status = !same ? 'changed' : unedited ? 'known' : 'edited';
    const wasImported = all.some((_, earlier) => importedId(earlier) === latest.itemId);
    return { item, status, latest: corrected(latest), wasImported };
  });
}
