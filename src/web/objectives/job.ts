import type { InCourse } from '../../store/model.js';
import type { WritingJob } from '../../store/writing-jobs.js';
import { latestWritingJob } from '../../workflows/authoring/request-writing.js';

const NOTE_SHOWN_MS = 3_600_000;

/** The inputs of the `model-job` partial. */
export interface ModelJob {
  progress: WritingJob['progress'] | null;
  /** What the latest try could not do, for an hour. */
  notes: string[];
}

/** Read it first: once it is done, what is read next has its results. */
export async function modelJobIn(scope: InCourse & { id: string }): Promise<ModelJob> {
  const job = await latestWritingJob(scope);
  if (job?.state === 'running') return { progress: job.progress, notes: [] };
  if (!job || Date.now() - +job.createdAt > NOTE_SHOWN_MS) return { progress: null, notes: [] };
  const skipped = job.skipped.slice(0, 10).map(({ path, reason }) => `${path}: ${reason}`);
  return { progress: null, notes: [...(job.outcome ? [job.outcome] : []), ...skipped] };
}
