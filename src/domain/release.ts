import { RELEASES, type Quiz, type Release } from './quiz.js';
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

/** What another quiz keeps back of a question: all of it, or its key and explanation. */
export type Hold = 'question' | 'key';

export interface Released {
  score: boolean;
  /** Their words and options, with the student's own answers. */
  questions: boolean;
  key: boolean;
  explanations: boolean;
  /** By item id. */
  held?: ReadonlyMap<string, Hold>;
}

export interface ReleaseFacts {
  now: Date;
  /** This student has used every attempt on every link of the quiz. */
  studentIsDone: boolean;
  /** Somebody is still in an attempt, as after it was reopened. */
  anyoneStillTaking: boolean;
}

const isOver = (quiz: Releasing, facts: ReleaseFacts): boolean =>
  hasClosed(quiz, facts.now) && !facts.anyoneStillTaking;

export const stillToSit = (quiz: Releasing, facts: ReleaseFacts): boolean =>
  !facts.studentIsDone && !isOver(quiz, facts);

/**
 * What a quiz's own settings show a student who has submitted. An explanation gives away the key,
 * and the key the score, so each waits for that. A key brings its question with it.
 */
export function releasedParts(quiz: Releasing, facts: ReleaseFacts): Released {
  const { release } = quiz.settings;
  const over = isOver(quiz, facts);
  const due = (when: Release): boolean =>
    when !== 'withheld' && (over || (when === 'on-submit' && facts.studentIsDone));
  const score = isScoreReleased(quiz, facts.now);
  if (quiz.isPretest) return { score, questions: false, key: false, explanations: false };
  const key = score && due(release.key);
  const questions = key || release.questions === 'on-submit' || due(release.questions);
  return { score, questions, key, explanations: key && due(release.explanations) };
}

/** What this quiz keeps a student from seeing of its questions, and their relatives, anywhere else. */
export function holdOf(quiz: Releasing, facts: ReleaseFacts): Hold | null {
  const { questions, key } = releasedParts(quiz, facts);
  if (!questions || stillToSit(quiz, facts)) return 'question';
  return key ? null : 'key';
}

/** What may be shown of one question. */
export function partsOfQuestion({ held, ...released }: Released, itemId: string): Released {
  const hold = held?.get(itemId);
  if (hold === undefined) return released;
  const questions = released.questions && hold === 'key';
  return { ...released, questions, key: false, explanations: false };
}

/** `closing` has no time set, and `others` is past its time. */
export type Wait = 'on-submit' | 'closing' | 'closing-time' | 'others' | 'withheld' | 'never';

/** What each part waits for if it is not yet released, for telling people. */
export function waitsOf(
  { settings: { release, closesAt }, isPretest }: Releasing,
  now: Date,
): Record<'score' | 'questions' | 'key', Wait> & { closesAt: Date | null } {
  const place = (when: Release): number => RELEASES.indexOf(when);
  const waitAt = (at: number): Wait => {
    const when = RELEASES[at]!;
    if (when !== 'after-close') return when;
    if (closesAt === null) return 'closing';
    return closesAt > now ? 'closing-time' : 'others';
  };
  const key = Math.max(place(release.score), place(release.key));
  return {
    closesAt,
    score: waitAt(place(release.score)),
    questions: isPretest ? 'never' : waitAt(Math.min(key, place(release.questions))),
    key: isPretest ? 'never' : waitAt(key),
  };
}
