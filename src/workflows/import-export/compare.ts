// Finds a file's questions in the course's bank, so that importing again makes no duplicates.
import type { BankItem, BankSource } from '../../domain/bank.js';
import { groupBy } from '../../domain/grouping.js';
import type { Item } from '../../domain/item.js';
import { partsOf, questionOf, type Question } from '../../domain/question.js';
import { eachInTurns, mapInTurns } from '../../domain/turns.js';
import type { identitiesOf, Identity, keysAfterTrip } from '../../formats/banks/identity.js';
import { derivedId } from '../../plumbing/ids.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { withDetails } from '../../store/item-details.js';
import { versionsIn } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { reuseRules } from '../bank/reuse-rules.js';
import type { rewordingsOf } from './likeness.js';

const IDENTITY = new URL('../../formats/banks/identity.js', import.meta.url);
const identify = isolated<typeof identitiesOf>(IDENTITY, 'identitiesOf');
const afterTrip = isolated<typeof keysAfterTrip>(IDENTITY, 'keysAfterTrip');
const findRewordings = isolated<typeof rewordingsOf>(
  new URL('./likeness.js', import.meta.url),
  'rewordingsOf',
);

export type Match = { item: BankItem; identity: Identity } & (
  | { status: 'new'; itemId: string }
  | {
      status: 'known' | 'edited' | 'changed' | 'reworded';
      /** With the key that any regrade gave it. */
      latest: Item;
      /** If students read the same in it as in the file's question, and are marked alike. */
      alike: Identity | null;
      /** The ids of the latest version's parts, by their words. */
      parts: Identity['parts'];
      wasImported: boolean;
    }
);

/** The options are sorted, since an id made of their order would tell students where the key stood. */
function importedId({ courseId }: InCourse, question: Question, earlier: number): string {
  const options = partsOf(question)
    .map(({ text }) => text)
    .sort();
  const words = [question.stem, ...options];
  const isPlain = question.stimulus === null && options.length > 0;
  return derivedId(
    'import',
    courseId,
    JSON.stringify(isPlain ? words : [question.kind, question.stimulus?.text, words]),
    earlier,
  );
}

/** A format that holds no feedback, or no order, does not take any away. */
const hasAllOf = (held: Identity, given: Identity, { keepOrder }: BankItem): boolean =>
  ['', held.explanation].includes(given.explanation) &&
  [...given.rationales].every(([option, rationale]) => held.rationales.get(option) === rationale) &&
  (held.keepsOrder || !keepOrder);

export async function compareWithBank(
  scope: InCourse,
  items: BankItem[],
  source: BankSource,
  { rewordings }: { rewordings: boolean },
): Promise<Match[]> {
  const [versions, { isUsable, corrected }] = await Promise.all([
    versionsIn(scope).then(withDetails),
    reuseRules(scope.institutionId, [scope.courseId]),
  ]);
  const correctionOf = new Map<Item, Item>(
    await mapInTurns(versions, (version) => [version, corrected(version)]),
  );
  const questions = [...new Set<Question>([...items, ...versions, ...correctionOf.values()])];
  const found = await identify(await mapInTurns(questions, questionOf));
  const identities = new Map(questions.map((question, at) => [question, found[at]!]));
  const identityOf = (question: Question): Identity => identities.get(question)!;
  const byWords = groupBy(versions, (version) => identityOf(version).words);
  const [firstOf, latestOf] = [new Map<string, Item>(), new Map<string, Item>()];
  const inBank = new Set<string>();
  for await (const version of eachInTurns(versions)) {
    const { itemId } = version;
    if (!firstOf.has(itemId)) firstOf.set(itemId, version);
    latestOf.set(itemId, version);
    inBank[isUsable(version) ? 'add' : 'delete'](itemId);
  }
  const withWordsOf = (item: BankItem): Item[] => byWords.get(identityOf(item).words) ?? [];

  // A key that differs may be the bank's own, as far as the file's format can hold it.
  const differing = await mapInTurns(items, (item) =>
    withWordsOf(item)
      .flatMap((version) => [version, correctionOf.get(version)!])
      .filter((version) => identityOf(version).key !== identityOf(item).key),
  );
  const doubtful = [...new Set(differing.flat())];
  const tripped = doubtful.length > 0 ? await afterTrip(source, doubtful.map(questionOf)) : [];
  const keysInFile = new Map(doubtful.map((version, at) => [version, tripped[at]]));

  const matches = await mapInTurns(items, (item): Match => {
    const identity = identityOf(item);
    const all = withWordsOf(item);
    const held = all.filter(({ itemId }) => inBank.has(itemId));
    // One that was removed from the bank stays so, and the file's comes in as another item.
    if (held.length === 0)
      return { item, identity, status: 'new', itemId: importedId(scope, item, all.length) };

    const keyedAs = (version: Item): boolean =>
      [identityOf(version).key, keysInFile.get(version)].includes(identity.key);
    const same = held.findLast(
      (version) =>
        (keyedAs(version) || keyedAs(correctionOf.get(version)!)) &&
        hasAllOf(identityOf(version), identity, item),
    );
    const stored = latestOf.get((same ?? held.at(-1)!).itemId)!;
    const latest = correctionOf.get(stored)!;
    const alike =
      identityOf(latest).words === identity.words && keyedAs(latest) ? identityOf(latest) : null;
    const status = !same ? 'changed' : same === stored && alike ? 'known' : 'edited';
    const wasImported = all.some(
      (_, earlier) => importedId(scope, firstOf.get(latest.itemId)!, earlier) === latest.itemId,
    );
    return { item, identity, status, latest, alike, parts: identityOf(latest).parts, wasImported };
  });
  if (!rewordings) return matches;

  // Only a question that the file no longer has can be the one that it rewords.
  const inFile = new Set(
    matches.flatMap((match) => ('latest' in match ? match.latest.itemId : [])),
  );
  const absent = [...latestOf.values()]
    .filter(({ itemId }) => inBank.has(itemId) && !inFile.has(itemId))
    .map((version) => correctionOf.get(version)!);
  const fresh = matches.filter(({ status }) => status === 'new');
  if (absent.length === 0 || fresh.length === 0) return matches;
  const places = await findRewordings(
    await mapInTurns(fresh, ({ item }) => questionOf(item)),
    await mapInTurns(absent, questionOf),
  );
  const originals = new Map(fresh.map((match, at) => [match, absent[places[at] ?? -1]]));
  return matches.map((match): Match => {
    const latest = originals.get(match);
    if (!latest) return match;
    const { parts } = identityOf(latest);
    return { ...match, status: 'reworded', latest, alike: null, parts, wasImported: false };
  });
}
