import { Problem } from '../domain/problem.js';
import { derivedId } from '../plumbing/ids.js';
import { defineOwnedModel, inCourse, optionalText, text, type InCourse } from './model.js';
import { sharingReads } from './shared-reads.js';

/** An LMS assignment that opens a quiz. Attempts and grades belong to a link. */
export interface Link extends InCourse {
  id: string;
  title: string;
  lineItemUrl: string | null;
  /** The quiz that the LMS names, which after a course copy is another course's. */
  namedQuizId: string;
  /** This course's quiz; null until a copy of the named one is allowed. */
  quizId: string | null;
  /** The course whose instructors may allow that copy. */
  awaitsCourseId: string | null;
  /** They said no, so launches stop asking. */
  copyRefused: boolean;
}

export const Links = defineOwnedModel<Link>(
  'links',
  {
    courseId: text,
    id: text,
    title: String,
    lineItemUrl: optionalText,
    namedQuizId: text,
    quizId: optionalText,
    awaitsCourseId: optionalText,
    copyRefused: { type: Boolean, default: false },
  },
  [
    [{ institutionId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, quizId: 1 }],
    [{ institutionId: 1, awaitsCourseId: 1 }],
  ],
);

export function linkIdOf(courseId: string, lmsId: string): string {
  return derivedId('link', courseId, lmsId);
}

const findOne = sharingReads((filter: InCourse & { id: string }) =>
  Links.findOne(filter).lean().exec(),
);

export const findLink = (scope: InCourse, id: string): Promise<Link | null> =>
  findOne({ ...inCourse(scope), id });

export async function loadLink(scope: InCourse, id: string): Promise<Link> {
  const link = await findLink(scope, id);
  if (link === null) throw new Problem('not-found', 'Open the assignment again from your course.');
  return link;
}
