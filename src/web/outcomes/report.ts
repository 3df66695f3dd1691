import { z } from 'zod';
import { groupBy } from '../../domain/grouping.js';
import type { Outcome } from '../../domain/outcomes.js';
import { FEWEST_ANSWERS } from '../../reports/outcomes/mastery.js';
import { standardOf, storeStandard } from '../../store/outcomes.js';
import { refuseUnlessSeesEveryone } from '../../workflows/grades/students-seen.js';
import { requestOutcomes } from '../../workflows/outcomes/refresh.js';
import { outcomesReport, type OutcomesReport } from '../../workflows/outcomes/report.js';
import { graders, staff } from '../access.js';
import { wholeNumberField } from '../fields.js';
import { refuseIfStale } from '../forms/stale.js';
import { costly } from '../limits.js';
import { get, parseForm, post, type PageData } from '../route.js';
import { outcomesCsv } from './spreadsheet.js';
import { shareMet, termInWords, type ShareMet } from './words.js';

const standardForm = z.object({ standard: wholeNumberField('The standard', 1, 100) });

const formValues = (standard: number): { standard: number } => ({
  standard: Math.round(100 * standard),
});

interface Figure extends Outcome {
  term: string;
  result: ShareMet | null;
}

interface ReportPage extends PageData {
  course: string;
  term: string | undefined;
  view: OutcomesReport['view'];
  shownAt: Date;
  values: { standard: number };
  fewest: number;
  objectives: { text: string; latest: Figure | undefined; terms: Figure[] }[];
  hasTerms: boolean;
}

const figureOf = (outcome: Outcome): Figure => ({
  ...outcome,
  term: termInWords(outcome),
  result: shareMet([outcome]),
});

/** Latest first. */
const allTerms = ({ latest, others }: OutcomesReport): Outcome[] =>
  [...latest, ...others].sort((one, other) => other.from.localeCompare(one.from));

export const outcomesReportRoutes = [
  get('/outcomes', staff, async ({ session }) => {
    const report = await outcomesReport(session);
    const { results, view, latest, others } = report;
    const terms = groupBy(allTerms(report).map(figureOf), ({ objectiveId }) => objectiveId);
    const data: ReportPage = {
      ...{ title: 'Outcomes', tab: 'outcomes', styles: ['report', 'outcomes'], scripts: ['print'] },
      course: results.course.title,
      term: latest[0] && termInWords(latest[0]),
      view,
      shownAt: new Date(),
      values: formValues(results.standard),
      fewest: FEWEST_ANSWERS,
      objectives: results.objectives.map(({ id, text }) => ({
        text,
        latest: latest.map(figureOf).find(({ objectiveId }) => objectiveId === id),
        terms: terms.get(id) ?? [],
      })),
      hasTerms: others.length > 0,
    };
    return { view: 'outcomes/report', data };
  }),

  get('/outcomes/export', costly(staff), async ({ session }) => ({
    download: 'outcomes.csv',
    content: outcomesCsv(allTerms(await outcomesReport(session))),
  })),

  post('/outcomes/standard', graders, async ({ session, body }) => {
    await refuseUnlessSeesEveryone(session, 'The standard holds for');
    const stored = formValues(await standardOf(session));
    refuseIfStale(body, stored, () => `the standard (now ${stored.standard}%)`);
    const { standard } = parseForm(standardForm, body);
    await storeStandard(session, standard / 100);
    await requestOutcomes(session);
    return { redirect: '/outcomes', notice: `The standard is ${standard}% of the marks.` };
  }),
];
