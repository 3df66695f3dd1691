// A course's whole bank without its text, of which practice shows only a part.
import { NO_TAGS, type Tags, type VersionRef } from '../../domain/item.js';
import { ItemTags } from '../../store/item-details.js';
import { BATCH, ItemVersions } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { Rejections } from '../../store/rejections.js';
import { withRatings } from '../assembly/ratings.js';

export interface Outline extends VersionRef {
  wordingId: string;
  source: { path: string } | null;
  tags: Tags;
}

/** The latest version of each item that is in the course, approved or not. */
export async function bankOutline(scope: InCourse): Promise<Outline[]> {
  const course = inCourse(scope);
  const [versions, tagged, rejected] = await Promise.all([
    ItemVersions.find(course, 'itemId version wordingId source.path')
      .sort('itemId version')
      .batchSize(4 * BATCH)
      .lean(),
    ItemTags.find(course, '-institutionId -courseId')
      .batchSize(4 * BATCH)
      .lean(),
    Rejections.distinct('itemId', course),
  ]);
  const tagsOf = new Map(tagged.map((tags) => [tags.itemId, tags]));
  const latest = new Map(versions.map((item) => [item.itemId, item]));
  for (const itemId of rejected) latest.delete(itemId);
  return withRatings(
    scope,
    [...latest.values()].map((item) => ({ ...item, tags: tagsOf.get(item.itemId) ?? NO_TAGS })),
  );
}
