import { Gauge, Registry } from 'prom-client';
import { readBacklog } from '../../workflows/operations/backlog.js';
import { databaseAnswers } from './health.js';

/** Read anew for each scrape, so that nothing stale is reported while the database is away. */
export async function backlogMetrics(): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `itemwise_${name}`, help, labelNames, registers: [registry] });

  const up = await databaseAnswers();
  gauge('database_up', 'Whether the database answers.').set(Number(up));
  if (!up) return registry;

  const now = new Date();
  const backlog = await readBacklog(now);
  const jobs = gauge('jobs', 'Jobs waiting, running, or failed for good today.', ['kind', 'state']);
  const wait = gauge('job_wait_seconds', 'How long the oldest waiting job has been due.', ['kind']);
  for (const { name: kind, waitingSince, ...counts } of backlog.jobs) {
    for (const state of ['waiting', 'running', 'failed'] as const) {
      jobs.set({ kind, state }, counts[state]);
    }
    wait.set({ kind }, (now.getTime() - (waitingSince ?? now).getTime()) / 1000);
  }
  gauge('grades_owed', 'Grades on their way to a gradebook.').set(backlog.gradesOwed);
  gauge('grades_failing', 'Owed grades whose last try failed.').set(backlog.gradesFailing);
  gauge('grades_refused', 'Grades that the LMS will not take.').set(backlog.gradesRefused);
  gauge('calibrations_failed', 'Courses whose last fit failed.').set(backlog.calibrationsFailed);
  if (backlog.lastNightAt !== null) {
    gauge('last_nightly_run_timestamp_seconds', 'The hour of the last nightly run to start.').set(
      backlog.lastNightAt.getTime() / 1000,
    );
  }
  return registry;
}
