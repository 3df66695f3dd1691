import { THREADS } from '../psychometrics/sampler/threads.js';
import { work } from '../store/queue.js';
import {
  calibrateBatch,
  calibrateCourse,
  calibrateInstitution,
} from '../workflows/calibration/calibrate.js';
import { batchJob, courseJob, institutionJob } from '../workflows/calibration/request.js';

export function workOnCalibration(): void {
  work(institutionJob, calibrateInstitution);
  work(courseJob, calibrateCourse);
  work(batchJob, calibrateBatch, THREADS);
}
