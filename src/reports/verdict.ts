import { counted } from '../domain/wording.js';
import { clamp } from '../psychometrics/arithmetic.js';
import type { Reliability } from '../psychometrics/reliability.js';
import type { QuizReport } from './report.js';
import { decimal, interval } from './wording.js';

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

/** Whether there are too few students to say what the quiz is good for. */
export function isUncertain({ low, high }: Reliability): boolean {
  return high - low > WIDEST_TELLING_INTERVAL && useOf(low) !== useOf(high);
}

export function verdictOn(statistics: QuizReport['statistics']): Verdict {
  const { reliability, sem, reason, students, length } = statistics;
  if (reliability === null || sem === null) {
    const sentence = 'These answers cannot show how reliable the scores are.';
    return { tone: 'plain', sentence, details: [reason ?? ''] };
  }
  const { value } = reliability;
  const margin = Math.max(1, Math.round(100 * sem));
  const luck = `Luck typically moves a student’s score by about ${counted(margin, 'percentage point')} either way.`;
  if (!isUncertain(reliability)) {
    const { tone, use } = useOf(value);
    const sentence = `Scores on this quiz have a reliability of ${decimal(value)} (likely ${interval(reliability)}): ${use}.`;
    return { tone, sentence, details: [luck] };
  }

  // The log of 1 - reliability has a variance of about 2k / ((k - 1)(n - 1)).
  const spread = (1.96 * (1 - clamp(value, 0.5, 0.75))) / WANTED_MARGIN;
  const needed = 1 + ((2 * length) / Math.max(1, length - 1)) * spread ** 2;
  const wanted = 10 * Math.ceil(Math.max(needed, 2 * students) / 10);
  const mayBeGood = reliability.high >= 0.7;
  return {
    tone: 'warn',
    sentence: mayBeGood
      ? `Reliability looks like ${decimal(value)}, but with only ${counted(students, 'student')} it could be anywhere from ${interval(reliability)}: too uncertain to rest much of a grade on.`
      : `Scores on this quiz have a reliability of ${decimal(value)} (likely ${interval(reliability)}): fine for practice, but at best good enough for a small part of a grade.`,
    details: mayBeGood
      ? [luck, `Answers from about ${wanted} students would settle it. A longer quiz needs fewer.`]
      : [luck],
  };
}
