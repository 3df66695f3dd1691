import { mapInTurns } from '../../domain/turns.js';
import { counted } from '../../domain/wording.js';
import type { PredictiveCheck } from '../../psychometrics/predictive.js';
import { adviceFor, hasObjectives, masteryByTopic, type Advice } from '../../reports/advice.js';
import type { Chart } from '../../reports/charts/draw.js';
import { FEWEST_FOR_FINDINGS } from '../../reports/findings.js';
import { FLAGS } from '../../reports/flags.js';
import { NOT_CONVERGED, type QuizReport, type ReportedItem } from '../../reports/report.js';
import { isVague, USES, verdictOn, type Verdict } from '../../reports/verdict.js';
import { spoilsScores } from '../../reports/warnings.js';
import { decimal, decimalOrDash, percent } from '../../reports/wording.js';
import { itemView, type ItemView } from './item-view.js';

/** The rest of a list is a click away. */
const LINES_SHOWN = 5;
/** From this many students, most faulty questions show. */
const SEARCHING_CLASS = 50;
const MOST_ITEM_CHARTS = 200;

/** What a line of advice offers: a button, or word that it has been seen to. */
export type Action = { label: string; path: string } | { done: string } | null;

export interface ReportContext {
  /** Put before each element's id, where a page holds several reports. */
  idPrefix: string;
  /** Whether and with what this quiz shares its scale. */
  scale: string | null;
  actionFor?: (advice: Advice) => Action;
  /** The page that shows an item beside its source. */
  pathOf?: (item: ReportedItem) => string | null;
  /** The page that gives objectives to those of its questions that have none. */
  tagPath?: string | false;
}

type AdviceLine = Advice & { tone: string; anchor: string | false; action?: Action };

interface TopicLine {
  topic: string;
  p: number;
  questions: { mark: string; anchor: string }[] | false;
  source?: ReportedItem['source'];
  path?: string | null;
}

export interface ReportView extends Pick<ReportContext, 'idPrefix' | 'tagPath'> {
  statistics: QuizReport['statistics'];
  verdict: Verdict;
  meter:
    | (QuizReport['statistics']['reliability'] & {
        text: string | false;
        zones: typeof USES;
        hidden?: boolean;
      })
    | null;
  leftOut: string[];
  advice: AdviceLine[];
  moreAdvice: AdviceLine[];
  tooFew: number | false;
  small: boolean;
  withheld: string | false;
  scores: Chart;
  information: Chart | null;
  scale: Chart | null;
  byObjective: boolean;
  mastery: TopicLine[];
  moreMastery: TopicLine[];
  items: (ItemView & { anchor: string; chart: Chart | false | null })[];
  methods: { name: string; text: string }[];
}

/** The inputs of the `report` partial. */
export async function quizView(report: QuizReport, around: ReportContext): Promise<ReportView> {
  // Plot and its DOM take long to load, and most commands never draw.
  const charts = await import('../../reports/charts/quiz-charts.js');
  const { statistics, items } = report;
  const { reliability, model, students } = statistics;
  const anchorOf = (item: ReportedItem): string =>
    `${around.idPrefix}item-${items.indexOf(item) + 1}`;
  const advice = adviceFor(report).map((line) => ({
    ...line,
    tone: 'item' in line ? FLAGS[line.kind].tone : 'warn',
    anchor: 'item' in line && anchorOf(line.item),
    action: around.actionFor?.(line),
  }));
  const byObjective = hasObjectives(items);
  const mastery = masteryByTopic(items).map(({ topic, p, items: own }) => {
    // Where to teach again is where its weakest question comes from.
    const [weakest] = own.filter(({ source }) => source).sort((one, other) => one.p - other.p);
    return {
      topic,
      p,
      questions: byObjective && own.map((item) => ({ mark: item.mark, anchor: anchorOf(item) })),
      source: weakest?.source,
      path: weakest && around.pathOf?.(weakest),
    };
  });
  const [scores, information, scale] = await mapInTurns(
    [
      () => charts.scoreChart(statistics),
      () => model && charts.informationChart(model),
      () => model && charts.scaleChart(model, items),
    ],
    (draw) => draw(),
  );
  const topicsShown = byObjective ? mastery.length : LINES_SHOWN;
  return {
    idPrefix: around.idPrefix,
    statistics,
    verdict: verdictOn(report),
    meter: reliability && {
      ...reliability,
      text: !isVague(reliability) && decimal(reliability.value),
      zones: USES,
      // Its zones would call the scores fit for a grade.
      hidden: statistics.warnings?.some(spoilsScores),
    },
    leftOut: leftOutOf(report),
    advice: advice.slice(0, LINES_SHOWN),
    moreAdvice: advice.slice(LINES_SHOWN),
    tooFew: students < FEWEST_FOR_FINDINGS && FEWEST_FOR_FINDINGS,
    small: students < SEARCHING_CLASS,
    withheld: !model && NOT_CONVERGED,
    scores: scores!,
    information: information ?? null,
    scale: scale ?? null,
    byObjective,
    tagPath: around.tagPath,
    mastery: mastery.slice(0, topicsShown),
    moreMastery: mastery.slice(topicsShown),
    items: await mapInTurns(items, (item) => ({
      ...itemView(item),
      anchor: anchorOf(item),
      chart: items.length <= MOST_ITEM_CHARTS && charts.itemChart(item),
    })),
    methods: methodsOf(report, around.scale),
  };
}

