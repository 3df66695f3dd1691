import { estimateTokens } from '../../authoring/write-quiz.js';
import { asChoice, choicesAmong } from '../../domain/choice-question.js';
import type { ItemVersion } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { newId } from '../../plumbing/ids.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import type { Actor } from '../../store/audit.js';
import { loadVersions } from '../../store/items.js';
import { ACROSS_INSTITUTIONS, isDuplicateKey, type InCourse } from '../../store/model.js';
import { enqueueOnce } from '../../store/queue.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { latelyRejected } from '../../store/rejections.js';
import {
  jobScopeNamed,
  WritingJobs,
  type WritingJob,
  type WritingTask,
} from '../../store/writing-jobs.js';
import { taggingJobScope } from '../objectives/model-suggestions.js';
import { objectivesJobScope } from '../objectives/sources.js';
import { checkRoomFor, loadEntry } from '../quizzes/entries.js';
import { tokensLeft, totalOf } from './budget.js';
import { writingExamples } from './examples.js';
import { replaceEntry, takeSpare } from './replacing.js';
import { writingJob } from './run-writing.js';

const REMEMBERED_REJECTIONS = 200;
const QUIZ_BUSY = 'Questions are already being written for this quiz. Wait for that, or cancel it.';

/** Refuses, before anything is spent, a request that this month's budget will not cover. */
export async function checkBudget(scope: InCourse, count: number): Promise<void> {
  const model = modelSettings();
  if (model === null) return;
  const [needed, left] = [totalOf(estimateTokens(count, model)), await tokensLeft(scope)];
  if (needed <= left) return;
  throw new Problem(
    'conflict',
    `This needs about ${needed.toLocaleString('en')} model tokens, and this month's budget has ${left.toLocaleString('en')} left. Ask for fewer questions, or ask whoever runs Itemwise to raise the budget.`,
  );
}

/** Starts a background job that writes into the quiz, unless a spare will do. */
export async function requestWriting(
  actor: Actor,
  quiz: StoredQuiz,
  task: Extract<WritingTask, { kind: 'add' | 'prompt' | 'reply' | 'replace' | 'distractor' }>,
): Promise<void> {
  const entry = 'itemId' in task ? await loadEntry(quiz, task.itemId) : null;
  const spare = entry && task.kind === 'replace' && (await takeSpare(quiz, entry));
  if (spare) return replaceEntry(actor, quiz, entry, spare);
  if (entry) await checkBudget(quiz, 1);
  if (task.kind === 'add') await checkBudget(quiz, task.brief.count);
  if (task.kind === 'add' || task.kind === 'prompt') checkRoomFor(quiz, task.brief.count);
  const unwanted = entry && task.kind === 'replace' ? [entry] : [];
  const rejections = await latelyRejected(quiz, REMEMBERED_REJECTIONS);
  const { best, worst } = await writingExamples(quiz);
  const examples = {
    proven: best,
    existing: choicesAmong(await loadVersions(quiz, quiz.entries)),
    rejected: [...choicesAmong(await loadVersions(quiz, [...unwanted, ...rejections])), ...worst],
  };
  await startJob({ ...ofQuiz(quiz), personId: actor.personId, task, examples }, QUIZ_BUSY);
}

/** Starts a background job that reads this course's own copies of the files that a quiz cites. */
export async function requestSources({ personId }: Actor, quiz: StoredQuiz): Promise<void> {
  const examples = { proven: [], existing: [], rejected: [] };
  await startJob(
    { ...ofQuiz(quiz), personId, task: { kind: 'read-sources' }, examples },
    QUIZ_BUSY,
  );
}

export const bankJobScope = jobScopeNamed('bank');

/** Starts a background job in which the model gives each item a concept and a difficulty. */
export async function requestRating(actor: Actor, unrated: ItemVersion[]): Promise<void> {
  const items = unrated.filter(asChoice);
  if (items.length === 0) return;
  await startJob(
    {
      ...ofQuiz(bankJobScope(actor)),
      personId: actor.personId,
      task: { kind: 'rate', wordingIds: items.map(({ wordingId }) => wordingId) },
      examples: { proven: [], existing: choicesAmong(items), rejected: [] },
    },
    "This course's questions are already being rated.",
  );
}

/** Starts a background job in which the model proposes objectives from these files. */
export async function requestObjectives(actor: Actor, materialIds: string[]): Promise<void> {
  await startJob(
    {
      ...ofQuiz(objectivesJobScope(actor)),
      personId: actor.personId,
      task: { kind: 'objectives', materialIds },
      examples: { proven: [], existing: [], rejected: [] },
    },
    'Objectives are already being proposed.',
  );
}

/** Starts a background job in which the model suggests an objective for each item. */
export async function requestTagging(actor: Actor, itemIds: string[]): Promise<void> {
  await startJob(
    {
      ...ofQuiz(taggingJobScope(actor)),
      personId: actor.personId,
      task: { kind: 'tag', itemIds },
      examples: { proven: [], existing: [], rejected: [] },
    },
    "The model is already reading this course's questions.",
  );
}

async function startJob(
  job: Actor & Pick<WritingJob, 'quizId' | 'task' | 'examples'>,
  ifBusy: string,
): Promise<void> {
  const id = newId();
  const progress = { message: 'Waiting to start', done: 0 };
  try {
    await WritingJobs.create({ ...job, id, state: 'running', progress, createdAt: new Date() });
  } catch (error) {
    throw isDuplicateKey(error) ? new Problem('conflict', ifBusy) : error;
  }
  await enqueueOnce(writingJob, { institutionId: job.institutionId, id });
}

/** Queues the unfinished jobs that the queue lacks, as when a request died before queueing. */
export async function queueForgottenWriting(): Promise<void> {
  const forgotten = {
    state: 'running',
    createdAt: { $lt: new Date(Date.now() - 60_000) },
  } as const;
  for (const { institutionId, id } of await WritingJobs.find(
    forgotten,
    'institutionId id',
    ACROSS_INSTITUTIONS,
  ).lean()) {
    await enqueueOnce(writingJob, { institutionId, id });
  }
}

export function latestWritingJob(quiz: InCourse & { id: string }): Promise<WritingJob | null> {
  return WritingJobs.findOne(ofQuiz(quiz), '-examples -spares -prompts -task.reply')
    .sort('-createdAt')
    .lean();
}

/** Says whether any was under way. */
export async function cancelWriting(quiz: InCourse & { id: string }): Promise<boolean> {
  const { matchedCount } = await WritingJobs.updateOne(
    { ...ofQuiz(quiz), state: 'running' },
    { $set: { state: 'cancelled' } },
  );
  return matchedCount > 0;
}
