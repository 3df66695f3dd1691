import { writeAll } from './bulk.js';
import { defineOwnedModel, inCourse, text, type InCourse } from './model.js';

/** A wording that a course has approved, apart from any quiz. */
export const Approvals = defineOwnedModel<InCourse & { wordingId: string }>(
  'approvals',
  { courseId: text, wordingId: text },
  [[{ institutionId: 1, courseId: 1, wordingId: 1 }, { unique: true }]],
);

type Worded = { wordingId: string }[];

export async function storeApprovals(scope: InCourse, items: Worded): Promise<void> {
  // Through the driver: casting thousands of rows would hold up the process.
  await writeAll(
    Approvals.collection,
    items.map(({ wordingId }) => ({
      updateOne: {
        filter: { ...inCourse(scope), wordingId },
        update: { $setOnInsert: { wordingId } },
        upsert: true,
      },
    })),
  );
}

export async function deleteApprovals(scope: InCourse, items: Worded): Promise<void> {
  const wordingId = { $in: items.map((item) => item.wordingId) };
  await Approvals.deleteMany({ ...inCourse(scope), wordingId });
}
