import { Cron } from 'croner';
import { z } from 'zod';
import { newId } from '../../plumbing/ids.js';
import { settings } from '../../plumbing/settings.js';
import { Courses } from '../../store/courses.js';
import { Institutions } from '../../store/institutions.js';
import type { InCourse } from '../../store/model.js';
import { enqueue } from '../../store/queue.js';
import { requestNightlyCalibration } from '../calibration/request.js';
import { requestCollection } from '../grades/collect.js';
import { staffJob } from '../grades/roster.js';
import { queueNightlyOutcomes } from '../outcomes/refresh.js';
import { applyRetention } from '../privacy/retention.js';

/** A course with no submission or regrade for this long is over, and its gradebook is left alone. */
const ACTIVE_MS = 120 * 24 * 3600_000;

export const nightJob = {
  name: 'nightly run',
  data: z.object({ institutionId: z.string(), night: z.date(), runId: z.string() }),
};

/** The latest time, up to `now`, at which the nightly run was due. */
export function latestNight(now: Date, hour: number, timezone: string): Date {
  const threeDaysAgo = new Date(now.getTime() - 3 * 24 * 3600_000);
  const nights = new Cron(`0 ${hour} * * *`, { timezone }).nextRuns(4, threeDaysAgo);
  return nights.findLast((night) => night <= now) ?? threeDaysAgo;
}

const notYetRun = (night: Date): object => ({ lastNightAt: { $not: { $gte: night } } });

/** Queues each institution's run if its hour has passed, however long ago: downtime skips nothing. */
export async function queueDueNights(now = new Date()): Promise<void> {
  const night = latestNight(now, settings().NIGHTLY_HOUR, settings().TIME_ZONE);
  for (const { id } of await Institutions.find(notYetRun(night)).lean()) {
    await enqueue(nightJob, { institutionId: id, night, runId: newId() });
  }
}

/** Several workers may queue one night. The first job claims it, and only that job may repeat it. */
export async function runNight({
  institutionId,
  night,
  runId,
}: z.infer<typeof nightJob.data>): Promise<void> {
  const { matchedCount } = await Institutions.updateOne(
    { id: institutionId, $or: [notYetRun(night), { lastNightRunId: runId }] },
    { $set: { lastNightAt: night, lastNightRunId: runId } },
  );
  if (matchedCount === 0) return;
  await applyRetention(institutionId);
  await requestNightlyCalibration(institutionId);
  await queueNightlyOutcomes(institutionId);
  const lately = { $gt: new Date(night.getTime() - ACTIVE_MS) };
  const coursesWhere = (filter: object): Promise<InCourse[]> =>
    Courses.find({ institutionId, ...filter }, 'institutionId courseId').lean();
  for (const course of await coursesWhere({ responsesChangedAt: lately })) {
    await requestCollection(course);
  }
  for (const course of await coursesWhere({ responsesChangedAt: null, openedOn: lately })) {
    await enqueue(staffJob, course);
  }
}
