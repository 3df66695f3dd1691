import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { isDatabaseOutage } from '../../plumbing/database.js';
import { derivedId, newId } from '../../plumbing/ids.js';
import { log } from '../../plumbing/log.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { threadPool } from '../../psychometrics/sampler/threads.js';
import { inCourse, isDuplicateKey, type InCourse } from '../../store/model.js';
import { PastResults, type PastResult } from '../../store/past-results.js';
import { enqueueOnce } from '../../store/queue.js';
import type { FileReport } from './analyse-file.js';
import type { Correctable, readUpload, Upload } from './read-upload.js';

export const LONGEST_TITLE = 200;
const MOST_IN_A_COURSE = 200;
const HELD_MS = 24 * 3600_000;

const readApart = isolated<typeof readUpload>(
  new URL('./read-upload.js', import.meta.url),
  'readUpload',
);
const fitOnThread = threadPool<string, FileReport>(new URL('./fit-upload.js', import.meta.url));

export const pastResultsJob = {
  name: 'analyse past results',
  data: z.object({ institutionId: z.string(), courseId: z.string(), id: z.string() }),
};

type Which = z.infer<typeof pastResultsJob.data>;

const which = (result: PastResult): Which => ({ ...inCourse(result), id: result.id });

type Uploaded =
  { id: string; correctable?: Correctable } | { refusal: string; correctable: Correctable };

/**
 * Reads a file and holds its marks until someone confirms that it was understood. `replaced` is an
 * earlier reading of it. Sent twice, it leaves one record.
 */
export async function uploadResults(
  course: InCourse,
  upload: Upload,
  replaced?: string,
): Promise<Uploaded> {
  const unconfirmed = { ...inCourse(course), state: 'unconfirmed' as const };
  if (replaced) await PastResults.deleteOne({ ...unconfirmed, id: replaced });
  if ((await PastResults.countDocuments(inCourse(course))) >= MOST_IN_A_COURSE) {
    throw new Problem('conflict', `A course holds ${MOST_IN_A_COURSE} of these. Delete one first.`);
  }
  const reading = await readApart(upload);
  if ('refusal' in reading) return reading;
  const { understood, answers } = reading.marks;
  const { name } = 'carried' in upload ? upload.carried : upload.responses;
  const record = {
    title:
      name
        .replace(/\.\w+$/, '')
        .trim()
        .slice(0, LONGEST_TITLE) || 'Past results',
    students: understood.students,
    questions: understood.items,
    reliability: null,
    understoodJson: JSON.stringify(understood),
    answers,
    createdAt: new Date(),
    expiresAt: new Date(Date.now() + HELD_MS),
  };
  let id = derivedId(course.institutionId, course.courseId, record.title, answers);
  try {
    await PastResults.updateOne({ ...unconfirmed, id }, record, { upsert: true });
  } catch (error) {
    // The same file has been analysed before.
    if (!isDuplicateKey(error)) throw error;
    await PastResults.create({ ...unconfirmed, ...record, id: (id = newId()) });
  }
  return { id, correctable: reading.correctable };
}

export async function confirmResults(result: PastResult, title: string): Promise<void> {
  // The job comes first, so that a crash cannot leave a record waiting for none.
  await enqueueOnce(pastResultsJob, which(result));
  await PastResults.updateOne(which(result), { title });
  await PastResults.updateOne(
    { ...which(result), state: 'unconfirmed' },
    { state: 'queued', expiresAt: new Date(Date.now() + HELD_MS) },
  );
}

export async function analyseResults(result: Which): Promise<void> {
  const { answers } = (await PastResults.findOne(result, 'answers').lean()) ?? {};
  if (answers === undefined) return;
  try {
    const report = await fitOnThread(answers);
    const [only, other] = report.quizzes;
    await PastResults.updateOne(result, {
      $set: {
        state: 'done',
        reportJson: JSON.stringify(report),
        reliability: other ? null : only!.statistics.reliability,
      },
      $unset: { answers: 1, expiresAt: 1 },
    });
  } catch (err) {
    if (isDatabaseOutage(err)) throw err;
    log.error({ err, ...result }, 'Past results were not analysed');
    await PastResults.updateOne(
      { ...result, state: { $ne: 'done' } },
      { $set: { state: 'failed' }, $unset: { answers: 1 } },
    );
  }
}

export async function deleteResults(result: PastResult): Promise<void> {
  await PastResults.deleteOne(which(result));
}
