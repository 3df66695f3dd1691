import { derivedId } from '../plumbing/ids.js';
import { writeAll } from './bulk.js';
import type { Interval, Steps } from './calibrations.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse } from './model.js';

/** What calibration last made of a wording in one course. Assembly and the bank read it. */
export interface ItemParameters extends InCourse {
  wordingId: string;
  /** Estimates can be compared only within a scale. Courses with common questions share one. */
  scale: string;
  /** How many answers they rest on. */
  n: number;
  /** Discrimination and difficulty. */
  a: Interval;
  b: Interval;
  /** Only with part marks. `a` is then that of each step. */
  steps?: Steps;
}

export const StoredParameters = defineOwnedModel<ItemParameters>(
  'itemParameters',
  {
    courseId: text,
    wordingId: text,
    scale: text,
    n: Number,
    a: embedded,
    b: embedded,
    steps: embedded,
  },
  [
    [{ institutionId: 1, courseId: 1, wordingId: 1 }, { unique: true }],
    [{ institutionId: 1, wordingId: 1 }],
  ],
);

/** A scale is named after one of its courses. */
export const scaleNamedAfter = (courseId: string): string => derivedId('scale', courseId);

/** Replaces a course's parameters. New ones are on its own scale until `setScale` says otherwise. */
export async function storeParameters(
  scope: InCourse,
  items: Omit<ItemParameters, keyof InCourse | 'scale'>[],
): Promise<void> {
  const course = inCourse(scope);
  await StoredParameters.deleteMany({
    ...course,
    wordingId: { $nin: items.map((item) => item.wordingId) },
  });
  // Through the driver: casting a campus's rows each night would cost more than fitting them.
  await writeAll(
    StoredParameters.collection,
    items.map(({ wordingId, steps, ...estimates }) => ({
      updateOne: {
        filter: { ...course, wordingId },
        update: {
          $set: { ...estimates, ...(steps && { steps }) },
          ...(!steps && { $unset: { steps: true } }),
          $setOnInsert: { scale: scaleNamedAfter(course.courseId) },
        },
        upsert: true,
      },
    })),
  );
}

export async function setScale(institutionId: string, courseIds: string[]): Promise<void> {
  const scale = scaleNamedAfter(courseIds.toSorted()[0]!);
  await StoredParameters.updateMany(
    { institutionId, courseId: { $in: courseIds }, scale: { $ne: scale } },
    { scale },
  );
}

/** Each wording's parameters from the course of the institution that has most answers to it. */
export async function parametersOf(
  institutionId: string,
  items: { wordingId: string }[],
): Promise<Map<string, ItemParameters>> {
  const wordingId = { $in: items.map((item) => item.wordingId) };
  const rows = await StoredParameters.find({ institutionId, wordingId }).sort('n').lean();
  return new Map(rows.map((row) => [row.wordingId, row]));
}
