import assert from 'node:assert/strict';
import { database } from '#itemwise/plumbing/database';
import { QuizReports } from '#itemwise/store/reports';
import { requestNightlyCalibration } from '#itemwise/workflows/calibration/request';
import { eventually } from '../support/eventually.js';

export function queueEmptied(timeoutMs) {
  const jobs = database().collection('jobs');
  return eventually(async () => assert.equal(await jobs.countDocuments(), 0), timeoutMs);
}

export async function runNight(institutionId, timeoutMs) {
  await requestNightlyCalibration(institutionId);
  await queueEmptied(timeoutMs);
}

/** A course's stored reports by quiz title, each with its items by wording. */
export async function reportsOf(course) {
  const entries = (await QuizReports.find(course).lean()).map((stored) => {
    const { statistics, items } = JSON.parse(stored.reportJson);
    const byWording = Object.fromEntries(items.map((item) => [item.item, item]));
    return [stored.quizTitle, { readAt: stored.readAt, statistics, items: byWording }];
  });
  return Object.fromEntries(entries);
}
