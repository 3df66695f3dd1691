// What a quiz's counted answers earned, in a form small enough to read a whole term's at once.
import { answeredCount, type Attempt, type ShownItem } from './attempt.js';
import { groupBy } from './grouping.js';
import type { Quiz, Regrade } from './quiz.js';
import { creditOf, ruleFor, scoreAttempt } from './scoring.js';

export type Submitted = Pick<
  Attempt,
  'personId' | 'linkId' | 'number' | 'shown' | 'answers' | 'marks' | 'firstSubmittedAt'
> & { submittedAt: Date };

type Scoring = Pick<Quiz, 'settings' | 'regrades'>;

/** Of one student's attempts, those that the quiz counts. One left empty is an absence. */
export function countedAttempts<One extends Submitted>(attempts: One[], quiz: Scoring): One[] {
  const sat = attempts
    .filter((attempt) => answeredCount(attempt) > 0 || attempt.marks.length > 0)
    .sort((one, other) => one.number - other.number);
  const score = (attempt: One): number => scoreAttempt(attempt, quiz.regrades);
  return [...groupBy(sat, ({ linkId }) => linkId).values()].flatMap((own) =>
    ({
      first: () => own.slice(0, 1),
      latest: () => own.slice(-1),
      average: () => own,
      highest: () => [own.reduce((best, one) => (score(one) >= score(best) ? one : best))],
    })[quiz.settings.countedAttempt](),
  );
}

/** Null for an answer that says nothing of the student: unmarked, dropped or credited to all. */
export function earnedCredit(
  attempt: Submitted,
  item: ShownItem,
  regrades: Regrade[],
): number | null {
  if (item.points === 0 || ruleFor(item, regrades).kind !== 'rekey') return null;
  const credit = creditOf(attempt, item, regrades);
  return typeof credit === 'number' ? credit : null;
}

export interface Credits {
  personIds: string[];
  /** Beside `personIds`, in milliseconds. */
  submittedAt: Float64Array;
  itemIds: string[];
  /** Four numbers an answer: the places of its student and its item, its points and its credit. */
  answers: Float32Array;
}

/** Collects a quiz's credits, a student at a time. */
export class CreditsBuilder {
  private readonly times = new Map<string, number>();
  private readonly items = new Map<string, number>();
  private readonly answers: number[] = [];

  constructor(private readonly quiz: Scoring) {}

  /** Where several attempts count, a question is one answer, with their mean credit. */
  addStudent(attempts: Submitted[]): void {
    const counted = countedAttempts(attempts, this.quiz);
    if (counted[0] === undefined) return;
    const sums = new Map<string, { points: number; earned: number }>();
    for (const attempt of counted) {
      for (const item of attempt.shown) {
        const credit = earnedCredit(attempt, item, this.quiz.regrades);
        if (credit === null) continue;
        const { points = 0, earned = 0 } = sums.get(item.itemId) ?? {};
        sums.set(item.itemId, {
          points: points + item.points,
          earned: earned + credit * item.points,
        });
      }
    }
    for (const [itemId, { points, earned }] of sums) {
      const item = this.placeOf(itemId);
      this.answers.push(this.times.size, item, points / counted.length, earned / points);
    }
    const { personId, firstSubmittedAt, submittedAt } = counted[0];
    this.times.set(personId, (firstSubmittedAt ?? submittedAt).getTime());
  }

  /** Takes over what was worked out before, but for some students. */
  keep(credits: Credits, exceptIds: Set<string>): void {
    const places = credits.personIds.map((personId, at) =>
      exceptIds.has(personId) ? -1 : this.times.set(personId, credits.submittedAt[at]!).size - 1,
    );
    const items = credits.itemIds.map((itemId) => this.placeOf(itemId));
    eachAnswer(credits, (student, item, points, credit) => {
      if (places[student]! >= 0) this.answers.push(places[student]!, items[item]!, points, credit);
    });
  }

  private placeOf(itemId: string): number {
    return this.items.get(itemId) ?? this.items.set(itemId, this.items.size).size - 1;
  }

  finish(): Credits {
    return {
      personIds: [...this.times.keys()],
      submittedAt: Float64Array.from(this.times.values()),
      itemIds: [...this.items.keys()],
      answers: new Float32Array(this.answers),
    };
  }
}

export function eachAnswer(
  { answers }: Credits,
  visit: (student: number, item: number, points: number, credit: number) => void,
): void {
  for (let at = 0; at < answers.length; at += 4)
    visit(answers[at]!, answers[at + 1]!, answers[at + 2]!, answers[at + 3]!);
}
