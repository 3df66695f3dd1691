import { Problem } from '../../domain/problem.js';
import { readLineItemTag } from '../../lms/gradebook/line-items.js';
import { keyFor } from '../../plumbing/secrets.js';
import type { Course } from '../../store/courses.js';
import { serviceClientFor } from '../launch/services.js';

/** Marks a line item as made by us for this quiz. No launch shows it and nobody can work it out. */
export function lineItemTag(quizId: string): string {
  return `itemwise-${keyFor(`line item ${quizId}`).toString('hex', 0, 12)}`;
}

/** Whether this line item is one that we made for the quiz, or the LMS's own copy of one. */
export async function wasMadeFor(
  course: Course,
  quizId: string,
  lineItemUrl: string | null,
): Promise<boolean> {
  if (lineItemUrl === null) return false;
  try {
    return (
      (await readLineItemTag(await serviceClientFor(course), lineItemUrl)) === lineItemTag(quizId)
    );
  } catch (error) {
    // The link then stays unbound, and its next launch asks again.
    if (error instanceof Problem) return false;
    throw error;
  }
}
