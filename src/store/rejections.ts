import type { VersionRef } from '../domain/item.js';
import { writeAll } from './bulk.js';
import { defineOwnedModel, inCourse, text, type InCourse } from './model.js';

/** A question that an instructor turned down, and so out of the item bank. */
export interface Rejection extends InCourse, VersionRef {
  at: Date;
  /** Judged by itself, and so a bad example for the course's writer. Not so if it was retired, or its import undone. */
  judged: boolean;
}

export const Rejections = defineOwnedModel<Rejection>(
  'rejections',
  { courseId: text, itemId: text, version: Number, at: Date, judged: Boolean },
  [[{ institutionId: 1, courseId: 1, itemId: 1 }, { unique: true }]],
);

export async function storeRejections(
  scope: InCourse,
  refs: VersionRef[],
  { judged }: Pick<Rejection, 'judged'>,
): Promise<void> {
  // Through the driver: casting thousands of rows would hold up the process.
  await writeAll(
    Rejections.collection,
    refs.map(({ itemId, version }) => ({
      updateOne: {
        filter: { ...inCourse(scope), itemId },
        update: { $set: { version, judged, at: new Date() } },
        upsert: true,
      },
    })),
  );
}

/** Newest first. */
export function latelyRejected(scope: InCourse, most: number): Promise<Rejection[]> {
  return Rejections.find({ ...inCourse(scope), judged: true })
    .sort('-at')
    .limit(most)
    .lean();
}

export async function deleteRejections(scope: InCourse, itemIds: string[]): Promise<number> {
  return (await Rejections.deleteMany({ ...inCourse(scope), itemId: { $in: itemIds } }))
    .deletedCount;
}
