import { groupBy } from '../domain/grouping.js';
import { imagesOfQuestion } from '../domain/images.js';
import {
  versionKey,
  type Details,
  type Item,
  type ItemVersion,
  type VersionRef,
} from '../domain/item.js';
import type { Question } from '../domain/question.js';
import { writeAll } from './bulk.js';
import { queueFormulas } from './formulas.js';
import { keepImages } from './images.js';
import { addTags, ItemTags, setTags, storeChecks, withDetails } from './item-details.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  isDuplicateKey,
  optionalText,
  text,
  type InCourse,
  type Owned,
} from './model.js';
import { queueRelatives } from './relatives.js';
import { literally } from './search.js';

/** Written once and never changed. A copied course has its own records under the same ids. */
export interface StoredItemVersion extends InCourse, ItemVersion {}

export type StoredItem = InCourse & Item;

export const ItemVersions = defineOwnedModel<StoredItemVersion>(
  'itemVersions',
  {
    courseId: text,
    itemId: text,
    version: Number,
    wordingId: text,
    kind: text,
    stimulus: { type: embedded, default: null },
    stem: text,
    body: embedded,
    key: embedded,
    explainedKey: embedded,
    feedback: embedded,
    points: Number,
    keepOrder: Boolean,
    source: embedded,
    sourcePassage: optionalText,
    author: embedded,
    createdAt: Date,
  },
  [
    [{ institutionId: 1, courseId: 1, itemId: 1, version: 1 }, { unique: true }],
    [{ institutionId: 1, 'author.personId': 1 }],
  ],
);

/** Thousands of questions are read and written so many at a time, so that students' requests get a turn. */
export const BATCH = 250;

/** Each reference with the version it names, in the order given. */
export async function withVersions<Ref extends VersionRef>(
  scope: InCourse,
  refs: Ref[],
): Promise<(Ref & { item: StoredItemVersion })[]> {
  const itemIds = [...new Set(refs.map((ref) => ref.itemId))];
  const found = await ItemVersions.find({ ...inCourse(scope), itemId: { $in: itemIds } }).lean();
  const byKey = new Map(found.map((item) => [versionKey(item), item]));
  return refs.map((ref) => {
    const item = byKey.get(versionKey(ref));
    if (item === undefined) throw new Error(`Item version ${versionKey(ref)} is missing.`);
    return { ...ref, item };
  });
}

export async function loadVersions(
  scope: InCourse,
  refs: VersionRef[],
): Promise<StoredItemVersion[]> {
  return (await withVersions(scope, refs)).map(({ item }) => item);
}

export const loadItems = async (scope: InCourse, refs: VersionRef[]): Promise<StoredItem[]> =>
  withDetails(await loadVersions(scope, refs));

export const findVersion = (
  course: Owned & Partial<InCourse & VersionRef>,
): Promise<StoredItemVersion | null> => ItemVersions.findOne(course).lean();

export type BankRef = VersionRef & Pick<InCourse, 'courseId'>;

/** Those that exist, of any of an institution's courses, in the order given and with their details. */
export async function findItems(institutionId: string, refs: BankRef[]): Promise<StoredItem[]> {
  const keyOf = (ref: BankRef): string => ref.courseId + versionKey(ref);
  const items: StoredItem[] = [];
  for (let start = 0; start < refs.length; start += BATCH) {
    const batch = refs.slice(start, start + BATCH);
    const found = await ItemVersions.find({
      institutionId,
      courseId: { $in: [...new Set(batch.map(({ courseId }) => courseId))] },
      itemId: { $in: batch.map(({ itemId }) => itemId) },
    }).lean();
    const byKey = new Map(found.map((item) => [keyOf(item), item]));
    items.push(...(await withDetails(batch.flatMap((ref) => byKey.get(keyOf(ref)) ?? []))));
  }
  return items;
}

/** The items of a course that have shown this scenario in any version. */
export const itemIdsWithStimulus = (scope: InCourse, id: string): Promise<string[]> =>
  ItemVersions.distinct('itemId', { ...inCourse(scope), 'stimulus.id': id });

/** A course's versions, or those with the wordings named, each item's oldest first. */
export function versionsIn(scope: InCourse, wordingIds?: string[]): Promise<StoredItemVersion[]> {
  return ItemVersions.find({
    ...inCourse(scope),
    ...(wordingIds && { wordingId: { $in: wordingIds } }),
  })
    .sort('itemId version')
    .lean();
}

/** What tells one version from another, without its text. */
export type VersionHead = Pick<StoredItemVersion, 'courseId' | 'itemId' | 'version' | 'wordingId'>;

/** Of every version of a course's items, or of those named. */
export const versionHeads = (scope: InCourse, itemIds?: string[]): Promise<VersionHead[]> =>
  ItemVersions.find(
    { ...inCourse(scope), ...(itemIds && { itemId: { $in: itemIds } }) },
    'courseId itemId version wordingId',
  )
    .batchSize(4 * BATCH)
    .lean();

/** The latest version of each of a course's items, or of those named, newest first. */
export const latestVersions = (scope: InCourse, itemIds?: string[]): Promise<StoredItemVersion[]> =>
  ItemVersions.aggregate<StoredItemVersion>(
    [
      { $match: { ...inCourse(scope), ...(itemIds && { itemId: { $in: itemIds } }) } },
      { $sort: { itemId: -1, version: -1 } },
      { $group: { _id: '$itemId', latest: { $first: '$$ROOT' } } },
      { $replaceWith: '$latest' },
      { $sort: { createdAt: -1, itemId: 1 } },
      { $unset: '_id' },
    ],
    { batchSize: BATCH },
  );

