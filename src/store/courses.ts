import type { LaunchCourse, LmsKind } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';
import { derivedId } from '../plumbing/ids.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  optionalDate,
  optionalText,
  text,
  type InCourse,
} from './model.js';
import { sharingReads } from './shared-reads.js';

/** What the latest launches said of a course. Jobs reach its LMS services through this. */
export interface Course extends InCourse, LaunchCourse {
  registrationId: string;
  lms: LmsKind;
  issuer: string;
  /** When a submission or regrade last changed what calibration would read. */
  responsesChangedAt: Date | null;
  /** When its roster and gradebook were last read. */
  collectedAt: Date | null;
  collectionRequestedAt: Date | null;
  /** The UTC day of its latest launch. */
  openedOn: Date;
  /** When the retention setting last removed its students' data. */
  studentsRemovedAt: Date | null;
  /** When it was last restored from a backup, which lacks any later attempt. */
  restoredAt: Date | null;
}

export const Courses = defineOwnedModel<Course>(
  'courses',
  {
    courseId: text,
    registrationId: text,
    lms: text,
    issuer: text,
    lmsId: text,
    apiId: optionalText,
    title: text,
    history: embedded,
    timeZone: optionalText,
    lineItemsUrl: optionalText,
    rosterUrl: optionalText,
    scopes: [String],
    responsesChangedAt: optionalDate,
    collectedAt: optionalDate,
    collectionRequestedAt: optionalDate,
    openedOn: Date,
    studentsRemovedAt: optionalDate,
    restoredAt: optionalDate,
  },
  [[{ institutionId: 1, courseId: 1 }, { unique: true }], [{ institutionId: 1, issuer: 1 }]],
);

/** Free of the registration, so that registering the tool again orphans nothing. */
export function courseIdOf(institutionId: string, issuer: string, lmsId: string): string {
  return derivedId('course', institutionId, issuer, lmsId);
}

export const findCourse = sharingReads((filter: InCourse) => Courses.findOne(filter).lean().exec());

export async function loadCourse(scope: InCourse): Promise<Course> {
  const course = await findCourse(inCourse(scope));
  if (course === null) throw new Problem('not-found', 'Open Itemwise again from your course.');
  return course;
}

export async function noteResponsesChanged(scope: InCourse): Promise<void> {
  await Courses.updateOne(inCourse(scope), { $max: { responsesChangedAt: new Date() } });
}