/** Why the report's counts differ from those under Grades. */
function leftOutOf({ statistics: { leftOut }, superscored }: QuizReport): string[] {
  const { blankStudents = 0, unmarkedQuestions = 0, awaitingMarks = 0 } = leftOut ?? {};
  const { retakers = 0, keptMarks = false } = leftOut ?? {};
  return [
    awaitingMarks > 0 &&
      `These figures leave out ${counted(awaitingMarks, 'answer')} that had not been marked. Recalibrate once marking is done.`,
    blankStudents > 0 &&
      `Unlike Grades, this report leaves out ${counted(blankStudents, 'student')} who submitted no answers, since a blank paper says nothing of the questions.`,
    unmarkedQuestions > 0 &&
      `Scores here leave out ${counted(unmarkedQuestions, 'question')} credited to everyone, dropped or worth no marks, so they may differ from Grades.`,
    retakers > 0 &&
      `${counted(retakers, 'student')} had more than one attempt. This report counts ${superscored ? 'the best answer to each question' : 'the first'}, so its scores may differ from Grades.`,
    keptMarks &&
      'A regrade was set never to lower a score. This report marks everyone by the new key, so its scores may be lower than in Grades.',
  ].filter((sentence) => typeof sentence === 'string');
}

function methodsOf(
  { statistics, superscored }: QuizReport,
  scale: string | null,
): { name: string; text: string }[] {
  const { students, fixedForm, kr20, sem, model, diagnostics } = statistics;
  const speeded = statistics.warnings?.some(({ kind }) => kind === 'speeded');
  const checked = (name: string, { observed, low, high, passed }: PredictiveCheck): string =>
    `${name}: ${percent(observed)}, ${passed ? 'inside' : 'outside'} the ${percent(low)} to ${percent(high)} that the model predicts.`;
  const methods = {
    Students: `${students.toLocaleString('en')}. ${superscored ? 'Each question’s best attempt counts.' : 'Only first attempts count.'} A blank is wrong; a question not shown is left out.${speeded ? ' So is one not reached, except in the scores.' : ''}`,
    Reliability: `The share of the differences between scores that is not luck, with Feldt’s 95% interval. It comes from these answers alone${fixedForm ? '' : ', and counts the luck of getting different questions'}. KR-20: ${decimalOrDash(kr20)}. Standard error of measurement: ${sem === null ? '–' : percent(sem)} of full marks.`,
    'Peak reliability':
      model &&
      `${decimal(model.peak.reliability)}, at ability ${decimal(model.peak.theta)}, where information is ${decimal(model.peak.information)}. It is the best case, and in a small class mostly restates what other questions are like, so do not judge the quiz by it.`,
    Model:
      'Hierarchical Bayesian two-parameter logistic IRT, generalised to part credit where answers earned it. Figures are posterior medians with 95% intervals. With few students, discrimination stays near that of a typical question.',
    Convergence: `${diagnostics.converged ? 'Reached' : 'Not reached'}: R-hat at most ${decimal(diagnostics.maxRhat, 3)}, effective sample size at least ${Math.round(diagnostics.minBulkEss)} (bulk) and ${Math.round(diagnostics.minTailEss)} (tail).`,
    'Predictive checks':
      model &&
      `${checked('Mean score', model.checks.meanScore)} ${checked('Standard deviation', model.checks.scoreSpread)}`,
    'Top and low scorers':
      'The highest and lowest 27% on this quiz. Students who tie at the edge share the places.',
    Scale: scale,
  };
  return Object.entries(methods).flatMap(([name, text]) => (text ? { name, text } : []));
}
