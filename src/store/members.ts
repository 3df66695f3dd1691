import type { Role } from '../domain/launch.js';
import { derivedId } from '../plumbing/ids.js';
import { defineOwnedModel, optionalText, text, type InCourse } from './model.js';

/** One person in one course, known from a launch or the roster. */
export interface Member extends InCourse {
  personId: string;
  lmsId: string;
  /** Their id in the LMS's own API. */
  apiId: string | null;
  name: string | null;
  role: Role;
  /** Once seen as staff or as a test student here. Their answers never count in statistics. */
  uncounted: boolean;
  /** False once the roster no longer lists them. */
  enrolled: boolean;
  /** An accommodation: every time limit in this course is multiplied by it. */
  timeMultiplier: number;
}

export const Members = defineOwnedModel<Member>(
  'members',
  {
    courseId: text,
    personId: text,
    lmsId: text,
    apiId: optionalText,
    name: optionalText,
    role: text,
    uncounted: { type: Boolean, default: false },
    enrolled: { type: Boolean, default: true },
    timeMultiplier: { type: Number, default: 1 },
  },
  [[{ institutionId: 1, courseId: 1, personId: 1 }, { unique: true }]],
);

export function personIdOf(institutionId: string, issuer: string, lmsId: string): string {
  return derivedId('person', institutionId, issuer, lmsId);
}

/** An LMS may share no names. */
export function displayName({ name, lmsId }: Pick<Member, 'name' | 'lmsId'>): string {
  return name ?? `User ${lmsId}`;
}
