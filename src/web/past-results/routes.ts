import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { toCsv } from '../../formats/csv.js';
import { describeLeftOut } from '../../formats/past-results/remarks.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { reportTable } from '../../reports/table.js';
import { reliabilityText } from '../../reports/wording.js';
import { loadPastResult, pastResultsIn, type PastResult } from '../../store/past-results.js';
import {
  confirmResults,
  deleteResults,
  LONGEST_TITLE,
  uploadResults,
} from '../../workflows/past-results/uploads.js';
import type { FileQuiz, FileReport } from '../../workflows/past-results/analyse-file.js';
import type { ReadingSummary } from '../../workflows/past-results/read-file.js';
import { staff } from '../access.js';
import { fileNameOf } from '../file-name.js';
import { costly } from '../limits.js';
import { comparisonView } from '../reports/comparison-view.js';
import { overviewOf, scalesNote } from './file.js';
import { quizView } from '../reports/quiz-view.js';
import { get, orShowAgain, parseForm, post, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import { receiveFiles } from '../upload.js';

const UPLOAD = { files: 2, megabytes: 25 };

const titleForm = z.object({
  title: z
    .string('Give the results a title.')
    .trim()
    .min(1, 'Give the results a title.')
    .max(LONGEST_TITLE, `A title has at most ${LONGEST_TITLE} characters.`),
});
const quizQuery = z.object({ quiz: z.coerce.number().int().min(1).default(1) });

async function listPage(session: CourseSession): Promise<View> {
  const results = (await pastResultsIn(session)).map((result) => ({
    ...result,
    reliability: reliabilityText(result.reliability),
  }));
  const data = {
    title: 'Past results',
    tab: 'results',
    scripts: ['upload'],
    results,
    limits: UPLOAD,
  };
  return { view: 'past-results/list', data };
}

function reportIn(result: PastResult, query: unknown): FileReport & { shown: FileQuiz } {
  const report = JSON.parse(result.reportJson ?? '{"quizzes":[]}') as FileReport;
  const shown = report.quizzes[parseForm(quizQuery, query).quiz - 1];
  if (shown) return { ...report, shown };
  throw new Problem('not-found', 'These results have no such report.');
}

async function analysisView(result: PastResult, query: unknown): Promise<object> {
  const { quizzes, scales, comparison, shown } = reportIn(result, query);
  const several = quizzes.length > 1;
  return {
    number: quizzes.indexOf(shown) + 1,
    heading: several && shown.title,
    quizzes:
      several && quizzes.map((quiz, at) => ({ ...overviewOf(quiz), href: `?quiz=${at + 1}` })),
    comparison: await comparisonView(comparison),
    report: await quizView(shown, {
      idPrefix: '',
      scale: `These results are analysed by themselves, so “average” means average in this file. ${scalesNote(scales)}`,
    }),
  };
}

async function resultPage(result: PastResult, query: unknown): Promise<View> {
  const understood = JSON.parse(result.understoodJson) as ReadingSummary;
  const data = {
    title: result.title,
    tab: 'results',
    styles: ['report'],
    scripts: ['refresh'],
    result,
    longestTitle: LONGEST_TITLE,
    understood: { ...understood, leftOut: understood.leftOut.map(describeLeftOut) },
    setAside: sum(understood.leftOut.map(({ what, count }) => (what === 'question' ? count : 0))),
    analysis: result.state === 'done' && (await analysisView(result, query)),
  };
  return { view: 'past-results/result', data };
}

export const pastResultRoutes = [
  get('/results', staff, ({ session }) => listPage(session)),

  post('/results', costly(staff), ({ session, raw }) =>
    orShowAgain(
      async () => {
        const files = await receiveFiles(raw, UPLOAD);
        const [responses, key] = files.map(({ path, bytes }) => ({ name: path, bytes }));
        const superscore = (raw.body as { attempts?: unknown }).attempts === 'best';
        const id = await uploadResults(session, { responses: responses!, key, superscore });
        return { redirect: `/results/${id}` };
      },
      () => listPage(session),
    ),
  ),

  get('/results/:resultsId', staff, async ({ session, params, query }) =>
    resultPage(await loadPastResult(session, params.resultsId), query),
  ),

  get('/results/:resultsId/report.csv', costly(staff), async ({ session, params, query }) => {
    const result = await loadPastResult(session, params.resultsId);
    const content = toCsv(reportTable(reportIn(result, query).shown));
    return { download: fileNameOf(result.title, 'report.csv'), content };
  }),

  post('/results/:resultsId/analyse', costly(staff), async ({ session, params, body }) => {
    const result = await loadPastResult(session, params.resultsId);
    return orShowAgain(
      async () => {
        await confirmResults(result, parseForm(titleForm, body).title);
        return { redirect: `/results/${result.id}` };
      },
      () => resultPage(result, {}),
    );
  }),

  post('/results/:resultsId/delete', staff, async ({ session, params }) => {
    await deleteResults(await loadPastResult(session, params.resultsId));
    return { redirect: '/results', notice: 'The results are deleted.' };
  }),
];
