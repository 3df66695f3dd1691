// Apart from attempts, which are all that calibration reads: practice does not choose at random.
import type { PracticeStep } from '../domain/practice/step.js';
import { insertingOnce } from './batches.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse, type Owned } from './model.js';

export interface StoredStep extends InCourse, PracticeStep {}

export const PracticeSteps = defineOwnedModel<StoredStep>(
  'practiceSteps',
  {
    courseId: text,
    id: text,
    personId: text,
    itemId: text,
    version: Number,
    wordingId: text,
    layout: embedded,
    response: { type: embedded, default: null },
    credit: Number,
    answeredAt: Date,
  },
  [
    [{ institutionId: 1, courseId: 1, personId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, personId: 1 }],
  ],
);

/** Names some steps of a course, or of a whole institution. */
export type Practised = Owned & Partial<Pick<StoredStep, 'courseId' | 'personId'>>;

const insertOnce = insertingOnce<StoredStep>(PracticeSteps);

/** False if the student has a step with this id already. */
export const insertStep = (scope: InCourse, step: PracticeStep): Promise<boolean> =>
  insertOnce({ ...inCourse(scope), ...step });

export const findStep = (
  { institutionId, courseId, personId }: InCourse & { personId: string },
  id: string,
): Promise<StoredStep | null> =>
  PracticeSteps.findOne({ institutionId, courseId, personId, id }).lean();

/** Earliest first. */
export const stepsOf = (which: Practised, since?: Date): Promise<StoredStep[]> =>
  PracticeSteps.find({ ...which, ...(since && { answeredAt: { $gte: since } }) })
    .sort('answeredAt id')
    .batchSize(1000)
    .lean();

/** When a student gave their first so many answers. Asking to be shown one does not count. */
export async function answerTimes(
  { institutionId, courseId, personId }: InCourse & { personId: string },
  most: number,
): Promise<Date[]> {
  const filter = { institutionId, courseId, personId, response: { $ne: null } };
  const steps = await PracticeSteps.find(filter, 'answeredAt')
    .sort('answeredAt')
    .limit(most)
    .lean();
  return steps.map(({ answeredAt }) => answeredAt);
}

export const studentsPractising = (scope: InCourse): Promise<string[]> =>
  PracticeSteps.distinct('personId', inCourse(scope));

/** In no order. Decoding a batch holds up the pages, so batches are small. */
export const eachStep = (which: Practised): AsyncIterable<StoredStep> =>
  PracticeSteps.find(which).lean().cursor({ batchSize: 1000 });
