import { z } from 'zod';
import { explainsKey, failedChecks, versionKey } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import { approvedEntries } from '../../domain/quiz.js';
import { corrected, regradeInForce } from '../../domain/scoring.js';
import { sectionOpenedBy } from '../../domain/sections.js';
import { createsAssignments } from '../../lms/gradebook/assignment-rules.js';
import { faultsFound } from '../../store/item-reviews.js';
import { loadItems } from '../../store/items.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { totalOf, usageOfJob } from '../../workflows/authoring/budget.js';
import { latestWritingJob, requestSources } from '../../workflows/authoring/request-writing.js';
import { faultyInUse, isUnmended, withoutFaulty } from '../../workflows/bank/faulty.js';
import { describeRule } from '../../workflows/grades/regrade.js';
import { studentVisiblePaths, unreadPaths } from '../../workflows/materials/visibility.js';
import { deleteDraft } from '../../workflows/quizzes/drafts.js';
import { refuseUnseen, removeEntry, setApproved } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { repeated } from '../fields.js';
import { costly } from '../limits.js';
import { authorLabel, keyedView } from '../questions/views.js';
import { get, parseForm, post } from '../route.js';

async function questionsOf(quiz: StoredQuiz): Promise<{ unreadSource: boolean }[]> {
  const items = await loadItems(quiz, quiz.entries);
  const paths = items.flatMap((item) => item.source?.path ?? []);
  const [visible, unread] = await Promise.all([
    studentVisiblePaths(quiz, paths),
    unreadPaths(quiz, paths),
  ]);
  const faults = await faultsFound(quiz.institutionId);
  return items.map((held, at) => {
    const item = corrected(held, quiz.regrades);
    const regrade = regradeInForce(item.wordingId, quiz.regrades);
    return {
      ...item,
      approved: quiz.entries[at]!.approved,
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

export const reviewRoutes = [
  get('/quizzes/:quizId', staff, async ({ session, params }) => {
    // The job first: once it reads as done, the quiz that is read next has its questions.
    const job = await latestWritingJob({ ...session, id: params.quizId });
    const quiz = await loadQuiz(session, params.quizId);
    const usage = job && (await usageOfJob(job));
    const questions = await questionsOf(quiz);
    const unapproved = quiz.entries.filter(({ approved }) => !approved);
    const waiting = await withoutFaulty(quiz, unapproved);
    const data = {
      title: quiz.title,
      tab: 'questions',
      scripts: ['refresh'],
      quiz,
      job,
      usage: usage && totalOf(usage) > 0 ? usage : null,
      questions,
      hasUnreadSources: questions.some(({ unreadSource }) => unreadSource),
      approved: approvedEntries(quiz).length,
      waiting: waiting.map(versionKey),
      heldBack: unapproved.length - waiting.length,
      faulty: (await faultyInUse(session)).filter((fault) => fault.quiz.id === quiz.id),
      alreadySent: quiz.publishedAt !== null && session.ticket === null,
      mayPublish: session.ticket !== null || createsAssignments(session.lms),
    };
    return { view: 'quizzes/review', data };
  }),

  ...[true, false].map((approve) =>
    post(
      `/quizzes/:quizId/${approve ? 'approve' : 'withdraw'}`,
      staff,
      async ({ session, params, body }) => {
        const { seen, all } = parseForm(seenForm, body);
        const quiz = await loadQuiz(session, params.quizId);
        const named = quiz.entries.filter((entry) => seen.includes(versionKey(entry)));
        const entries = all ? await withoutFaulty(quiz, named) : named;
        await setApproved(
          session,
          quiz,
          entries.filter(({ approved }) => approved !== approve),
          approve,
        );
        refuseUnseen(quiz, seen, approve ? 'approved' : 'withdrawn');
        const place = seen.length === 1 && entries[0] ? `#item-${entries[0].itemId}` : '';
        return { redirect: `/quizzes/${quiz.id}${place}` };
      },
    ),
  ),

  ...[true, false].map((rejected) =>
    post(
      `/quizzes/:quizId/items/:itemId/${rejected ? 'reject' : 'remove'}`,
      staff,
      async ({ session, params, body }) => {
        const { seen } = parseForm(seenForm, body);
        await removeEntry(session, params.quizId, params.itemId, { rejected, seen });
        const notice = rejected
          ? 'The question is rejected, with any twin of it in the item bank, and the writer will avoid ones like it. To restore it, open “Lately rejected” at the foot of the item bank.'
          : 'The question is out of this quiz. The item bank is unchanged.';
        return { redirect: `/quizzes/${params.quizId}`, notice };
      },
    ),
  ),

  post('/quizzes/:quizId/sources', costly(staff), async ({ session, params }) => {
    await requestSources(session, await loadQuiz(session, params.quizId));
    return { redirect: `/quizzes/${params.quizId}` };
  }),

  post('/quizzes/:quizId/delete', staff, async ({ session, params }) => {
    await deleteDraft(session, params.quizId);
    return {
      redirect: '/quizzes',
      notice: 'The draft is deleted. The item bank is unchanged.',
    };
  }),
];
