// Gives imported questions their file's tags. An objective that the course lacks is proposed to it.
import type { BankItem } from '../../domain/bank.js';
import { groupBy } from '../../domain/grouping.js';
import type { Item, Tags } from '../../domain/item.js';
import { objectiveKey } from '../../domain/objectives.js';
import { setTags } from '../../store/item-details.js';
import type { InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { propose } from '../objectives/objectives.js';
import { queueLearning } from '../objectives/suggestions.js';
import type { Match } from './compare.js';

/** How many of the bank's questions have a tag that the file would replace. */
export async function countRetagged(scope: InCourse, matches: Match[]): Promise<number> {
  const texts = new Map<string | null, string>(
    (await objectivesOf(scope)).map(({ id, text }) => [id, objectiveKey(text)]),
  );
  const differ = (given?: string, held?: string | null): boolean =>
    Boolean(given && held && given !== held);
  return matches.filter((match) => {
    if (!('latest' in match)) return false;
    const [{ objective = '', level, use }, { tags }] = [match.item, match.latest];
    return (
      differ(objectiveKey(objective), texts.get(tags.objectiveId)) ||
      differ(level, tags.level) ||
      differ(use, tags.use)
    );
  }).length;
}

/** A tag that a question has stays, unless `replacing`. Gives how many objectives were proposed. */
export async function applyFileTags(
  scope: InCourse,
  all: { given: BankItem; item: Item }[],
  { replacing }: { replacing: boolean },
): Promise<number> {
  const confirmed = new Set<string | null>((await objectivesOf(scope)).map(({ id }) => id));
  const objectiveFor = ({ given, item }: (typeof all)[number]): string | undefined =>
    replacing || !confirmed.has(item.tags.objectiveId) ? given.objective : undefined;
  const texts = [...new Set(all.flatMap((one) => objectiveFor(one) ?? []))];
  const { ids, added } = await propose(
    scope,
    texts.map((text) => ({ text })),
  );
  const idOf = new Map<string | undefined, string | null>(
    texts.map((text, at) => [text, ids[at]!]),
  );
  const changes = all.map((one) => {
    const [{ level, use }, { itemId, tags: held }] = [one.given, one.item];
    const objectiveId = idOf.get(objectiveFor(one));
    const tags: Partial<Tags> = {
      ...(objectiveId && { objectiveId }),
      ...(level && (replacing || !held.level) && { level }),
      ...(use && replacing && { use }),
    };
    return { itemId, tags };
  });
  for (const [text, alike] of groupBy(changes, ({ tags }) => JSON.stringify(tags)))
    if (text !== '{}')
      await setTags(
        scope,
        alike.map(({ itemId }) => itemId),
        alike[0].tags,
      );
  await queueLearning(scope);
  return added;
}
