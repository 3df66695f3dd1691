// Decides what to fit. A small institution is fitted whole every time. A large one is fitted whole
// once a week for its scale, and its courses are then fitted apart, in batches, given that scale.
import { isDatabaseOutage } from '../../plumbing/database.js';
import { log } from '../../plumbing/log.js';
import { anchorFrom } from '../../psychometrics/anchors.js';
import { fitModel } from '../../psychometrics/sampler/fit-model.js';
import { countResponses, countSubmitted, coursesAttempted } from '../../store/attempts.js';
import { CourseCalibrations, markQueued, Scales } from '../../store/calibrations.js';
import { Courses } from '../../store/courses.js';
import type { InCourse, Owned } from '../../store/model.js';
import { enqueue } from '../../store/queue.js';
import { summariseInstitution } from '../reports/summarise.js';
import { SEED } from './fit-courses.js';
import { moveAnchors } from './move-anchors.js';
import { enoughForScale, poolOnThread } from './pool-courses.js';
import { batchJob } from './request.js';
import { CalibrationRun } from './run.js';

/** Up to about ten seconds of one core. */
const CHEAP_RESPONSES = 50_000;
/** Short of seven days, since last week's fit ended some time after its night began. */
const SCALE_LIFE_MS = 6.5 * 24 * 3600_000;
const COURSES_PER_BATCH = 25;
const PENDING = { state: { $in: ['queued', 'running'] as const } };

export async function calibrateInstitution({ institutionId }: Owned): Promise<void> {
  if (await isCheap(institutionId)) return calibrateWhole(institutionId);
  await renewScale(institutionId).catch((err: unknown) => {
    if (isDatabaseOutage(err)) throw err;
    log.error({ err, institutionId }, 'The scale could not be renewed, so the last one stays');
  });
  const stale = await staleCourses(institutionId);
  await markQueued(institutionId, stale);
  for (let at = 0; at < stale.length; at += COURSES_PER_BATCH) {
    await enqueue(batchJob, { institutionId, courseIds: stale.slice(at, at + COURSES_PER_BATCH) });
  }
}

export async function calibrateCourse({ institutionId, courseId }: InCourse): Promise<void> {
  if (!(await CourseCalibrations.exists({ institutionId, courseId, ...PENDING }))) return;
  if (await isCheap(institutionId)) await calibrateWhole(institutionId);
  else await calibrateBatch({ institutionId, courseIds: [courseId] });
}

/** A repeat skips the courses that are done. The batch that ends last sums up the institution. */
export async function calibrateBatch({
  institutionId,
  courseIds,
}: Owned & { courseIds: string[] }): Promise<void> {
  const pending = { institutionId, ...PENDING };
  const left = await CourseCalibrations.distinct('courseId', {
    ...pending,
    courseId: { $in: courseIds },
  });
  for (const courseId of left) await new CalibrationRun(institutionId).calibrateApart(courseId);
  if (!(await CourseCalibrations.exists(pending))) await summariseInstitution(institutionId);
}

async function calibrateWhole(institutionId: string): Promise<void> {
  const courseIds = await coursesOf(institutionId);
  if (courseIds.length === 0) return;
  await markQueued(institutionId, courseIds);
  await new CalibrationRun(institutionId).calibrateTogether(courseIds);
  await summariseInstitution(institutionId);
}

async function isCheap(institutionId: string): Promise<boolean> {
  return (await countResponses({ institutionId }, CHEAP_RESPONSES)) <= CHEAP_RESPONSES;
}

/** Those with attempts, and those that once had some and may still have reports to clear. */
async function coursesOf(institutionId: string): Promise<string[]> {
  const lists = await Promise.all([
    coursesAttempted({ institutionId }),
    CourseCalibrations.distinct('courseId', { institutionId }),
  ]);
  return [...new Set(lists.flat())].sort();
}

/** By a joint fit if one is due, and otherwise by moving its anchors. */
async function renewScale(institutionId: string): Promise<void> {
  const run = new CalibrationRun(institutionId);
  const fresh = await Scales.exists({
    institutionId,
    superscored: run.superscored,
    storedAt: { $gt: new Date(Date.now() - SCALE_LIFE_MS) },
    attempts: { $gt: (await countSubmitted({ institutionId })) / 2 },
  });
  if (fresh) return moveAnchors(institutionId);
  const courses = await run.read(await coursesOf(institutionId));
  const { responses, numbers, shared } = await poolOnThread(enoughForScale(courses));
  const onlyItems = shared.map((identity) => numbers.get(identity)!);
  const fit = await fitModel(responses, { seed: SEED, onlyItems });
  const { hyper, diagnostics } = fit;
  if (!diagnostics.converged)
    throw new Error(`It did not converge: ${JSON.stringify(diagnostics)}`);
  await run.settle({
    hyper,
    anchors: new Map(shared.map((identity, at) => [identity, anchorFrom(fit, at)])),
  });
}

/** The courses whose answers or scale have changed since they were read, or that did not finish. */
async function staleCourses(institutionId: string): Promise<string[]> {
  const [courseIds, scale, courses, done] = await Promise.all([
    coursesOf(institutionId),
    Scales.findOne({ institutionId }).lean(),
    Courses.find({ institutionId }, 'courseId responsesChangedAt').lean(),
    CourseCalibrations.find({ institutionId, state: 'idle' }, 'courseId readAt').lean(),
  ]);
  const changedAt = new Map(courses.map((course) => [course.courseId, course.responsesChangedAt]));
  const readAt = new Map(done.map((course) => [course.courseId, course.readAt]));
  return courseIds.filter((courseId) => {
    const read = readAt.get(courseId);
    return !read || [changedAt.get(courseId), scale?.storedAt].some((when) => when && when >= read);
  });
}
