// A copied course gets the practice of the one that it came from, and none of its students' steps.
import { Problem } from '../../domain/problem.js';
import { storeApprovals } from '../../store/approvals.js';
import type { Actor } from '../../store/audit.js';
import { addPractice, CoursePractice } from '../../store/course-practice.js';
import { courseIdOf, type Course } from '../../store/courses.js';
import { insertItems, versionHeads } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';
import { approvedQuestions } from '../bank/approved.js';
import { bankCourses } from '../bank/bank.js';
import { inheritObjectives, withObjectivesIn } from '../objectives/objectives.js';
import { findAssignments } from '../publishing/find-assignments.js';
import { quizzesSharing } from '../taking/shared-questions.js';
import { poolOf } from './pool.js';

/** Safe to repeat. The record comes last, so a copy that was cut short is made again. */
async function copyPractice(target: InCourse, source: InCourse): Promise<void> {
  const { practice, offered } = await poolOf(source);
  const all = await approvedQuestions(source, { itemIds: [...offered.keys()] });
  // One that is in a graded quiz comes with that quiz, which can then hold it back here too.
  const graded = (await quizzesSharing(source, all, null)).flatMap(({ quiz }) => quiz.entries);
  const present = await versionHeads(
    target,
    all.map(({ itemId }) => itemId),
  );
  const passedOver = new Set([...graded, ...present].map(({ itemId }) => itemId));
  const items = all.filter(({ itemId }) => !passedOver.has(itemId));
  await inheritObjectives(target, source);
  await storeApprovals(target, items);
  await insertItems(
    target,
    (await withObjectivesIn(target, items)).map((item) => ({ ...item, version: 1 })),
  );
  await addPractice(target, { isOpen: practice?.isOpen, credit: practice?.credit, isCopy: true });
}

const withPractice = (institutionId: string, courseIds: string[]): Promise<string[]> =>
  CoursePractice.distinct('courseId', { institutionId, courseId: { $in: courseIds } });

/**
 * For a course without practice whose activity was just opened. A teacher can type any history into
 * a link, so it must be borne out: by a quiz that came the same way, or by who opened it.
 */
export async function inheritPractice(course: Course, personId: string): Promise<void> {
  const { institutionId, issuer } = course;
  const ancestors = course.history.map((lmsId) => courseIdOf(institutionId, issuer, lmsId));
  const offering = await withPractice(institutionId, ancestors);
  const courseId = ancestors.find((id) => offering.includes(id));
  if (courseId === undefined) return;
  await findAssignments(course);
  const isBorneOut =
    (await Quizzes.exists({ ...inCourse(course), 'copiedFrom.courseId': courseId })) ??
    (await bankCourses({ ...inCourse(course), personId })).some((one) => one.courseId === courseId);
  if (isBorneOut) await copyPractice(course, { institutionId, courseId });
}

/** This person's other courses that have practice. An import does not say where it came from. */
export async function practiceSources(
  actor: Actor,
): Promise<{ courseId: string; title: string }[]> {
  const taught = (await bankCourses(actor)).filter(({ courseId }) => courseId !== actor.courseId);
  const offering = await withPractice(
    actor.institutionId,
    taught.map(({ courseId }) => courseId),
  );
  return taught.filter(({ courseId }) => offering.includes(courseId));
}

export async function bringPractice(actor: Actor, courseId: string): Promise<void> {
  if (!(await practiceSources(actor)).some((source) => source.courseId === courseId))
    throw new Problem('not-found', 'None of your other courses has that practice.');
  await copyPractice(actor, { institutionId: actor.institutionId, courseId });
}
