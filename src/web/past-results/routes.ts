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
import { MOST_UPLOAD_MEGABYTES } from '../../workflows/past-results/carried.js';
import type { ReadingSummary } from '../../workflows/past-results/read-file.js';
import type { Upload } from '../../workflows/past-results/read-upload.js';
import { staff } from '../access.js';
import { fileNameOf } from '../file-name.js';
import { costly } from '../limits.js';
import { comparisonView, type ComparisonView } from '../reports/comparison-view.js';
import { overviewOf, scalesNote, type QuizOverview } from './file.js';
import { correctionIn, rolesView, type RolesView } from './roles.js';
import { quizView, type ReportView } from '../reports/quiz-view.js';
import { get, orShowAgain, parseForm, post, type Reply, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import { receiveFiles } from '../upload.js';

const UPLOAD = { files: 2, megabytes: MOST_UPLOAD_MEGABYTES };

const titleForm = z.object({
  title: z
    .string('Give the results a title.')
    .trim()
    .min(1, 'Give the results a title.')
    .max(LONGEST_TITLE, `A title has at most ${LONGEST_TITLE} characters.`),
});
const quizQuery = z.object({ quiz: z.coerce.number().int().min(1).default(1) });

/** How a sheet was read, on the page that answers its upload. */
interface Reading {
  roles?: RolesView | null;
  typedTitle?: string;
  readAgain?: boolean;
  error?: string;
}

async function listPage(session: CourseSession, reading: Reading = {}): Promise<View> {
  const results = (await pastResultsIn(session)).map((result) => ({
    ...result,
    reliability: reliabilityText(result.reliability),
  }));
  const data = {
    title: 'Past results',
    tab: 'results',
    styles: ['roles'],
    scripts: ['upload'],
    results,
    limits: UPLOAD,
  };
  return { view: 'past-results/list', data: { ...data, ...reading } };
}

function reportIn(result: PastResult, query: unknown): FileReport & { shown: FileQuiz } {
  const report = JSON.parse(result.reportJson ?? '{"quizzes":[]}') as FileReport;
  const shown = report.quizzes[parseForm(quizQuery, query).quiz - 1];
  if (shown) return { ...report, shown };
  throw new Problem('not-found', 'These results have no such report.');
}

interface AnalysisView {
  number: number;
  heading: string | false;
  quizzes: (QuizOverview & { href: string })[] | false;
  comparison: ComparisonView | null;
  report: ReportView;
}

async function analysisView(result: PastResult, query: unknown): Promise<AnalysisView> {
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

async function resultPage(
  result: PastResult,
  query: unknown,
  reading: Reading = {},
): Promise<View> {
  const understood = JSON.parse(result.understoodJson) as ReadingSummary;
  const data = {
    title: result.title,
    tab: 'results',
    styles: ['report', 'roles'],
    scripts: ['refresh'],
    result,
    longestTitle: LONGEST_TITLE,
    understood: { ...understood, leftOut: understood.leftOut.map(describeLeftOut) },
    setAside: sum(understood.leftOut.map(({ what, count }) => (what === 'question' ? count : 0))),
    analysis: result.state === 'done' && (await analysisView(result, query)),
  };
  return { view: 'past-results/result', data: { ...data, ...reading } };
}

/** A sheet's page comes straight back, since it shows what is never stored. */
async function readingPage(
  session: CourseSession,
  upload: Upload,
  replaced?: string,
  more: Reading = {},
): Promise<Reply> {
  const uploaded = await uploadResults(session, upload, replaced);
  const roles = uploaded.correctable && rolesView(uploaded.correctable, upload);
  if ('refusal' in uploaded)
    return { ...(await listPage(session, { roles, error: uploaded.refusal })), status: 422 };
  if (!roles) return { redirect: `/results/${uploaded.id}` };
  const page = await resultPage(await loadPastResult(session, uploaded.id), {}, { roles, ...more });
  return { ...page, status: more.error ? 422 : 200 };
}

/** These are safe to send twice by themselves, and their replies must not be kept. */
export const readingRoutes = [
  post('/results', costly(staff), ({ session, raw, body }) =>
    orShowAgain(
      async () => {
        const sent = correctionIn(body);
        if (sent)
          return readingPage(session, sent.upload, sent.replaced, {
            typedTitle: sent.title,
            readAgain: true,
          });
        const files = await receiveFiles(raw, UPLOAD);
        const [responses, key] = files.map(({ path, bytes }) => ({ name: path, bytes }));
        const superscore = (raw.body as { attempts?: unknown }).attempts === 'best';
        return readingPage(session, { responses: responses!, key, superscore });
      },
      () => listPage(session),
    ),
  ),

  post('/results/:resultsId/analyse', costly(staff), async ({ session, params, body }) => {
    const result = await loadPastResult(session, params.resultsId);
    const sent = correctionIn(body);
    const error = titleForm.safeParse(body).error?.issues[0]?.message;
    // What is analysed is always what the page has shown.
    if (sent && (sent.changed || error)) {
      const more = { typedTitle: sent.title, readAgain: sent.changed, ...(error && { error }) };
      return readingPage(session, sent.upload, result.id, more);
    }
    return orShowAgain(
      async () => {
        await confirmResults(result, parseForm(titleForm, body).title);
        return { redirect: `/results/${result.id}` };
      },
      () => resultPage(result, {}),
    );
  }),
];

export const pastResultRoutes = [
  get('/results', staff, ({ session }) => listPage(session)),

  ...readingRoutes,

  get('/results/:resultsId', staff, async ({ session, params, query }) =>
    resultPage(await loadPastResult(session, params.resultsId), query),
  ),

  get('/results/:resultsId/report.csv', costly(staff), async ({ session, params, query }) => {
    const result = await loadPastResult(session, params.resultsId);
    const content = toCsv(reportTable(reportIn(result, query).shown));
    return { download: fileNameOf(result.title, 'report.csv'), content };
  }),

  post('/results/:resultsId/delete', staff, async ({ session, params }) => {
    await deleteResults(await loadPastResult(session, params.resultsId));
    return { redirect: '/results', notice: 'The results are deleted.' };
  }),
];
