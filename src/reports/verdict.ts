import { counted } from '../domain/wording.js';
import { clamp } from '../psychometrics/arithmetic.js';
import type { Reliability } from '../psychometrics/reliability.js';
import { hasFault } from './flags.js';
import type { QuizReport } from './report.js';
import { spoilsScores } from './warnings.js';
import { decimal, interval, reliabilityText } from './wording.js';

/** What a reliability is commonly held good enough for, lowest first. */
export const USES = [
  {
    from: 0,
    to: 0.5,
    tone: 'bad',
    name: 'Practice only',
    use: 'fine for practice, but too low to grade on, since differences between scores are mostly luck',
  },
  {
    from: 0.5,
    to: 0.7,
    tone: 'warn',
    name: 'Low stakes',
    use: 'good enough for a small part of a grade, but not for ranking students',
  },
  {
    from: 0.7,
    to: 0.8,
    tone: 'good',
    name: 'Quiz',
    use: 'good enough for a graded quiz, but not for a major exam',
  },
  { from: 0.8, to: 1, tone: 'good', name: 'Exam', use: 'good enough for a major part of a grade' },
] as const;

const WIDEST_TELLING_INTERVAL = 0.35;
const WANTED_MARGIN = 0.1;

export interface Verdict {
  tone: 'good' | 'warn' | 'bad' | 'plain';
  /** The reliability, its uncertainty and what it is good enough for. */
  sentence: string;
  /** What that means for one student, or what more would help. */
  details: string[];
}

const useOf = (value: number): (typeof USES)[number] =>
  USES.findLast(({ from }) => Number(value.toFixed(2)) >= from)!;

/** Whether the interval is so wide that its middle means nothing. */
export const isVague = ({ low, high }: Reliability): boolean => high - low > 0.75;

export function verdictOn({ statistics, items }: QuizReport): Verdict {
  const verdict = onSitting(statistics);
  const faults = items.filter(hasFault).length;
  if (faults === 0) return verdict;
  const warning = `${counted(faults, 'question')} may be marked wrongly, so check that before you rely on the grades.`;
  return {
    ...verdict,
    tone: verdict.tone === 'bad' ? 'bad' : 'warn',
    details: [warning, ...verdict.details],
  };
}

/** No reliability makes scores fit for a grade if they measure speed or luck. */
function onSitting(statistics: QuizReport['statistics']): Verdict {
  const { warnings = [], reliability } = statistics;
  const [first, ...others] = warnings;
  if (first === undefined) return onReliability(statistics);
  const rest = others.map(({ message }) => message);
  if (!spoilsScores(first)) {
    const { tone, sentence, details } = onReliability(statistics);
    return {
      tone: tone === 'good' ? 'warn' : tone,
      sentence,
      details: [first.message, ...details],
    };
  }
  const figure =
    first.kind === 'speeded' && reliability
      ? [
          `On the questions that students reached, reliability is ${reliabilityText(reliability)}. The grades count the others as wrong, so trust them less than that.`,
        ]
      : [];
  return {
    tone: 'bad',
    sentence: first.message,
    details: [...rest, ...figure],
  };
}

function onReliability(statistics: QuizReport['statistics']): Verdict {
  const { reliability, sem, reason, students, length } = statistics;
  if (reliability === null || sem === null) {
    const sentence = 'These answers cannot show how reliable the scores are.';
    return { tone: 'plain', sentence, details: [reason ?? ''] };
  }
  const { value, low, high } = reliability;
  const margin = counted(Math.max(1, Math.round(100 * sem)), 'percentage point');
  const luck = `Luck typically moves a student’s score by about ${margin} either way.`;
  const figure = `Scores on this quiz have a reliability of ${decimal(value)} (likely ${interval(reliability)})`;
  if (high - low <= WIDEST_TELLING_INTERVAL || useOf(low) === useOf(high)) {
    return {
      tone: useOf(value).tone,
      sentence: `${figure}: ${useOf(value).use}.`,
      details: [luck],
    };
  }
  if (useOf(high).tone !== 'good') {
    const sentence = `${figure}: fine for practice, but at best good enough for a small part of a grade.`;
    return { tone: 'warn', sentence, details: [luck] };
  }

  const few = `only ${counted(students, 'student')}`;
  const remedy = `A longer quiz would narrow the range, as would answers from about ${studentsNeeded(value, length, students)} students in all.`;
  if (isVague(reliability)) {
    const sentence = `With ${few} it is too soon to say: reliability could be anywhere from ${interval(reliability)}.`;
    return { tone: 'plain', sentence, details: [remedy] };
  }
  return {
    tone: 'warn',
    sentence: `Reliability looks like ${decimal(value)}, but with ${few} it could be anywhere from ${interval(reliability)}: too uncertain to rest much of a grade on.`,
    details: [luck, remedy],
  };
}

/** The log of 1 - reliability has a variance of about 2k / ((k - 1)(n - 1)), for k questions. */
function studentsNeeded(reliability: number, length: number, students: number): number {
  const spread = (1.96 * (1 - clamp(reliability, 0.65, 0.75))) / WANTED_MARGIN;
  const needed = 1 + ((2 * length) / Math.max(1, length - 1)) * spread ** 2;
  return 10 * Math.ceil(Math.max(needed, 2 * students) / 10);
}