/** The newest version of each of these wordings that any of the courses has. */
export const newestOfWordings = (
  institutionId: string,
  courseIds: string[],
  wordingIds: string[],
): Promise<StoredItemVersion[]> =>
  ItemVersions.aggregate<StoredItemVersion>([
    { $match: { institutionId, courseId: { $in: courseIds }, wordingId: { $in: wordingIds } } },
    { $sort: { createdAt: -1, version: -1 } },
    { $group: { _id: '$wordingId', latest: { $first: '$$ROOT' } } },
    { $replaceWith: '$latest' },
  ]);

const SEARCHED = ['stem', 'stimulus.text', 'body.options.text', 'body.prompts.text', 'source.path'];

/** The latest version in each course of each item, if it is of the kind and holds every word. Newest first. */
export async function latestHeads(
  institutionId: string,
  courseIds: string[],
  { words, kind }: { words: string[]; kind: string },
): Promise<VersionHead[]> {
  const courses = { institutionId, courseId: { $in: courseIds } };
  const holds = await Promise.all(
    words.map(literally).map(async (word) => {
      const tagged = await ItemTags.distinct('itemId', { ...courses, concept: word });
      const inText = SEARCHED.map((field) => ({ [field]: word }));
      return { $match: { $or: [...inText, { itemId: { $in: tagged } }] } };
    }),
  );
  const head = ['courseId', 'itemId', 'version', 'wordingId'];
  const only = (fields: string[]): { $project: Record<string, number> } => ({
    $project: { _id: 0, ...Object.fromEntries(fields.map((field) => [field, 1])) },
  });
  return ItemVersions.aggregate<VersionHead>(
    [
      { $match: courses },
      { $sort: { courseId: -1, itemId: -1, version: -1 } },
      only([...head, 'kind', 'createdAt', ...(words.length > 0 ? SEARCHED : [])]),
      { $group: { _id: ['$courseId', '$itemId'], latest: { $first: '$$ROOT' } } },
      { $replaceWith: '$latest' },
      { $match: kind ? { kind } : {} },
      ...holds,
      { $sort: { createdAt: -1, itemId: 1, version: -1 } },
      only(head),
    ],
    { batchSize: 4 * BATCH },
  );
}

/** The names of the images that the questions show, feedback included. */
export function imageNamesOf(questions: Question[]): string[] {
  return [...new Set(questions.flatMap(imagesOfQuestion).map(({ name }) => name))];
}

function asStored(scope: InCourse, item: Item): StoredItemVersion {
  const stored: StoredItemVersion & Partial<Details> = { ...item, ...inCourse(scope) };
  delete stored.tags;
  delete stored.checks;
  return stored;
}

/** Only practice asks about the relatives of a whole bank. */
export async function queueRelativesIfNeeded(scope: InCourse): Promise<void> {
  if (await ItemTags.exists({ ...inCourse(scope), use: 'practice' })) await queueRelatives(scope);
}

/** Stores items in a course. A version that is already there is left as it is, and so are its tags. */
export async function insertItems(scope: InCourse, items: Item[]): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH) {
    const batch = items.slice(start, start + BATCH);
    await Promise.all([
      keepImages(scope, imageNamesOf(batch)),
      addTags(scope, batch),
      storeChecks(scope, batch),
    ]);
    await writeAll(
      ItemVersions,
      batch.map((item) => ({
        updateOne: {
          filter: { ...inCourse(scope), itemId: item.itemId, version: item.version },
          update: { $setOnInsert: asStored(scope, item) },
          upsert: true,
        },
      })),
    );
    await queueFormulas(scope, batch);
  }
  await queueRelativesIfNeeded(scope);
}

/** Stores an edit, with its tags. False if somebody else has taken its version number. */
export async function insertRevision(scope: InCourse, item: Item): Promise<boolean> {
  await keepImages(scope, imageNamesOf([item]));
  try {
    await ItemVersions.create(asStored(scope, item));
  } catch (error) {
    if (isDuplicateKey(error)) return false;
    throw error;
  }
  await Promise.all([
    setTags(scope, [item.itemId], item.tags),
    storeChecks(scope, [item]),
    queueFormulas(scope, [item]),
    queueRelativesIfNeeded(scope),
  ]);
  return true;
}

/** The highest version of an item in a course, or 0. */
export async function newestVersion(scope: InCourse, itemId: string): Promise<number> {
  const newest = await ItemVersions.findOne({ ...inCourse(scope), itemId }, 'version')
    .sort('-version')
    .lean();
  return newest?.version ?? 0;
}

/** Version numbers count within a course, so an item that is brought in takes the next free one. */
export async function asNextVersionsIn(scope: InCourse, items: Item[]): Promise<Item[]> {
  const itemIds = items.map(({ itemId }) => itemId);
  const held = groupBy(await versionHeads(scope, itemIds), ({ itemId }) => itemId);
  return items.map((item) => {
    const versions = held.get(item.itemId)?.map(({ version }) => version) ?? [];
    return { ...item, version: Math.max(0, ...versions) + 1 };
  });
}

export const asNextVersionIn = async (scope: InCourse, item: Item): Promise<Item> =>
  (await asNextVersionsIn(scope, [item]))[0]!;
