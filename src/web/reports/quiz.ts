import { Readable } from 'node:stream';
import { z } from 'zod';
import { seesGrades } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { eachInTurns } from '../../domain/turns.js';
import { counted } from '../../domain/wording.js';
import { toCsv } from '../../formats/csv.js';
import { reportTable } from '../../reports/table.js';
import { isAnySubmittedSince } from '../../store/attempts.js';
import { loadVersions } from '../../store/items.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { largestSittings } from '../../store/reports.js';
import { calibrationStatus, requestCalibration } from '../../workflows/calibration/request.js';
import { loadReport, type LoadedReport } from '../../workflows/reports/load.js';
import { quizMatrix } from '../../workflows/reports/matrix.js';
import { graders, staff } from '../access.js';
import { fileNameOf } from '../file-name.js';
import { costly } from '../limits.js';
import { get, parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';
import { actionsOf } from './actions.js';
import { itemRow, type ItemRowView } from './admin.js';
import { quizView, type ReportView } from './quiz-view.js';

const matrixQuery = z.object({ names: z.literal('yes').optional() });

function scaleOf({ linkedCourses }: LoadedReport): string | null {
  if (linkedCourses === null) return null;
  return linkedCourses > 0
    ? `Common questions put this course on one scale with ${counted(linkedCourses, 'other course')}, so “average” means average across them.`
    : 'This course has no questions in common with another, so “average” means average in this class. Its difficulties cannot be compared with those of other courses.';
}

async function viewOf(
  session: CourseSession,
  quiz: StoredQuiz,
  report: LoadedReport,
): Promise<ReportView> {
  const inUse = new Map(
    (await loadVersions(quiz, quiz.entries)).map((item) => [item.wordingId, item]),
  );
  const actions = actionsOf({ quiz, report, inUse, mayRegrade: seesGrades(session.role) });
  const tagPath =
    !quiz.isPretest &&
    report.items.some(({ item, objective }) => inUse.has(item) && objective === undefined) &&
    `/objectives/tag?usedIn=${quiz.id}`;
  return quizView(report, { idPrefix: '', scale: scaleOf(report), tagPath, ...actions });
}

/** Until a copy has answers of its own, how its questions did before. */
async function inherited(quiz: StoredQuiz): Promise<(ItemRowView & { place: number })[]> {
  const items = await loadVersions(quiz, quiz.entries);
  const sittings = await largestSittings(quiz.institutionId, items);
  return items.flatMap(({ wordingId }, at) => {
    const row = sittings.get(wordingId);
    return row ? { ...itemRow(row), place: at + 1 } : [];
  });
}

export const quizReportRoutes = [
  get('/quizzes/:quizId/report', staff, async ({ session, params, raw }) => {
    const quiz = await loadQuiz(session, params.quizId);
    // The status comes first: read after the report, it could say "done" beside the one before.
    const status = await calibrationStatus(session);
    const calibrating = status.state === 'queued' || status.state === 'running';
    // The page's script asks every second and reads only the progress, so it is drawn no charts.
    const isPoll = calibrating && raw.get('sec-fetch-dest') === 'empty';
    const report = isPoll ? null : await loadReport(quiz);
    const since = report?.readAt ?? new Date(0);
    const newAnswers = await isAnySubmittedSince(ofQuiz(quiz), since);
    const regraded = quiz.regrades.some(({ at, undoneAt }) => (undoneAt ?? at) > since);
    const data = {
      title: `Report: ${quiz.title}`,
      tab: 'report',
      styles: ['report'],
      scripts: ['refresh'],
      quiz,
      status,
      calibrating,
      newAnswers,
      regraded,
      readAt: report?.readAt,
      change: report?.change,
      inherited: !report && !isPoll && quiz.copiedFrom && (await inherited(quiz)),
      report: report && (await viewOf(session, quiz, report)),
    };
    return { view: 'reports/quiz', data };
  }),

  post('/quizzes/:quizId/report/recalibrate', costly(staff), async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    await requestCalibration(quiz);
    return { redirect: `/quizzes/${quiz.id}/report` };
  }),

  get('/quizzes/:quizId/report.csv', costly(staff), async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const report = await loadReport(quiz);
    if (report === null) throw new Problem('not-found', 'This quiz has no report yet.');
    return { download: fileNameOf(quiz.title, 'report.csv'), content: toCsv(reportTable(report)) };
  }),

  get('/quizzes/:quizId/matrix.csv', costly(graders), async ({ session, params, query }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const lines = await quizMatrix(session, quiz, parseForm(matrixQuery, query).names === 'yes');
    return {
      download: fileNameOf(quiz.title, 'matrix.csv'),
      content: Readable.from(eachInTurns(lines)),
    };
  }),
];
