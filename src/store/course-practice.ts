import type { Participation } from '../domain/practice/practice.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse } from './model.js';

export interface Practice extends InCourse {
  /** Students can practise only while it is. */
  isOpen: boolean;
  /** Null for no credit, and so no gradebook column. */
  credit: Participation | null;
  createdAt: Date;
  /** It came with a copy of its course. */
  isCopy: boolean;
}

/** One record a course, from when an instructor first sets practice up. */
export const CoursePractice = defineOwnedModel<Practice>(
  'coursePractice',
  {
    courseId: text,
    isOpen: { type: Boolean, default: false },
    credit: { type: embedded, default: null },
    createdAt: Date,
    isCopy: { type: Boolean, default: false },
  },
  [[{ institutionId: 1, courseId: 1 }, { unique: true }]],
);

export const findPractice = (scope: InCourse): Promise<Practice | null> =>
  CoursePractice.findOne(inCourse(scope)).lean();

/** Does nothing if the course has one. */
export async function addPractice(
  scope: InCourse,
  fields: Partial<Omit<Practice, keyof InCourse>> = {},
): Promise<void> {
  const $setOnInsert = { createdAt: new Date(), ...fields };
  await CoursePractice.updateOne(inCourse(scope), { $setOnInsert }, { upsert: true });
}
