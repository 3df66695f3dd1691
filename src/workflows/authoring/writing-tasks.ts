import type { QuizRequest, WritingContext } from '../../authoring/request.js';
import { DEFINITION_KINDS, rewriteDistractor, writeQuiz } from '../../authoring/write-quiz.js';
import { USUAL_BRIEF, type WritingBrief } from '../../domain/brief.js';
import { asChoiceDraft, fromChoiceDraft } from '../../domain/choice-question.js';
import type { Draft, Item } from '../../domain/item.js';
import { idsOf } from '../../domain/kinds/kind.js';
import { Problem } from '../../domain/problem.js';
import { faultOf, newPartId, partsOf } from '../../domain/question.js';
import { corrected } from '../../domain/scoring.js';
import { derivedId } from '../../plumbing/ids.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { WritingJobs, type WritingJob } from '../../store/writing-jobs.js';
import { rateBank } from '../assembly/ratings.js';
import { suggestWithModel } from '../objectives/model-suggestions.js';
import { proposeWithModel } from '../objectives/sources.js';
import { firstVersion } from '../questions/versions.js';
import {
  addItems,
  entryIfLive,
  loadEntry,
  questionNumber,
  reviseEntry,
  type Entry,
} from '../quizzes/entries.js';
import { addFromReply, storePrompts } from './assistant.js';
import { tokensLeft } from './budget.js';
import { quizRequestOf } from './quiz-request.js';
import { keepFigures, readChosen } from './reading.js';
import { replaceEntry } from './replacing.js';
import { asChosen, readCitedFiles, sourcesOf } from './sources.js';

type TaskResult = Pick<WritingJob, 'outcome' | 'skipped'>;

/** The share of the progress bar that reading the files takes. */
const READING = 0.25;

/** Seed and item ids derive from the job's id, so running it twice writes the same items once. */
const itemIdOf = (job: WritingJob, position: number): string => derivedId('item', job.id, position);

/** Hands `place` each batch as it passes, and keeps the spares. Gives the shortfall. */
async function write(
  job: WritingJob,
  brief: WritingBrief,
  { documents, figures = [] }: Pick<QuizRequest, 'documents' | 'figures'>,
  context: WritingContext,
  place: (items: Item[]) => Promise<void>,
): Promise<string | null> {
  const { institutionId, id, runs } = job;
  const running = { institutionId, id, runs, state: 'running' } as const;
  let written = 0;
  const asItem = (draft: Draft): Item => firstVersion(draft, documents, itemIdOf(job, written++));
  const request = { ...(await quizRequestOf(job, brief, documents)), figures };
  const { spares, shortfall } = await writeQuiz(request, {
    ...context,
    // Looking at pages may have spent some.
    tokenAllowance: await tokensLeft(job),
    async onWritten(drafts) {
      // What an earlier run placed is not put back, since it may have been rejected by now.
      const placed = Math.max(0, job.written - written);
      const items = drafts.map(asItem).slice(placed);
      // Writing without a model never yields, so a cancellation may not have been noticed yet.
      if (!(await WritingJobs.exists(running))) throw new Problem('conflict', 'Cancelled.');
      await keepFigures(job, figures, items);
      if (items.length > 0) await place(items);
      await WritingJobs.updateOne(running, { $max: { written } });
    },
  });
  await keepFigures(job, figures, spares);
  await WritingJobs.updateOne(running, { $set: { spares: spares.map(asItem) } });
  return shortfall;
}

/** Writes from the chosen files, or makes the prompt with which an assistant can. */
async function useFiles(
  job: WritingJob,
  brief: WritingBrief,
  context: WritingContext,
): Promise<TaskResult> {
  const { onProgress } = context;
  const { skipped, ...read } = await readChosen(job, brief.materialIds, {
    ...context,
    // An assistant's prompt is only text, and costs nothing to make.
    model: job.task.kind === 'prompt' ? null : context.model,
    onProgress: ({ message, done }) => onProgress?.({ message, done: READING * done }),
  });
  if (read.documents.length === 0) {
    return {
      skipped,
      outcome:
        'None of the chosen files could be read. Choose others, or upload them under Course files.',
    };
  }
  if (job.task.kind === 'prompt') {
    await storePrompts(job, brief, read.documents);
    return { skipped, outcome: null };
  }
  onProgress?.({ message: 'Writing questions', done: READING });
  const writing: WritingContext = {
    ...context,
    onProgress: ({ message, done }) =>
      onProgress?.({ message, done: READING + (1 - READING) * done }),
  };
  const outcome = await write(job, brief, read, writing, async (items) =>
    addItems(await loadQuiz(job, job.quizId), items, false),
  );
  return { skipped, outcome };
}

/** The new question takes the old one's kind, objective and level, so a blueprint stays met. */
async function replaceQuestion(
  job: WritingJob,
  quiz: StoredQuiz,
  entry: Entry,
  context: WritingContext,
): Promise<string | null> {
  const last = await WritingJobs.findOne(
    { ...ofQuiz(quiz), 'task.kind': { $in: ['add', 'prompt'] } },
    'task',
  )
    .sort('-createdAt')
    .lean();
  const earlier = last && 'brief' in last.task ? last.task.brief : USUAL_BRIEF;
  const { kind, tags } = entry.item;
  const brief: WritingBrief = {
    ...earlier,
    count: 1,
    use: tags.use,
    kinds: context.model || DEFINITION_KINDS.includes(kind) ? [kind] : DEFINITION_KINDS,
    ...(context.model && tags.objectiveId && { objectiveIds: [tags.objectiveId] }),
    ...(tags.level && { levels: { recall: 0, apply: 0, analyse: 0, [tags.level]: 1 } }),
  };
  const documents = await sourcesOf(job, quiz, context);
  return write(job, brief, { documents }, context, ([item]) =>
    replaceEntry(job, quiz, entry, item!),
  );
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
  if (task.kind === 'objectives') return proposeWithModel(job, task.materialIds, context);
  if (task.kind === 'tag')
    return { skipped: [], outcome: await suggestWithModel(job, task.itemIds, context) };
  const quiz = await loadQuiz(job, job.quizId);
  if (task.kind === 'add' || task.kind === 'prompt') return useFiles(job, task.brief, context);
  if (task.kind === 'reply') return { skipped: [], outcome: await addFromReply(job, task) };
  const nothingToSay = { outcome: null, skipped: [] };
  if (quiz.entries.some(({ itemId }) => itemId === itemIdOf(job, 0))) return nothingToSay;
  if (task.kind === 'read-sources')
    return { outcome: null, skipped: await readCitedFiles(job, quiz, context) };
  const entry = await loadEntry(quiz, task.itemId);
  if (task.kind === 'replace')
    return { skipped: [], outcome: await replaceQuestion(job, quiz, entry, context) };
  await replaceDistractor(job, quiz, entry, task.optionId, context);
  return nothingToSay;
}
