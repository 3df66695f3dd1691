// Keeps what is stored of outcomes up to date: the quizzes' credits, and the admin's summary.
import { z } from 'zod';
import { coarsened } from '../../domain/outcomes.js';
import { Courses, findCourse } from '../../store/courses.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { CourseOutcomes, storeSummary } from '../../store/outcomes.js';
import { enqueue } from '../../store/queue.js';
import { takeCourseDue } from '../../store/quiz-credits.js';
import { loadCourseResults } from './course-results.js';
import { keptOutcomes, outcomesOf } from './report.js';

const DAY_MS = 24 * 3600_000;

export const outcomesJob = {
  name: 'sum up outcomes',
  data: z.object({ institutionId: z.string(), courseId: z.string() }),
};

export const requestOutcomes = (course: InCourse): Promise<void> =>
  enqueue(outcomesJob, inCourse(course));

export async function refreshOutcomes(scope: InCourse): Promise<void> {
  if (!(await findCourse(inCourse(scope)))) return;
  const computedAt = new Date();
  const results = await loadCourseResults(scope, { stores: true });
  const fresh = (await outcomesOf(results)).flatMap(coarsened);
  const rows = [
    ...(await keptOutcomes(results.course)),
    ...fresh.map((outcome) => ({ ...outcome, computedAt })),
  ];
  await storeSummary(scope, rows, computedAt);
}

export async function queueDueOutcomes(): Promise<void> {
  for (let course; (course = await takeCourseDue());) await requestOutcomes(course);
}

/** Tags and objectives change only in a course that somebody has opened. */
export async function queueNightlyOutcomes(institutionId: string): Promise<void> {
  const courses = await Courses.find(
    { institutionId, responsesChangedAt: { $ne: null } },
    'institutionId courseId openedOn responsesChangedAt',
  ).lean();
  const stored = await CourseOutcomes.find({ institutionId }, 'courseId summarisedAt').lean();
  const doneAt = new Map(stored.map(({ courseId, summarisedAt }) => [courseId, summarisedAt]));
  for (const course of courses) {
    // A page that was opened on one day can still be used on the next.
    const usedUntil = Math.max(+course.openedOn + 2 * DAY_MS, +course.responsesChangedAt!);
    if (usedUntil > +(doneAt.get(course.courseId) ?? 0)) await requestOutcomes(course);
  }
}
