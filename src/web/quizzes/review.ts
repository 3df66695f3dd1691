import { z } from 'zod';
import { explainsKey, failedChecks, versionKey, type CheckResult } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import type { Objective } from '../../domain/objectives.js';
import { approvedEntries, type QuizEntry } from '../../domain/quiz.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { sectionOpenedBy } from '../../domain/sections.js';
import { createsAssignments } from '../../lms/gradebook/assignment-rules.js';
import { faultsFound } from '../../store/item-reviews.js';
import { loadItems, type StoredItem } from '../../store/items.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import type { Window } from '../../store/search.js';
import { isOffBlueprint } from '../../workflows/assembly/item-map.js';
import { totalOf, usageOfJob } from '../../workflows/authoring/budget.js';
import { assistantOffer } from '../../workflows/authoring/assistant.js';
import { latestWritingJob, requestSources } from '../../workflows/authoring/request-writing.js';
import { faultyInUse, isUnmended, withoutFaulty } from '../../workflows/bank/faulty.js';
import { describeRule } from '../../workflows/grades/regrade.js';
import { sourcesAmong } from '../../workflows/materials/visibility.js';
import { taggingOf, type Tagging } from '../../workflows/objectives/suggestions.js';
import { isPracticeDraft } from '../../workflows/practice/draft.js';
import { deleteDraft } from '../../workflows/quizzes/drafts.js';
import {
  questionNumber,
  refuseUnseen,
  removeEntry,
  setApproved,
} from '../../workflows/quizzes/entries.js';
import { duplicateQuiz } from '../../workflows/quizzes/like.js';
import { staff } from '../access.js';
import { LONGEST_QUIZ_TITLE, repeated } from '../fields.js';
import { costly } from '../limits.js';
import { pageField, paged } from '../paging.js';
import { authorLabel, keyedView, type KeyedView } from '../questions/views.js';
import { get, parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';
import { settingsInBrief } from './in-brief.js';
import { placeInReview, REVIEWED_TO_A_PAGE } from './place.js';

interface ReviewedQuestion extends Omit<StoredItem, 'author'> {
  approved: boolean;
  number: number;
  objective: Objective | null;
  seen: string;
  author: string;
  question: KeyedView;
  kindLabel: string;
  section: string;
  guide?: string;
  regraded?: string;
  staleExplanation: boolean;
  retired: boolean;
  unreadSource: boolean;
  hiddenSource: boolean;
  concerns: CheckResult[];
  passes: CheckResult[];
}

async function questionsOf(
  quiz: StoredQuiz,
  { skip, limit }: Window,
  { objectiveOf }: Tagging,
): Promise<ReviewedQuestion[]> {
  const items = await loadItems(quiz, quiz.entries.slice(skip, skip + limit));
  const paths = items.flatMap((item) => item.source?.path ?? []);
  const { visible, unread } = await sourcesAmong(quiz, paths);
  const faults = await faultsFound(quiz.institutionId);
  return items.map((held, onPage) => {
    const at = skip + onPage;
    const item = corrected(held, quiz.regrades);
    const regrade = regradeInForce(item.wordingId, quiz.regrades);
    return {
      ...item,
      approved: quiz.entries[at]!.approved,
      number: at + 1,
      objective: objectiveOf(item),
      seen: versionKey(item),
      author: authorLabel(item.author),
      question: keyedView(item),
      kindLabel: kindOf(item).label,
      points: quiz.entries[at]!.points,
      section: sectionOpenedBy(quiz, quiz.entries, at),
      guide: kindOf(item).guide?.(item.key),
      regraded: regrade && describeRule(regrade.rule, item),
      staleExplanation: item.feedback.explanation !== '' && !explainsKey(item),
      retired: isUnmended(faults, quiz, held),
      unreadSource: item.source !== null && unread.has(item.source.path),
      hiddenSource: item.source !== null && !visible.has(item.source.path),
      // Where the key stands matters only while students get the options in that order.
      concerns: failedChecks(item.checks).filter(
        ({ check }) => check !== 'unbalanced-key-positions' || !quiz.settings.shuffleOptions,
      ),
      passes: item.checks.filter(({ passed }) => passed !== false),
    };
  });
}

const seenForm = z.object({ seen: repeated, all: z.string().optional() });
const pageQuery = z.object({ page: pageField });

/** Approves or withdraws the versions that a page showed, and gives their entries. */
export async function approveSeen(
  session: CourseSession,
  quiz: StoredQuiz,
  body: unknown,
  approve: boolean,
): Promise<QuizEntry[]> {
  const { seen, all } = parseForm(seenForm, body);
  const named = quiz.entries.filter((entry) => seen.includes(versionKey(entry)));
  const entries = all ? await withoutFaulty(quiz, named) : named;
  const changing = entries.filter(({ approved }) => approved !== approve);
  await setApproved(session, quiz, changing, approve);
  refuseUnseen(quiz, seen, approve ? 'approved' : 'withdrawn');
  return entries;
}

export const reviewRoutes = [
  get('/quizzes/:quizId', staff, async ({ session, params, query }) => {
    // The job first: once it reads as done, the quiz that is read next has its questions.
    const job = await latestWritingJob({ ...session, id: params.quizId });
    const quiz = await loadQuiz(session, params.quizId);
    const usage = job && (await usageOfJob(job));
    const tagging = await taggingOf(session);
    const lastPage = Math.max(1, Math.ceil(quiz.entries.length / REVIEWED_TO_A_PAGE));
    const page = Math.min(parseForm(pageQuery, query).page, lastPage);
    const { rows: questions, pager } = await paged(REVIEWED_TO_A_PAGE, { page }, (window) =>
      questionsOf(quiz, window, tagging),
    );
    const forPractice = await isPracticeDraft(quiz);
    const mayPublish =
      !quiz.formOf && !forPractice && (session.ticket !== null || createsAssignments(session.lms));
    const unapproved = quiz.entries.filter(({ approved }) => !approved);
    const waiting = await withoutFaulty(quiz, unapproved);
    const data = {
      title: quiz.title,
      tab: 'questions',
      scripts: ['review'],
      styles: ['review'],
      quiz,
      job,
      writing: job?.state === 'running',
      assistant: await assistantOffer(quiz, job),
      usage: usage && totalOf(usage) > 0 ? usage : null,
      questions,
      pager,
      inBrief: settingsInBrief(quiz.settings, session.timeZone, quiz.isPretest),
      untagged: tagging.objectives.length > 0 && questions.filter((one) => !one.objective).length,
      hasUnreadSources: questions.some(({ unreadSource }) => unreadSource),
      approved: approvedEntries(quiz).length,
      offBlueprint: await isOffBlueprint(quiz),
      waiting: waiting.map(versionKey),
      heldBack: unapproved.length - waiting.length,
      faulty: (await faultyInUse(session)).filter((fault) => fault.quiz.id === quiz.id),
      alreadySent: quiz.publishedAt !== null && session.ticket === null,
      forPractice,
      mayPublish,
      approvesAndPublishes: mayPublish && waiting.length > 0 && quiz.publishedAt === null,
    };
    return { view: 'quizzes/review', data };
  }),

  ...[true, false].map((approve) =>
    post(
      `/quizzes/:quizId/${approve ? 'approve' : 'withdraw'}`,
      staff,
      async ({ session, params, body }) => {
        const quiz = await loadQuiz(session, params.quizId);
        const [entry] = await approveSeen(session, quiz, body, approve);
        const isOne = entry && parseForm(seenForm, body).all === undefined;
        return { redirect: isOne ? placeInReview(quiz, entry.itemId) : `/quizzes/${quiz.id}` };
      },
    ),
  ),

  ...[true, false].map((rejected) =>
    post(
      `/quizzes/:quizId/items/:itemId/${rejected ? 'reject' : 'remove'}`,
      staff,
      async ({ session, params, body }) => {
        const { seen } = parseForm(seenForm, body);
        const before = await loadQuiz(session, params.quizId);
        await removeEntry(session, params.quizId, params.itemId, { rejected, seen });
        const notice = rejected
          ? 'The question is rejected, with any twin of it in the item bank, and the writer will avoid ones like it. To restore it, open “Lately rejected” at the foot of the item bank.'
          : 'The question is out of this quiz. The item bank is unchanged.';
        const entries = before.entries.filter(({ itemId }) => itemId !== params.itemId);
        const successor = entries[questionNumber(before, params.itemId) - 1] ?? entries.at(-1);
        const redirect = successor
          ? placeInReview({ ...before, entries }, successor.itemId)
          : `/quizzes/${before.id}`;
        return { redirect, notice };
      },
    ),
  ),

  post('/quizzes/:quizId/sources', costly(staff), async ({ session, params }) => {
    await requestSources(session, await loadQuiz(session, params.quizId));
    return { redirect: `/quizzes/${params.quizId}` };
  }),

  post('/quizzes/:quizId/duplicate', staff, async ({ session, params }) => {
    const source = await loadQuiz(session, params.quizId);
    const title = `${source.title.slice(0, LONGEST_QUIZ_TITLE - 7).toWellFormed()} (copy)`;
    const { id, settings } = await duplicateQuiz(source, title);
    const code = settings.accessCode ? ', and a new access code' : '';
    return {
      redirect: `/quizzes/${id}`,
      notice: `This draft has the same questions and settings, with no dates${code}.`,
    };
  }),

  post('/quizzes/:quizId/delete', staff, async ({ session, params }) => {
    await deleteDraft(session, params.quizId);
    return {
      redirect: '/quizzes',
      notice: 'The draft is deleted. The item bank is unchanged.',
    };
  }),
];
