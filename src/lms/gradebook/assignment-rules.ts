import type { LaunchLink, LmsKind } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';

/** Moodle turns any other maximum into a failed form, or a column that silently stores nothing. */
export function checkPoints(lms: LmsKind, points: number): void {
  if (lms !== 'moodle' || (Number.isInteger(points) && points >= 1 && points <= 100)) return;
  throw new Problem(
    'invalid',
    `Moodle takes only a whole number of points from 1 to 100, not ${points}. Change the points in the quiz's settings.`,
  );
}

/** Only Canvas turns a line item into an assignment that students can open. */
export const createsAssignments = (lms: LmsKind): boolean => lms === 'canvas';

/** Canvas will launch a graded link apart from its assignment, with no line item and no dates. */
export const bypassesAssignment = (lms: LmsKind, link: LaunchLink): boolean =>
  lms === 'canvas' && link.lineItemUrl === null;
