import type { Quiz, Release } from './quiz.js';
import { latest } from './limits.js';

type Releasing = Pick<Quiz, 'settings' | 'allowances' | 'isPretest'>;

/**
 * When the last extension ends; null if the quiz never closes. An LMS's lock date does not
 * count, because Itemwise cannot see the extensions given there.
 */
export function closesForAllAt({ settings, allowances }: Releasing): Date | null {
  const extensions = allowances.map((allowance) => allowance.closesAt);
  return settings.closesAt && latest(settings.closesAt, ...extensions);
}

function hasClosed(quiz: Releasing, now: Date): boolean {
  const closesAt = closesForAllAt(quiz);
  return closesAt !== null && closesAt <= now;
}

export function isScoreReleased(quiz: Releasing, now: Date): boolean {
  const { score } = quiz.settings.release;
  return score === 'on-submit' || (score === 'after-close' && hasClosed(quiz, now));
}

export interface Released {
  score: boolean;
  key: boolean;
  explanations: boolean;
}

export interface ReleaseFacts {
  now: Date;
  /** This student has used every attempt on every link of the quiz. */
  studentIsDone: boolean;
  /** Somebody is still in an attempt, as after it was reopened. */
  anyoneStillTaking: boolean;
}

/** What a student who has submitted may see. Each part gives away the one before, so waits for it. */
export function releasedParts(quiz: Releasing, facts: ReleaseFacts): Released {
  const over = hasClosed(quiz, facts.now) && !facts.anyoneStillTaking;
  const due = (when: Release): boolean =>
    when !== 'withheld' && (over || (when === 'on-submit' && facts.studentIsDone));
  const score = isScoreReleased(quiz, facts.now);
  const key = score && !quiz.isPretest && due(quiz.settings.release.key);
  return { score, key, explanations: key && due(quiz.settings.release.explanations) };
}
