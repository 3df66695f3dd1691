// An LMS does not say when an assignment is saved or a course is copied, so Itemwise looks.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Problem } from '../../domain/problem.js';
import { listAssignments } from '../../lms/gradebook/line-items.js';
import { log } from '../../plumbing/log.js';
import type { Course } from '../../store/courses.js';
import { inCourse } from '../../store/model.js';
import { noteAssignmentFound, Quizzes } from '../../store/quizzes.js';
import { serviceClientFor } from '../launch/services.js';
import { resolveQuiz } from './copy-quiz.js';
import { lineItemTag } from './tags.js';

/** A page waits this long for the LMS. The search goes on without it. */
const PATIENCE_MS = 3000;

/** The copied courses that were searched lately, each with the history that it had. */
const searched = new LRUCache<string, true>({ max: 10_000, ttl: 10 * 60_000 });

async function search(course: Course): Promise<string[]> {
  const awaited: string[] = [];
  for (const found of await listAssignments(await serviceClientFor(course), course)) {
    if (found.tag !== lineItemTag(found.quizId)) continue;
    const { quizId } = await resolveQuiz(course, found.quizId, () => Promise.resolve(true));
    if (quizId === null) awaited.push(found.title);
    else await noteAssignmentFound(course, quizId);
  }
  return awaited;
}

/**
 * Confirms the quizzes that were sent to the LMS, and gives a copied course all its quizzes at
 * once. Resolves to the titles of assignments whose quiz another course must first allow.
 */
export async function findAssignments(course: Course): Promise<string[]> {
  const name = JSON.stringify([course.courseId, course.history]);
  const quizzes = await Quizzes.find(inCourse(course), 'publishedAt assignmentFoundAt').lean();
  const isWorthIt =
    quizzes.length === 0 ||
    quizzes.some(({ publishedAt, assignmentFoundAt }) => publishedAt && !assignmentFoundAt) ||
    (course.history.length > 0 && !searched.has(name));
  if (!isWorthIt) return [];
  searched.set(name, true);
  const searching = search(course).catch((error: unknown) => {
    // Each assignment is still found when it is opened.
    searched.delete(name);
    if (!(error instanceof Problem)) log.error({ err: error }, 'Assignments could not be listed');
    return [];
  });
  return Promise.race([searching, sleep(PATIENCE_MS, [], { ref: false })]);
}
