import { setTimeout as sleep } from 'node:timers/promises';
import { flawsOf } from '../authoring/flaws/find-flaws.js';
import { log } from '../plumbing/log.js';
import { modelSettings } from '../plumbing/model-settings.js';
import { settlePendingEntries } from '../store/audit.js';
import { formulasJob } from '../store/formulas.js';
import { startWorking, stopWorking, work } from '../store/queue.js';
import { relativesJob } from '../store/relatives.js';
import { queueForgottenWriting } from '../workflows/authoring/request-writing.js';
import { runWritingJob, writingJob } from '../workflows/authoring/run-writing.js';
import { collectGrades, collectJob } from '../workflows/grades/collect.js';
import { deliverDueGrades, deliveriesEnded } from '../workflows/grades/deliver.js';
import { queueOwedGrades } from '../workflows/grades/owe.js';
import { checkStaff, staffJob } from '../workflows/grades/roster.js';
import { learningJob, learnObjectives } from '../workflows/objectives/suggestions.js';
import { nightJob, queueDueNights, runNight } from '../workflows/operations/nightly.js';
import { outcomesJob, queueDueOutcomes, refreshOutcomes } from '../workflows/outcomes/refresh.js';
import { analyseResults, pastResultsJob } from '../workflows/past-results/uploads.js';
import { continueErasures } from '../workflows/privacy/erase.js';
import { prepareFormulas } from '../workflows/questions/formulas.js';
import { checkingJob, checkWithModel } from '../workflows/questions/model-checks.js';
import { sendDueDigests } from '../workflows/reports/digest.js';
import { storeRelatives } from '../workflows/taking/relatives.js';
import { closeOverdueAttempts } from '../workflows/taking/submit.js';
import { workOnCalibration } from './calibrate.js';

async function repeat(
  pauseMs: number,
  signal: AbortSignal,
  sweep: () => Promise<void>,
): Promise<void> {
  while (!signal.aborted) {
    await sweep().catch((err: unknown) => log.error({ err }, 'A sweep failed'));
    await sleep(pauseMs, null, { signal }).catch(() => null);
  }
}

/** Runs the queue's jobs and the sweeps for what has fallen due. Resolves to a way to stop. */
export async function startWorker(): Promise<() => Promise<void>> {
  // Now, or a model's first draft would hold up other jobs while the dictionary loads.
  if (modelSettings())
    flawsOf({ stem: 'Which is a rock?', options: ['Basalt', 'Rain', 'Oak'], answer: 0 });
  work(writingJob, runWritingJob, 4);
  work(collectJob, collectGrades, 4);
  work(formulasJob, prepareFormulas);
  work(relativesJob, storeRelatives);
  work(staffJob, checkStaff);
  work(pastResultsJob, analyseResults, 2);
  work(learningJob, learnObjectives);
  work(outcomesJob, refreshOutcomes, 2);
  // One at a time, so that two quick edits of a quiz do not both pay for its questions.
  work(checkingJob, checkWithModel);
  work(nightJob, runNight);
  workOnCalibration();
  await startWorking();

  const stopping = new AbortController();
  const { signal } = stopping;
  const sweeps = [
    repeat(1000, signal, closeOverdueAttempts),
    repeat(500, signal, queueOwedGrades),
    repeat(500, signal, () => deliverDueGrades(signal)),
    repeat(5000, signal, continueErasures),
    repeat(60_000, signal, queueDueNights),
    repeat(60_000, signal, queueDueOutcomes),
    repeat(60_000, signal, sendDueDigests),
    repeat(60_000, signal, settlePendingEntries),
    repeat(60_000, signal, queueForgottenWriting),
  ];
  return async () => {
    stopping.abort();
    await Promise.all([stopWorking(), ...sweeps]);
    await deliveriesEnded();
  };
}
