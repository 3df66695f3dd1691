// "Use your own AI assistant": the prompt to take to it, and the box for its reply.
import { z } from 'zod';
import { draftsInReply, LONGEST_REPLY } from '../../authoring/assistant/reply.js';
import type { AssistantPrompt } from '../../domain/brief.js';
import { Problem } from '../../domain/problem.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import type { WritingJob } from '../../store/writing-jobs.js';
import {
  briefLeftOver,
  promptsFor,
  refuseUnlessOffered,
} from '../../workflows/authoring/assistant.js';
import { latestWritingJob, requestWriting } from '../../workflows/authoring/request-writing.js';
import { checkRoomFor } from '../../workflows/quizzes/entries.js';
import { staff, type Access } from '../access.js';
import { requiredText } from '../fields.js';
import { costly } from '../limits.js';
import { get, parseForm, post, type PageData } from '../route.js';
import type { CourseSession } from '../session.js';

const offered: Access<CourseSession> = (session) => {
  const allowed = staff(session);
  refuseUnlessOffered();
  return allowed;
};

const partQuery = z.object({ part: z.coerce.number().int().min(1).catch(1) });
const replyForm = z.object({ reply: requiredText('The reply', LONGEST_REPLY) });

const noPrompt = (): Problem =>
  new Problem('not-found', 'This quiz has no prompt yet. Use “Write more questions” to make one.');

interface AssistantPage extends PageData {
  quiz: StoredQuiz;
  /** The one that is making the prompt, or that made it. */
  job: WritingJob | null;
  hasModel: boolean;
  prompt?: AssistantPrompt & { part: number };
  /** Empty if one prompt holds all of the material. */
  parts: { part: number; isShown: boolean }[];
}

export const assistantRoutes = [
  get('/quizzes/:quizId/assistant', offered, async ({ session, params, query }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const [latest, prompting] = await Promise.all([latestWritingJob(quiz), promptsFor(quiz)]);
    const job = latest?.task.kind === 'prompt' ? latest : null;
    const prompts = job && (job.state !== 'done' || job.outcome) ? [] : (prompting?.prompts ?? []);
    const part = Math.min(parseForm(partQuery, query).part, prompts.length);
    const data: AssistantPage = {
      title: 'Use your own AI assistant',
      tab: 'quizzes',
      scripts: ['refresh', 'copy'],
      quiz,
      job,
      hasModel: modelSettings() !== null,
      prompt: prompts[part - 1] && { ...prompts[part - 1]!, part },
      parts:
        prompts.length > 1
          ? prompts.map((_, at) => ({ part: at + 1, isShown: at + 1 === part }))
          : [],
    };
    return { view: 'authoring/assistant', data };
  }),

  get('/quizzes/:quizId/assistant/prompt', costly(offered), async ({ session, params, query }) => {
    const { part } = parseForm(partQuery, query);
    const prompt = (await promptsFor(await loadQuiz(session, params.quizId)))?.prompts[part - 1];
    if (prompt === undefined) throw noPrompt();
    return { download: `itemwise-prompt-${part}.txt`, content: prompt.text };
  }),

  post('/quizzes/:quizId/assistant/rest', costly(offered), async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const brief = briefLeftOver(await latestWritingJob(quiz));
    if (brief === null) return { redirect: `/quizzes/${quiz.id}/add` };
    await requestWriting(session, quiz, { kind: 'prompt', brief });
    return { redirect: `/quizzes/${quiz.id}/assistant` };
  }),

  post('/quizzes/:quizId/assistant', costly(offered), async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const { reply } = parseForm(replyForm, body);
    checkRoomFor(quiz, draftsInReply(reply).length);
    const prompting = await promptsFor(quiz);
    if (prompting === null) throw noPrompt();
    const paths = [...new Set(prompting.prompts.flatMap((prompt) => prompt.paths))];
    await requestWriting(session, quiz, { kind: 'reply', brief: prompting.brief, paths, reply });
    return { redirect: `/quizzes/${quiz.id}` };
  }),
];
