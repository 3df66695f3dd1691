// The documents that a writing job works from.
import type { WritingContext } from '../../authoring/request.js';
import type { CourseDocument, SkippedFile } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { letOthersRun } from '../../domain/turns.js';
import { patiently } from '../../lms/content/transport.js';
import type { Extraction } from '../../materials/extract.js';
import { documentPurpose, PURPOSE_MARKS } from '../../materials/purpose.js';
import { loadVersions } from '../../store/items.js';
import { Materials, storedDocuments } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import type { WritingJob } from '../../store/writing-jobs.js';
import { listMaterials } from '../materials/catalogue.js';
import { pullMaterials, readOutdatedAgain } from '../materials/pull.js';
import { studentVisiblePaths, unreadPaths } from '../materials/visibility.js';

export async function asChosen(
  scope: InCourse,
  documents: CourseDocument[],
): Promise<CourseDocument[]> {
  const visible = await studentVisiblePaths(
    scope,
    documents.map(({ path }) => path),
  );
  return documents.map((document) => ({
    ...document,
    chosen: true,
    hidden: !visible.has(document.path),
  }));
}

/** A file that was ticked with no warning is left out if its text would have given one. */
export async function withoutSurprises(job: WritingJob, pulled: Extraction): Promise<Extraction> {
  const unwarned = {
    ...inCourse(job),
    $or: [{ readAt: { $gte: job.createdAt } }, { purpose: 'teaching' }],
  };
  const unseen = new Set(await Materials.distinct('documentPaths', unwarned));
  const surprises: SkippedFile[] = [];
  for (const { path, passages } of pulled.documents) {
    await letOthersRun();
    if (!unseen.has(path) || documentPurpose({ path, passages: [] }) !== 'teaching') continue;
    const purpose = documentPurpose({ path, passages });
    if (purpose === 'teaching') continue;
    surprises.push({
      path,
      reason: `${PURPOSE_MARKS[purpose]}. Tick it again to use it all the same.`,
    });
    // An earlier version may have guessed otherwise.
    await Materials.updateOne(
      { ...inCourse(job), path, purpose: 'teaching' },
      { $set: { purpose, readAt: new Date() } },
    );
  }
  return {
    documents: pulled.documents.filter(({ path }) => surprises.every((one) => one.path !== path)),
    skipped: [...pulled.skipped, ...surprises],
  };
}

const citedBy = async (quiz: StoredQuiz): Promise<string[]> =>
  (await loadVersions(quiz, quiz.entries)).flatMap(({ source }) => source?.path ?? []);

async function readFromLms(
  job: WritingJob,
  paths: Set<string>,
  signal?: AbortSignal,
): Promise<void> {
  if (paths.size === 0) return;
  const { materials } = await listMaterials(job, patiently);
  // A zip's documents have paths below its own.
  const ids = materials
    .filter(({ path }) => [...paths].some((cited) => `${cited}/`.startsWith(`${path}/`)))
    .map(({ id }) => id);
  if (ids.length > 0) await pullMaterials(job, ids, { signal });
}

/** Reads the cited files that this course has not, and gives those that it cannot find. */
export async function readCitedFiles(
  job: WritingJob,
  quiz: StoredQuiz,
  { signal }: WritingContext,
): Promise<SkippedFile[]> {
  const unread = await unreadPaths(quiz, await citedBy(quiz));
  await readFromLms(job, unread, signal);
  const reason = 'This course has no readable file in that place.';
  return [...(await unreadPaths(quiz, [...unread]))].map((path) => ({ path, reason }));
}

/** The files that the quiz's questions came from. */
export async function sourcesOf(
  job: WritingJob,
  quiz: StoredQuiz,
  { signal }: WritingContext,
): Promise<CourseDocument[]> {
  const paths = await citedBy(quiz);
  const unread = await unreadPaths(quiz, paths);
  if (unread.size === new Set(paths).size) await readFromLms(job, unread, signal);
  await readOutdatedAgain(job, paths, signal);
  const documents = await storedDocuments(quiz, paths);
  if (documents.length > 0) return documents;
  throw new Problem(
    'conflict',
    "This quiz's source files are not in this course. Use “Write more questions” to choose files.",
  );
}
