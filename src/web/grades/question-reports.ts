import { z } from 'zod';
import type { ItemVersion } from '../../domain/item.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { sampleLayout, stemInList } from '../../domain/question.js';
import { numbersDrawn } from '../../store/attempts.js';
import { withVersions } from '../../store/items.js';
import { namesIn } from '../../store/members.js';
import {
  loadQuestionReport,
  questionReportsOn,
  type QuestionReport,
} from '../../store/question-reports.js';
import { loadQuiz, ofQuiz } from '../../store/quizzes.js';
import { studentsSeenBy } from '../../workflows/grades/students-seen.js';
import { questionNumber } from '../../workflows/quizzes/entries.js';
import { replyToReport, reportQuestion } from '../../workflows/taking/report-question.js';
import { graders, students } from '../access.js';
import { requiredText } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { get, parseForm, post } from '../route.js';

const messageForm = z.object({ message: requiredText('The message', 2000) });

export const questionReportRoutes = [
  post('/take/:attemptId/items/:itemId/report', students, async ({ session, params, body }) => {
    await reportQuestion(
      session,
      params.attemptId,
      params.itemId,
      parseForm(messageForm, body).message,
    );
    return { redirect: `/take/${params.attemptId}#item-${params.itemId}` };
  }),

  get('/quizzes/:quizId/question-reports', graders, async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const [all, nameOf, seen] = await Promise.all([
      questionReportsOn(ofQuiz(quiz)),
      namesIn(quiz),
      studentsSeenBy(session),
    ]);
    const reports = all.filter(({ personId }) => seen.has(personId));
    const drawn = await numbersDrawn(
      quiz,
      reports.flatMap(({ attemptId }) => attemptId ?? []),
    );
    const asShown = ({
      attemptId,
      item,
    }: QuestionReport & { item: ItemVersion }): { stem: string; stimulus: string } => {
      const layout =
        drawn.get(attemptId ?? '')?.find(({ itemId }) => itemId === item.itemId) ??
        sampleLayout(item);
      return {
        stem: stemInList(item, layout),
        stimulus: withValues(item.stimulus?.text ?? '', layout),
      };
    };
    const rows = (await withVersions(quiz, reports))
      .map((report) => ({
        ...report,
        ...asShown(report),
        stored: { message: report.reply },
        student: nameOf(report.personId),
        question: questionNumber(quiz, report.itemId),
      }))
      .sort((one, other) => Number(one.reply !== null) - Number(other.reply !== null));
    return {
      view: 'grades/question-reports',
      data: { title: `Reported questions: ${quiz.title}`, tab: 'question-reports', quiz, rows },
    };
  }),

  post('/question-reports/:reportId/reply', graders, async ({ session, params, body }) => {
    const { reply } = await loadQuestionReport(session, params.reportId);
    refuseIfStale(body, { message: reply }, () => `the reply (now “${reply}”)`);
    const quizId = await replyToReport(
      session,
      params.reportId,
      parseForm(messageForm, body).message,
    );
    return {
      redirect: `/quizzes/${quizId}/question-reports`,
      notice: 'The student sees your reply beside the question.',
    };
  }),
];
