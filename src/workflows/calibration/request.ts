import { z } from 'zod';
import {
  CourseCalibrations,
  markQueued,
  type CourseCalibration,
} from '../../store/calibrations.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { enqueue } from '../../store/queue.js';

export const institutionJob = {
  name: 'calibrate an institution',
  data: z.object({ institutionId: z.string() }),
};

/** A kind of its own, so that an instructor never waits behind the night's batches. */
export const courseJob = {
  name: 'calibrate a course now',
  data: z.object({ institutionId: z.string(), courseId: z.string() }),
};

export const batchJob = {
  name: 'calibrate a batch of courses',
  data: z.object({ institutionId: z.string(), courseIds: z.array(z.string()) }),
};

export async function requestNightlyCalibration(institutionId: string): Promise<void> {
  await enqueue(institutionJob, { institutionId });
}

/** "Recalibrate now". Presses that come before a run begins share that run. */
export async function requestCalibration(course: InCourse): Promise<void> {
  await markQueued(course.institutionId, [course.courseId]);
  await enqueue(courseJob, inCourse(course));
}

export interface CalibrationStatus {
  state: CourseCalibration['state'];
  /** Why it failed, for the instructor. */
  message?: string;
}

export async function calibrationStatus(course: InCourse): Promise<CalibrationStatus> {
  const { state = 'idle', message } =
    (await CourseCalibrations.findOne(inCourse(course)).lean()) ?? {};
  return { state, ...(message && { message }) };
}
