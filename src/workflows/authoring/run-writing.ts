import { z } from 'zod';
import type { WritingContext } from '../../authoring/request.js';
import { Problem } from '../../domain/problem.js';
import { isDatabaseOutage } from '../../plumbing/database.js';
import { log } from '../../plumbing/log.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { enqueueOnce } from '../../store/queue.js';
import { WritingJobs, type WritingJob } from '../../store/writing-jobs.js';
import { forgetReplies, journalOf, tokensLeft } from './budget.js';
import { performTask } from './writing-tasks.js';

export const writingJob = {
  name: 'write questions',
  data: z.object({ institutionId: z.string(), id: z.string() }),
};

/** A job that keeps taking its worker down with it is given up after this many. */
const MOST_RUNS = 5;

/** Half of a worker's writing slots, so that one person cannot take them all. */
const MOST_FOR_A_PERSON = 2;

type JobKey = z.infer<typeof writingJob.data>;
type Ending = Pick<WritingJob, 'state' | 'outcome'> & Partial<Pick<WritingJob, 'skipped'>>;

async function endingOf(job: WritingJob, context: WritingContext): Promise<Ending> {
  try {
    if (job.runs > MOST_RUNS)
      throw new Problem(
        'upstream',
        'Writing was interrupted too often. Try again with fewer files.',
      );
    return { state: 'done', ...(await performTask(job, context)) };
  } catch (error) {
    if (isDatabaseOutage(error)) throw error;
    if (error instanceof Problem) return { state: 'failed', outcome: error.message };
    if (!context.signal?.aborted) log.error({ err: error, jobId: job.id }, 'Writing failed');
    return {
      state: 'failed',
      outcome: 'Itemwise met a fault of its own, which has been logged. Try again.',
    };
  }
}

/** A person's unfinished jobs whose turn has come: the oldest. */
async function dueJobs({
  institutionId,
  personId,
}: Pick<WritingJob, 'institutionId' | 'personId'>): Promise<Pick<WritingJob, 'id' | 'runs'>[]> {
  return WritingJobs.find({ institutionId, personId, state: 'running' }, 'id runs')
    .sort('createdAt id')
    .limit(MOST_FOR_A_PERSON)
    .lean();
}

/** A job whose turn has not come gives up its slot, and is queued again when an earlier one ends. */
export async function runWritingJob(key: JobKey): Promise<void> {
  const owner = await WritingJobs.findOne(key, 'institutionId personId').lean();
  if (owner === null) return;
  if ((await dueJobs(owner)).some(({ id }) => id === key.id)) await run(key);
  for (const { id, runs } of await dueJobs(owner))
    if (runs === 0) await enqueueOnce(writingJob, { institutionId: key.institutionId, id });
}

/** Runs a job to its end. After a crash it runs again, and pays only for replies it does not have. */
async function run(key: JobKey): Promise<void> {
  const unfinished = { ...key, state: 'running' } as const;
  const job = await WritingJobs.findOneAndUpdate(
    unfinished,
    { $inc: { runs: 1 } },
    { returnDocument: 'after' },
  ).lean();
  if (job === null) return;
  // A later run takes over, should this worker stall and lose its lock.
  const running = { ...unfinished, runs: job.runs };

  let { progress } = job;
  const cancelled = new AbortController();
  const context: WritingContext = {
    model: modelSettings(),
    signal: cancelled.signal,
    onProgress: (latest) => (progress = latest),
    journal: journalOf(job),
    tokenAllowance: await tokensLeft(job),
    isBudgetSpent: async () => (await tokensLeft(job)) === 0,
    isolate: isolated,
  };
  // One write both shows progress and notices a cancellation.
  const reporter = setInterval(() => {
    WritingJobs.updateOne(running, { $set: { progress } }).then(
      ({ matchedCount }) => matchedCount === 0 && cancelled.abort(),
      (err: unknown) => log.warn({ err }, 'Progress was not recorded'),
    );
  }, 500);
  const ending = await endingOf(job, context).finally(() => clearInterval(reporter));
  await WritingJobs.updateOne(running, { $set: ending });
  if (!(await WritingJobs.exists(unfinished))) await forgetReplies(job);
}
