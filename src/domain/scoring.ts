import type { Attempt, HandMark, ShownItem } from './attempt.js';
import { kindOf } from './kinds/index.js';
import type { CountedAttempt, Quiz, Regrade, RegradeRule } from './quiz.js';

type Answered = Pick<Attempt, 'answers' | 'marks'>;
type Scorable = Answered & Pick<Attempt, 'shown' | 'submittedAt' | 'firstSubmittedAt'>;
type Worded = Pick<ShownItem, 'wordingId' | 'key'>;

export function regradeInForce(wordingId: string, regrades: Regrade[]): Regrade | undefined {
  return regrades.findLast(
    (regrade) => regrade.undoneAt === null && regrade.wordingIds.includes(wordingId),
  );
}

/** How a question is marked now: by its latest regrade that stands, else by its own key. */
export function ruleFor({ wordingId, key }: Worded, regrades: Regrade[]): RegradeRule {
  return regradeInForce(wordingId, regrades)?.rule ?? { kind: 'rekey', key };
}

/** With the key that a regrade gave it, so that reuse does not bring a mistake back. */
export function corrected<Item extends Worded>(item: Item, regrades: Regrade[]): Item {
  const rule = ruleFor(item, regrades);
  return rule.kind === 'rekey' ? { ...item, key: rule.key } : item;
}

/** The latest mark that a person gave, unless the student has changed the answer since. */
export function markInForce({ answers, marks }: Answered, itemId: string): HandMark | undefined {
  const mark = marks.findLast((one) => one.itemId === itemId);
  return mark?.answeredAt === (answers[itemId]?.answeredAt ?? null) ? mark : undefined;
}

/** The share of a question's points that an answer earns. `unmarked` waits for a person. */
export type Credit = number | 'dropped' | 'unmarked';

/** A person's mark outweighs any key, but not crediting or dropping the question for everyone. */
export function creditOf(attempt: Answered, item: ShownItem, regrades: Regrade[]): Credit {
  const rule = ruleFor(item, regrades);
  if (rule.kind !== 'rekey') return rule.kind === 'drop' ? 'dropped' : 1;
  const byHand = markInForce(attempt, item.itemId)?.credit ?? null;
  if (byHand !== null) return byHand;
  const response = attempt.answers[item.itemId]?.response ?? null;
  return response === null ? 0 : (kindOf(item).credit(rule.key, response, item) ?? 'unmarked');
}

export function awaitsMarking(attempt: Scorable, regrades: Regrade[]): boolean {
  return attempt.shown.some((item) => creditOf(attempt, item, regrades) === 'unmarked');
}

function shareEarned(attempt: Scorable, regrades: Regrade[]): number {
  let [earned, possible] = [0, 0];
  for (const item of attempt.shown) {
    const credit = creditOf(attempt, item, regrades);
    if (credit !== 'dropped') possible += item.points;
    if (typeof credit === 'number') earned += credit * item.points;
  }
  // A student whose every question was dropped got nothing wrong.
  return possible === 0 ? 1 : earned / possible;
}

/**
 * An attempt's score from 0 to 1. Where a "never lower" regrade would have taken marks from
 * a submitted attempt, the score it had then is a floor until that regrade is undone.
 */
export function scoreAttempt(attempt: Scorable, regrades: Regrade[]): number {
  const inForce = regrades.filter((regrade) => regrade.undoneAt === null);
  let earned = shareEarned(attempt, []);
  let floor = 0;
  const scoredAt = attempt.firstSubmittedAt ?? attempt.submittedAt;
  inForce.forEach(({ neverLower, at }, index) => {
    const next = shareEarned(attempt, inForce.slice(0, index + 1));
    const hadScore = scoredAt !== null && scoredAt <= at;
    if (neverLower && hadScore && next < earned) floor = Math.max(floor, earned);
    earned = next;
  });
  return Math.max(earned, floor);
}

const COMBINE: Record<CountedAttempt, (scores: number[]) => number | undefined> = {
  highest: (scores) => Math.max(...scores),
  latest: (scores) => scores.at(-1),
  first: (scores) => scores[0],
  average: (scores) => scores.reduce((sum, score) => sum + score) / scores.length,
};

/** Whether a student's grade is not yet known, because an attempt that counts awaits marking. */
export function gradeAwaitsMarking(
  attempts: Scorable[],
  { settings, regrades }: Pick<Quiz, 'settings' | 'regrades'>,
): boolean {
  const all = attempts.filter((attempt) => attempt.submittedAt !== null);
  const counting = { highest: all, average: all, first: all.slice(0, 1), latest: all.slice(-1) };
  return counting[settings.countedAttempt].some((attempt) => awaitsMarking(attempt, regrades));
}

/** One student's grade from 0 to 1 on one link, from their attempts in order; null before any. */
export function gradeOf(
  attempts: Scorable[],
  { settings, regrades }: Pick<Quiz, 'settings' | 'regrades'>,
): number | null {
  const scores = attempts
    .filter((attempt) => attempt.submittedAt !== null)
    .map((attempt) => scoreAttempt(attempt, regrades));
  return scores.length === 0 ? null : (COMBINE[settings.countedAttempt](scores) ?? null);
}
