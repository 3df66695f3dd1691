import type { Attempt, ShownItem } from './attempt.js';
import type { CountedAttempt, Quiz, Regrade, RegradeRule } from './quiz.js';

type Scorable = Pick<Attempt, 'shown' | 'choices' | 'submittedAt' | 'firstSubmittedAt'>;

export function regradeInForce(wordingId: string, regrades: Regrade[]): Regrade | undefined {
  return regrades.findLast(
    (regrade) => regrade.wordingId === wordingId && regrade.undoneAt === null,
  );
}

/** How a question is marked now: by its latest standing regrade, else by its own key. */
export function ruleFor(
  { wordingId, keyId }: Pick<ShownItem, 'wordingId' | 'keyId'>,
  regrades: Regrade[],
): RegradeRule {
  return regradeInForce(wordingId, regrades)?.rule ?? { kind: 'accept', optionIds: [keyId] };
}

/** The standing regrades that accept several options, which a single key cannot carry forward. */
export function acceptingSeveral(regrades: Regrade[]): Regrade[] {
  return regrades.filter(
    (regrade) =>
      regrade === regradeInForce(regrade.wordingId, regrades) &&
      regrade.rule.kind === 'accept' &&
      regrade.rule.optionIds.length > 1,
  );
}

/** The one key to carry forward: the item's own, unless a regrade no longer accepts it. */
export function correctedKeyId(
  item: Pick<ShownItem, 'wordingId' | 'keyId'>,
  regrades: Regrade[],
): string {
  const rule = ruleFor(item, regrades);
  if (rule.kind !== 'accept' || rule.optionIds.includes(item.keyId)) return item.keyId;
  return rule.optionIds[0] ?? item.keyId;
}

/** Whether a choice earns the point; null for a dropped question. No choice is a wrong one. */
export function earnsPoint(rule: RegradeRule, optionId: string | undefined): boolean | null {
  if (rule.kind === 'drop') return null;
  return rule.kind === 'credit' || (optionId !== undefined && rule.optionIds.includes(optionId));
}

function shareEarned({ shown, choices }: Scorable, regrades: Regrade[]): number {
  const marks = shown
    .map((item) => earnsPoint(ruleFor(item, regrades), choices[item.itemId]?.optionId))
    .filter((mark) => mark !== null);
  // A student whose every question was dropped got nothing wrong.
  return marks.length === 0 ? 1 : marks.filter(Boolean).length / marks.length;
}

/**
 * An attempt's score from 0 to 1. Where a "never lower" regrade would have taken marks from
 * a submitted attempt, the score it had then is a floor until that regrade is undone.
 */
export function scoreAttempt(attempt: Scorable, regrades: Regrade[]): number {
  const standing = regrades.filter((regrade) => regrade.undoneAt === null);
  let earned = shareEarned(attempt, []);
  let floor = 0;
  const scoredAt = attempt.firstSubmittedAt ?? attempt.submittedAt;
  standing.forEach(({ neverLower, at }, index) => {
    const next = shareEarned(attempt, standing.slice(0, index + 1));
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
