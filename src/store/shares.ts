import type { VersionRef } from '../domain/item.js';
import { defineOwnedModel, embedded, text, type InCourse } from './model.js';

/** Questions that a course has offered to another, until that one takes or declines them. */
export interface Share extends InCourse {
  id: string;
  toCourseId: string;
  refs: VersionRef[];
  createdAt: Date;
}

export const Shares = defineOwnedModel<Share>(
  'shares',
  { courseId: text, id: text, toCourseId: text, refs: embedded, createdAt: Date },
  [
    [{ institutionId: 1, courseId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, toCourseId: 1 }],
  ],
);
