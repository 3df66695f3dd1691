import type { LaunchLink, LmsKind } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { profileOf } from '../profiles/index.js';

export function checkPoints(lms: LmsKind, points: number): void {
  const fault = profileOf(lms).pointsFault(points);
  if (fault) throw new Problem('invalid', `${fault} Change the points in the quiz's settings.`);
}

/** Whether the LMS turns a line item into an assignment that students can open. */
export const createsAssignments = (lms: LmsKind): boolean =>
  profileOf(lms).assignmentFields !== null;

/** Whether a graded link was launched apart from its assignment, with no line item and no dates. */
export const bypassesAssignment = (lms: LmsKind, link: LaunchLink): boolean =>
  profileOf(lms).launchesApartFromAssignment && link.lineItemUrl === null;
