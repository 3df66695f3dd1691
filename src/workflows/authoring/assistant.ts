// Writing by the instructor's own chat assistant. One job makes the prompt, and another takes the reply.
import type { AssistantPrompt, WritingBrief } from '../../domain/brief.js';
import type { CourseDocument } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { settings } from '../../plumbing/settings.js';
import { storedDocuments } from '../../store/materials.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { WritingJobs, type WritingJob, type WritingTask } from '../../store/writing-jobs.js';
import { firstVersion } from '../questions/versions.js';
import { addItems } from '../quizzes/entries.js';
import type * as steps from './assistant-steps.js';
import { quizRequestOf } from './quiz-request.js';

const STEPS = new URL('./assistant-steps.js', import.meta.url);
const assistantPrompts = isolated<typeof steps.assistantPrompts>(STEPS, 'assistantPrompts');
const checkedReply = isolated<typeof steps.checkedReply>(STEPS, 'checkedReply');

export const offersAssistant = (): boolean => settings().ALLOW_OWN_ASSISTANT;

export function refuseUnlessOffered(): void {
  if (!offersAssistant())
    throw new Problem(
      'forbidden',
      'Whoever runs Itemwise has turned off using your own assistant.',
    );
}

export async function storePrompts(
  job: WritingJob,
  brief: WritingBrief,
  documents: CourseDocument[],
): Promise<void> {
  const request = await quizRequestOf(job, brief, documents);
  const prompts = await assistantPrompts({ ...request, faultOf: undefined });
  await WritingJobs.updateOne({ institutionId: job.institutionId, id: job.id }, { prompts });
}

export interface Prompting {
  brief: WritingBrief;
  prompts: AssistantPrompt[];
}

const withPrompts = (quiz: StoredQuiz): object => ({
  ...ofQuiz(quiz),
  'prompts.0': { $exists: true },
});

/** The prompts last made for a quiz, if any. */
export async function promptsFor(quiz: StoredQuiz): Promise<Prompting | null> {
  const job = await WritingJobs.findOne(withPrompts(quiz), 'task prompts')
    .sort('-createdAt')
    .lean();
  return job?.task.kind === 'prompt' ? { brief: job.task.brief, prompts: job.prompts } : null;
}

/** What was last asked of the definition writer and not delivered. Null if it delivered all. */
export function briefLeftOver(job: WritingJob | null): WritingBrief | null {
  if (job?.task.kind !== 'add' || job.state === 'running') return null;
  const { brief } = job.task;
  return job.written < brief.count ? { ...brief, count: brief.count - job.written } : null;
}

/** Adds a reply's sound questions to the quiz, and says which were left out. */
export async function addFromReply(
  job: WritingJob,
  { brief, paths, reply }: Extract<WritingTask, { kind: 'reply' }>,
): Promise<string | null> {
  const documents = await storedDocuments(job, paths);
  const request = await quizRequestOf(job, brief, documents);
  const { items, shortfall } = await checkedReply(reply, { ...request, faultOf: undefined });
  const running = { institutionId: job.institutionId, id: job.id, state: 'running' } as const;
  if (!(await WritingJobs.exists(running))) throw new Problem('conflict', 'Cancelled.');
  // The ids derive from the job's, so a second run adds nothing.
  const versions = items.map((draft, at) =>
    firstVersion(draft, documents, derivedId('item', job.id, at)),
  );
  if (versions.length > 0) await addItems(await loadQuiz(job, job.quizId), versions, false);
  return shortfall;
}

/** For the review page: how many questions an assistant could still write, or whether one has a prompt. */
export async function assistantOffer(
  quiz: StoredQuiz,
  latest: WritingJob | null,
): Promise<{ forRest?: number; hasPrompt?: boolean }> {
  if (!offersAssistant() || latest === null) return {};
  const forRest = modelSettings() ? undefined : briefLeftOver(latest)?.count;
  return { forRest, hasPrompt: (await WritingJobs.exists(withPrompts(quiz))) !== null };
}
