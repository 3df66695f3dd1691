import type { VersionRef } from '../domain/item.js';
import { defineOwnedModel, text, type InCourse } from './model.js';

/** A question that an instructor turned down. The course's writer takes it as a bad example. */
export interface Rejection extends InCourse, VersionRef {
  at: Date;
}

export const Rejections = defineOwnedModel<Rejection>(
  'rejections',
  { courseId: text, itemId: text, version: Number, at: Date },
  [[{ institutionId: 1, courseId: 1, itemId: 1 }, { unique: true }]],
);
