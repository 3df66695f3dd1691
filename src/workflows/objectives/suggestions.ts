// A job learns each objective's vocabulary. With that, a suggestion costs a page almost nothing.
import { z } from 'zod';
import {
  createSuggester,
  wordsOfQuestion,
  type vocabulariesOf,
} from '../../authoring/objectives/suggest.js';
import { groupBy } from '../../domain/grouping.js';
import type { Item } from '../../domain/item.js';
import type { Objective } from '../../domain/objectives.js';
import { mapInTurns } from '../../domain/turns.js';
import { documentPurpose } from '../../materials/purpose.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { ItemTags, withDetails } from '../../store/item-details.js';
import { latestVersions } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { CourseObjectives, objectivesOf } from '../../store/objectives.js';
import { enqueue } from '../../store/queue.js';

const MOST_EXAMPLES = 2000;

const learn = isolated<typeof vocabulariesOf>(
  new URL('../../authoring/objectives/suggest.js', import.meta.url),
  'vocabulariesOf',
);

export const learningJob = {
  name: 'learn objectives',
  data: z.object({ institutionId: z.string(), courseId: z.string() }),
};

/** For when a course's objectives, files or tags have changed. One under way may have read too early. */
export async function queueLearning(scope: InCourse): Promise<void> {
  if ((await objectivesOf(scope)).length > 0) await enqueue(learningJob, inCourse(scope));
}

export async function learnObjectives(scope: InCourse): Promise<void> {
  const objectives = await objectivesOf(scope);
  const isTagged = ({ objectiveId }: Item['tags']): boolean =>
    objectives.some(({ id }) => id === objectiveId);
  // Ids are random, so the first of them are a fair sample.
  const itemIds = (await ItemTags.distinct('itemId', inCourse(scope))).slice(0, MOST_EXAMPLES);
  const items = await withDetails(await latestVersions(scope, itemIds));
  const files = await mapInTurns(await storedDocuments(scope), ({ path, passages }) =>
    documentPurpose({ path, passages: [] }) === 'logistics'
      ? []
      : [passages.map(({ locator, text }) => `${path.split('/').at(-1)} ${locator}\n${text}`)],
  );
  const worded = await mapInTurns(items, (item) => ({ ...item.tags, text: wordsOfQuestion(item) }));
  // Untagged questions teach words too, and an imported category holds together as a file does.
  const categories = groupBy(
    worded.filter((one) => !isTagged(one) && one.concept !== ''),
    ({ concept }) => concept,
  );
  const vocabularies = await learn(
    objectives,
    [...files.flat(), ...[...categories.values()].map((own) => own.map(({ text }) => text))],
    worded.filter(isTagged).map(({ objectiveId, text }) => ({ objectiveId, text })),
  );
  await CourseObjectives.collection.updateOne(
    { ...inCourse(scope), objectives },
    { $set: { vocabularies } },
  );
}

export interface Tagging {
  objectives: Objective[];
  /** The confirmed objective that an item is tagged with. */
  objectiveOf: (item: Pick<Item, 'tags'>) => Objective | null;
  /** For an item that has none. */
  suggestionFor: (item: Item) => Objective | null;
  /** Whether that is a model's, which outweighs shared words. */
  isReadByModel: (item: Pick<Item, 'itemId'>) => boolean;
}

export async function taggingOf(scope: InCourse): Promise<Tagging> {
  const stored = await CourseObjectives.findOne(inCourse(scope), '-proposed').lean();
  const objectives = stored?.objectives ?? [];
  const suggest = createSuggester(objectives, stored?.vocabularies ?? []);
  const byModel = new Map(stored?.suggested.map((one) => [one.itemId, one.objectiveId]));
  const withId = (id?: string | null): Objective | null =>
    objectives.find((one) => one.id === id) ?? null;
  const objectiveOf: Tagging['objectiveOf'] = ({ tags }) => withId(tags.objectiveId);
  return {
    objectives,
    objectiveOf,
    suggestionFor(item) {
      if (objectives.length === 0 || objectiveOf(item)) return null;
      const { itemId } = item;
      return byModel.has(itemId) ? withId(byModel.get(itemId)) : suggest(wordsOfQuestion(item));
    },
    isReadByModel: ({ itemId }) => byModel.has(itemId),
  };
}

/** Gives each its objective unless it has one by now, and says how many it tagged. */
export async function tagUntagged(
  scope: InCourse,
  choices: { itemId: string; objectiveId: string }[],
): Promise<number> {
  const confirmed = (await objectivesOf(scope)).map(({ id }) => id);
  let tagged = 0;
  for (const [objectiveId, own] of groupBy(choices, (choice) => choice.objectiveId)) {
    if (!confirmed.includes(objectiveId)) continue;
    const itemId = { $in: own.map((choice) => choice.itemId) };
    const others = { $nin: confirmed.filter((id) => id !== objectiveId) };
    const filter = { ...inCourse(scope), itemId, objectiveId: others };
    tagged += (await ItemTags.updateMany(filter, { $set: { objectiveId } })).matchedCount;
  }
  if (tagged > 0) await queueLearning(scope);
  return tagged;
}
