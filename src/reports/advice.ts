import { groupBy } from '../domain/grouping.js';
import { counted } from '../domain/wording.js';
import { sum } from '../psychometrics/arithmetic.js';
import { lengthFactor } from '../psychometrics/reliability.js';
import type { Finding } from './findings.js';
import { explain, isFault, urgencyOf, type Explanation } from './flags.js';
import type { QuizReport, ReportedItem } from './report.js';
import { isVague } from './verdict.js';
import { REMEDIES, spoilsScores, type Warning } from './warnings.js';
import { decimal } from './wording.js';

const TARGET_RELIABILITY = 0.7;
/** Past this, lengthening is no remedy: the questions themselves must change. */
const MOST_LENGTHENING = 4;

/** One line of the to-do list. */
export type Advice = Explanation &
  (
    | { kind: Finding['kind']; finding: Finding; item: ReportedItem }
    | { kind: Warning['kind'] | 'low-reliability' | 'easy-quiz' }
  );

/** What changes grades comes first, then what improves the next sitting. */
export function adviceFor(report: QuizReport): Advice[] {
  const ofItems = report.items
    .flatMap((item) =>
      item.findings.map((finding) => ({
        kind: finding.kind,
        finding,
        item,
        ...explain(finding, item),
      })),
    )
    .filter(({ kind }) => kind !== 'too-easy')
    .sort((left, right) => urgencyOf([right.kind]) - urgencyOf([left.kind]));
  const urgent = ofItems.filter(isFault);
  const { warnings = [] } = report.statistics;
  const ofSitting = warnings.map((warning) => ({ ...warning, remedy: REMEDIES[warning.kind] }));
  const spoilers = ofSitting.filter(spoilsScores);
  return [
    ...spoilers,
    ...urgent,
    ...ofSitting.slice(spoilers.length),
    // More questions help no class that guessed or ran out of time.
    ...(spoilers.length > 0 ? [] : lengthAdvice(report, urgent.length > 0)),
    ...ofItems.slice(urgent.length),
    ...easeAdvice(report),
  ];
}

/** An easy question or two do no harm, so only many of them earn a line. */
function easeAdvice({ items }: QuizReport): Advice[] {
  const easy = items.filter(({ findings }) => findings.some(({ kind }) => kind === 'too-easy'));
  if (easy.length < 2 || easy.length < items.length / 3) return [];
  const message = `${easy.length} of the ${items.length} questions were very easy, so they say little about who knows more.`;
  const remedy = 'Keep those that everyone must know, and replace the rest with harder ones.';
  return [{ kind: 'easy-quiz', message, remedy }];
}

function lengthAdvice({ statistics }: QuizReport, hasFaults: boolean): Advice[] {
  const { reliability, length, fixedForm } = statistics;
  if (reliability === null || Number(reliability.value.toFixed(2)) >= TARGET_RELIABILITY) return [];
  // A class this small is no ground for changing the quiz.
  if (isVague(reliability)) return [];
  const factor = lengthFactor(reliability.value, TARGET_RELIABILITY);
  const first = hasFaults ? 'Fix what is listed above first, as that alone may be enough. ' : '';
  const target = `${decimal(TARGET_RELIABILITY)}, the usual aim for a graded quiz`;
  const kind = 'low-reliability';
  if (factor > MOST_LENGTHENING) {
    const message = `These questions hardly tell this class apart, so adding more like them would not bring reliability to ${target}.`;
    const remedy = `${first}Write questions that about half to three quarters of the class can answer. If the class is simply all at one level, the quiz still shows that level.`;
    return [{ kind, message, remedy }];
  }
  const more = Math.ceil(length * (factor - 1));
  const message = `About ${counted(more, 'more question')} like these would bring reliability to ${target}.`;
  const where = fixedForm
    ? 'Lengthen the quiz before its next use'
    : 'Give each student more questions';
  return [{ kind, message, remedy: `${first}${where}, or grade on the total of several quizzes.` }];
}

export interface Mastery {
  /** Its objective or concept. */
  topic: string;
  /** The share of answers that were right. */
  p: number;
  items: ReportedItem[];
}

const NO_OBJECTIVE = 'No objective';

export const hasObjectives = (items: ReportedItem[]): boolean =>
  items.some(({ objective }) => objective !== undefined);

/**
 * By objective, or by concept if no question has one. Weakest first, and the untagged last.
 * Questions whose key looks wrong say nothing of what was learned.
 */
export function masteryByTopic(items: ReportedItem[]): Mastery[] {
  const byObjective = hasObjectives(items);
  const topicOf = ({ objective = NO_OBJECTIVE, concept }: ReportedItem): string =>
    byObjective ? objective : concept;
  const telling = items.filter(
    (item) => topicOf(item) !== '' && item.findings[0]?.kind !== 'wrong-key',
  );
  const rank = ({ topic, p }: Mastery): number => (topic === NO_OBJECTIVE ? 2 : p);
  return [...groupBy(telling, (item) => topicOf(item).toLowerCase()).values()]
    .map((own) => ({
      topic: topicOf(own[0]),
      p: sum(own.map(({ n, p }) => n * p)) / sum(own.map(({ n }) => n)),
      items: own,
    }))
    .sort((left, right) => rank(left) - rank(right));
}
