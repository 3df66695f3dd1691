import { DateTime } from 'luxon';
import { SLACK, type Outcome } from '../../domain/outcomes.js';
import { counted } from '../../domain/wording.js';
import type { Fall, Period } from '../../reports/outcomes/falling.js';
import { shareRange, type Mastery } from '../../reports/outcomes/mastery.js';
import type { StudentRow } from '../../workflows/outcomes/students.js';

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

const NAMED_QUIZZES = 3;

function missedInWords({ missed }: StudentRow): string {
  const titles = missed.slice(-NAMED_QUIZZES).map(({ title }) => `“${title}”`);
  const more = missed.length - titles.length;
  const list = more > 0 ? [...titles, counted(more, 'earlier quiz', 'earlier quizzes')] : titles;
  return `Did not sit ${new Intl.ListFormat('en-GB').format(list)}.`;
}

const periodInWords = ({ share, classShare }: Period): string =>
  `${percent(share)} (class ${percent(classShare)})`;

const fallInWords = ({ before, lately }: Fall): string =>
  `${periodInWords(lately)} on their last ${lately.quizzes} quizzes, after ${periodInWords(before)}.`;

export interface Reason {
  label: 'Missing' | 'Falling' | null;
  words: string;
}

export const weakCount = ({ mastery }: StudentRow): number =>
  mastery.filter(({ level }) => level === 'weak').length;

/** Why a student is listed. An absence long past is said, without a label. */
export function reasonsOf(row: StudentRow): Reason[] {
  const reasons: Reason[] = [];
  if (row.missed.length > 0)
    reasons.push({ label: row.isMissing ? 'Missing' : null, words: missedInWords(row) });
  if (row.fall) reasons.push({ label: 'Falling', words: fallInWords(row.fall) });
  if (weakCount(row) > 0)
    reasons.push({ label: null, words: `Weak on ${counted(weakCount(row), 'objective')}.` });
  return reasons;
}

export interface MasteryCell {
  level: Mastery['level'];
  answers: number;
  /** Null with too few answers. */
  share: string | null;
  isWeak: boolean;
}

export function masteryCell(mastery: Mastery, standard: number): MasteryCell {
  const { level, answers } = mastery;
  if (mastery.level === 'too-few') return { level, answers, share: null, isWeak: false };
  // 69.6% must not read as a standard of 70% met.
  const share = mastery.met ? mastery.share : Math.min(mastery.share, standard - 0.01);
  return { level, answers, share: percent(share), isWeak: level === 'weak' };
}

export function termInWords({ from, to }: Pick<Outcome, 'from' | 'to'>): string {
  const month = (text: string): string =>
    DateTime.fromISO(text).toFormat('MMM yyyy', { locale: 'en' });
  return from === to ? month(from) : `${month(from)} to ${month(to)}`;
}

export interface ShareMet {
  /** Null where one of the groups is too small to give. */
  share: number | null;
  low: number;
  high: number;
  count: string;
}

/** Of one class, or of several together. Null if no student has enough answers. */
export function shareMet(outcomes: Outcome[]): ShareMet | null {
  const total = (of: (outcome: Outcome) => number): number =>
    outcomes.reduce((sum, outcome) => sum + of(outcome), 0);
  const [met, students] = [total((one) => one.met), total((one) => one.students)];
  if (students === 0) return null;
  const slack = SLACK * Math.sqrt(total(({ unjudged }) => Number(unjudged === null)));
  const { low } = shareRange(Math.max(0, met - slack), students);
  const { high } = shareRange(Math.min(students, met + slack), students);
  const [part, whole] = [met, students].map((count) => count.toLocaleString('en'));
  const few = outcomes.length === 1 && outcomes[0]!.few;
  if (few) {
    const count = `${few === 'met' ? 'Fewer' : 'All but fewer'} than 5 of about ${whole}`;
    return { share: null, low, high, count };
  }
  const count = `${slack > 0 ? 'About ' : ''}${part} of ${whole}`;
  return { share: met / students, low, high, count };
}
