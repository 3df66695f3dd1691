import { imagesOf } from '../domain/images.js';
import { asQuestion, versionKey, type ItemVersion, type VersionRef } from '../domain/item.js';
import { keepImages } from './images.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  optionalText,
  text,
  type InCourse,
} from './model.js';

/** Written once and never changed. A copied course has its own records under the same ids. */
export interface StoredItemVersion extends InCourse, ItemVersion {}

export const ItemVersions = defineOwnedModel<StoredItemVersion>(
  'itemVersions',
  {
    courseId: text,
    itemId: text,
    version: Number,
    wordingId: text,
    stem: text,
    options: embedded,
    keyId: text,
    explainedId: String,
    explanation: String,
    concept: String,
    source: embedded,
    sourcePassage: optionalText,
    author: embedded,
    verdicts: embedded,
    judgedDifficulty: Number,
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

/** The names of the images that the versions show, feedback included. */
export function imageNamesOf(versions: ItemVersion[]): string[] {
  const shown = versions.flatMap((item) =>
    imagesOf({
      ...asQuestion(item),
      explanation: item.explanation,
      rationales: item.options.map(({ rationale }) => rationale),
    }),
  );
  return [...new Set(shown.map(({ name }) => name))];
}

/** Stores versions in a course. One that is already there is left as it is. */
export async function insertVersions(scope: InCourse, versions: ItemVersion[]): Promise<void> {
  for (let start = 0; start < versions.length; start += BATCH) {
    const batch = versions.slice(start, start + BATCH);
    await keepImages(scope, imageNamesOf(batch));
    await ItemVersions.bulkWrite(
      batch.map((item) => ({
        updateOne: {
          filter: { ...inCourse(scope), itemId: item.itemId, version: item.version },
          update: { $setOnInsert: { ...item, ...inCourse(scope) } },
          upsert: true,
        },
      })),
    );
  }
}

/** The highest version of an item in a course, or 0. */
export async function newestVersion(scope: InCourse, itemId: string): Promise<number> {
  const newest = await ItemVersions.findOne({ ...inCourse(scope), itemId }, 'version')
    .sort('-version')
    .lean();
  return newest?.version ?? 0;
}

/** Version numbers count within a course, so an item that is brought in takes the next free one. */
export async function asNextVersionIn(scope: InCourse, item: ItemVersion): Promise<ItemVersion> {
  return { ...item, version: (await newestVersion(scope, item.itemId)) + 1 };
}
