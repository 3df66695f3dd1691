import type { WritingContext, WrittenQuiz } from '../../authoring/request.js';
import { rewriteDistractor, writeQuiz } from '../../authoring/write-quiz.js';
import { asChoiceDraft, fromChoiceDraft } from '../../domain/choice-question.js';
import type { Item } from '../../domain/item.js';
import { idsOf } from '../../domain/kinds/kind.js';
import type { CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, newPartId, partsOf } from '../../domain/question.js';
import { corrected } from '../../domain/scoring.js';
import { derivedId } from '../../plumbing/ids.js';
import { loadCourse } from '../../store/courses.js';
import { insertItems } from '../../store/items.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { storeRejections } from '../../store/rejections.js';
import { WritingJobs, type WritingBrief, type WritingJob } from '../../store/writing-jobs.js';
import { rateBank } from '../assembly/ratings.js';
import { pullMaterials } from '../materials/pull.js';
import { firstVersion } from '../questions/versions.js';
import {
  addItems,
  entryIfLive,
  loadEntry,
  questionNumber,
  reviseEntry,
  swapEntry,
  type Entry,
} from '../quizzes/entries.js';
import { asChosen, readCitedFiles, sourcesOf, withoutSurprises } from './sources.js';

type TaskResult = Pick<WritingJob, 'outcome' | 'skipped'>;

/** The share of the progress bar that reading the files takes. */
const READING = 0.25;

const PLAIN_BRIEF = {
  topics: [],
  difficulty: 'hardest',
  language: '',
  instructions: '',
} satisfies Partial<WritingBrief>;

/** Seed and item ids derive from the job's id, so running it twice writes the same items once. */
const itemIdOf = (job: WritingJob, position: number): string => derivedId('item', job.id, position);

async function write(
  job: WritingJob,
  brief: Omit<WritingBrief, 'materialIds'>,
  documents: CourseDocument[],
  context: WritingContext,
): Promise<Pick<WrittenQuiz, 'shortfall'> & { items: Item[] }> {
  const { title: courseTitle } = await loadCourse(job);
  const seed = Number.parseInt(job.id.slice(0, 8), 16);
  const { items, shortfall } = await writeQuiz(
    { ...brief, ...job.examples, courseTitle, documents: await asChosen(job, documents), seed },
    context,
  );
  // Writing without a model never yields, so a cancellation may not have been noticed yet.
  const { institutionId, id, runs } = job;
  if (!(await WritingJobs.exists({ institutionId, id, runs, state: 'running' }))) {
    throw new Problem('conflict', 'Cancelled.');
  }
  return {
    shortfall,
    items: items.map((item, at) =>
      firstVersion(fromChoiceDraft(item), documents, itemIdOf(job, at)),
    ),
  };
}

async function addQuestions(
  job: WritingJob,
  quiz: StoredQuiz,
  brief: WritingBrief,
  context: WritingContext,
): Promise<TaskResult> {
  const { signal, onProgress } = context;
  const pulled = await pullMaterials(job, brief.materialIds, {
    signal,
    onProgress: (done, total) =>
      onProgress?.({
        message: `Reading course files (${done} of ${total})`,
        done: (READING * done) / total,
      }),
  });
  const { documents, skipped } = await withoutSurprises(job, pulled);
  if (documents.length === 0) {
    return {
      skipped,
      outcome:
        'None of the chosen files could be read. Choose others, or upload them under Course files.',
    };
  }
  onProgress?.({ message: 'Writing questions', done: READING });
  const { items, shortfall } = await write(job, brief, documents, {
    ...context,
    onProgress: ({ message, done }) =>
      onProgress?.({ message, done: READING + (1 - READING) * done }),
  });
  await addItems(quiz, items, false);
  return { skipped, outcome: shortfall };
}

async function replaceQuestion(
  job: WritingJob,
  quiz: StoredQuiz,
  entry: Entry,
  context: WritingContext,
): Promise<string | null> {
  const first = await WritingJobs.findOne({ ...ofQuiz(quiz), 'task.kind': 'add' })
    .sort('-createdAt')
    .lean();
  const brief = first?.task.kind === 'add' ? first.task.brief : PLAIN_BRIEF;
  const { items, shortfall } = await write(
    job,
    { ...brief, count: 1 },
    await sourcesOf(job, quiz, context),
    context,
  );
  await insertItems(quiz, items);
  const history = entryIfLive(
    job,
    quiz,
    `Had question ${questionNumber(quiz, entry.itemId)} replaced.`,
  );
  if (items[0] && (await swapEntry(quiz, entry, { ...items[0], approved: false }, history)))
    await storeRejections(quiz, [entry], { judged: true });
  return shortfall;
}

async function replaceDistractor(
  job: WritingJob,
  quiz: StoredQuiz,
  entry: Entry,
  optionId: string,
  context: WritingContext,
): Promise<void> {
  const current = corrected(entry.item, quiz.regrades);
  const [draft, ids] = [asChoiceDraft(current), idsOf(partsOf(current))];
  const position = ids.indexOf(optionId);
  // The new option gets a new id, so a job that runs again finds nothing left to do.
  if (draft === null || position < 0) return;
  const { item } = await rewriteDistractor(
    draft,
    position,
    await asChosen(job, await sourcesOf(job, quiz, context)),
    context,
  );
  const { body, feedback, checks } = fromChoiceDraft(item, (at) =>
    at === position ? newPartId() : ids[at]!,
  );
  const changes = { body, feedback, checks, key: current.key };
  if (faultOf({ ...current, ...changes }))
    throw new Problem('invalid', 'Choose one of the wrong options to replace.');
  const summary = `Had an option of question ${questionNumber(quiz, entry.itemId)} rewritten.`;
  await reviseEntry(quiz, entry, changes, {
    approved: false,
    history: entryIfLive(job, quiz, summary),
  });
}

/** Whatever a writer adds or changes waits for the instructor's approval. */
export async function performTask(job: WritingJob, context: WritingContext): Promise<TaskResult> {
  const { task } = job;
  if (task.kind === 'rate')
    return { skipped: [], outcome: await rateBank(job, task.wordingIds, context) };
  const quiz = await loadQuiz(job, job.quizId);
  const nothingToSay = { outcome: null, skipped: [] };
  if (quiz.entries.some(({ itemId }) => itemId === itemIdOf(job, 0))) return nothingToSay;
  if (task.kind === 'read-sources')
    return { outcome: null, skipped: await readCitedFiles(job, quiz, context) };
  if (task.kind === 'add') return addQuestions(job, quiz, task.brief, context);
  const entry = await loadEntry(quiz, task.itemId);
  if (task.kind === 'replace')
    return { skipped: [], outcome: await replaceQuestion(job, quiz, entry, context) };
  await replaceDistractor(job, quiz, entry, task.optionId, context);
  return nothingToSay;
}
