// What is known of a course's questions apart from their text, which is most of the cost of reading them.
import { NO_TAGS, type Tags } from '../domain/item.js';
import type { KindName } from '../domain/kinds/index.js';
import { ItemTags } from './item-details.js';
import { ItemVersions, type VersionHead } from './items.js';
import { inCourse, type InCourse } from './model.js';

const BATCH = 1000;

export interface ItemOutline extends VersionHead {
  kind: KindName;
  /** Of the file that it was written from. */
  path: string | null;
  tags: Tags;
}

/** Of the latest version of each item, or of those with certain tags. Newest first. */
export async function itemOutlines(
  scope: InCourse,
  only?: Partial<Pick<Tags, 'use' | 'objectiveId'>>,
): Promise<ItemOutline[]> {
  const course = inCourse(scope);
  const tagged = await ItemTags.find({ ...course, ...only }, '-institutionId -courseId')
    .batchSize(BATCH)
    .lean<(Tags & { itemId: string })[]>();
  const tagsOf = new Map(tagged.map((tags) => [tags.itemId, tags]));
  const head = { itemId: 1, version: 1, wordingId: 1, kind: 1 };
  const heads = await ItemVersions.aggregate<Omit<ItemOutline, 'courseId' | 'tags'>>(
    [
      { $match: { ...course, ...(only && { itemId: { $in: [...tagsOf.keys()] } }) } },
      { $sort: { itemId: -1, version: -1 } },
      { $project: { ...head, createdAt: 1, path: '$source.path' } },
      { $group: { _id: '$itemId', latest: { $first: '$$ROOT' } } },
      { $replaceWith: '$latest' },
      { $sort: { createdAt: -1, itemId: 1 } },
      { $project: { ...head, _id: 0, path: 1 } },
    ],
    { batchSize: BATCH },
  );
  return heads.map(({ itemId, version, wordingId, kind, path = null }) => {
    const tags = tagsOf.get(itemId) ?? NO_TAGS;
    return { courseId: course.courseId, itemId, version, wordingId, kind, path, tags };
  });
}
