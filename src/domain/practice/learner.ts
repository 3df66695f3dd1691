// One student's answers so far, and the choice of their next question.
import type { Random } from '../random.js';
import { Ability, OVERALL, slopeOf, type Curve } from './ability.js';

/** A question, as far as choosing needs it. */
export interface Candidate {
  itemId: string;
  /** From 1, or `OVERALL`. */
  objective: number;
  curve: Curve;
  /** It is dealt with other numbers each time, so having seen it gives no answer away. */
  hasFreshNumbers?: boolean;
}

export interface Choice<Item> {
  item: Item;
  /** `missed`: they got it wrong before. `seen`: they got it right, and it has come round again. */
  as: 'new' | 'missed' | 'seen';
}

const AIM = 0.7;
/** The aim leans against the latest results, which makes up for wrong ratings and a wrong start. */
const LEAN = { answers: 12, each: 0.15, most: 0.2 };

/** What counts for or against a question, beside the logarithm of its slope. */
const WORTH = {
  /** For each sd by which the student falls short on its objective. */
  weakness: 0.5,
  /** For each of the latest few questions that had its objective. */
  sameness: -0.04,
  /** For each tenth by which their chance is off the aim. Failing discourages more than ease bores. */
  tooHard: -1.4,
  tooEasy: -0.2,
  /** Times the cube of the gaps that a missed question has waited, so that none waits for long. */
  waiting: 0.22,
  repeat: -0.4,
  /** At random, so that two students who stand alike get different runs. */
  jitter: 0.03,
  /** More than all the rest can add up to. */
  outright: 100,
};
const LATELY = 6;
/** After so many misses in a row, an easy question matters more than a weak objective. */
const DISCOURAGING = 2;

const HOUR_MS = 3600_000;
/** No question returns before so many others, or so long. Each further miss doubles the number. */
const GAP = { answers: 10, ms: 12 * HOUR_MS, mostCounted: 6 };
/** Missed questions are called back for at most one question in so many. */
const RETURN_EVERY = 3;
/** One that was answered rightly is as good as new after this long. */
const REST_MS = 7 * 24 * HOUR_MS;
/** Sooner than this, a second answer shows only that they remember the key. */
const MEMORY_MS = 24 * HOUR_MS;

interface Seen {
  at: number;
  /** How many practice questions they had answered by then. */
  count: number;
  /** In a row. */
  misses: number;
}

export class Learner {
  readonly ability: Ability;
  private readonly seen = new Map<string, Seen>();
  private readonly latest: { objective: number; credit: number; wasReturn: boolean }[] = [];
  private count = 0;

  constructor(objectives: number) {
    this.ability = new Ability(objectives);
  }

  /**
   * Takes in an answer whose result the student has been shown. Answers come in order of time.
   * False for one that says nothing of their ability.
   */
  answered(item: Candidate, credit: number, at: number, where: 'quiz' | 'practice'): boolean {
    const { itemId, objective, curve, hasFreshNumbers } = item;
    const before = this.seen.get(itemId);
    const counts = !before || hasFreshNumbers === true || at - before.at >= MEMORY_MS;
    if (counts) this.ability.learn(objective, curve, credit, at);
    const misses = before?.misses ?? 0;
    if (where === 'practice') {
      this.count++;
      this.latest.push({ objective, credit, wasReturn: misses > 0 });
      if (this.latest.length > LEAN.answers) this.latest.shift();
    }
    // A quiz is itself a gap.
    const count = where === 'quiz' ? this.count - GAP.answers : this.count;
    this.seen.set(itemId, { at, count, misses: credit < 1 ? misses + 1 : 0 });
    return counts;
  }

  /** Takes in a quiz of which they know only the score, so nothing shows which answers were right. */
  scored(curves: Curve[], share: number, at: number): void {
    for (const curve of curves) this.ability.learn(OVERALL, curve, share, at);
  }

  /**
   * The question that is weakest in objective, nearest the aim, steepest and most due, taken
   * together. Those `preferred` come first, until each has just been done. Null if there are none.
   */
  next<Item extends Candidate>(
    items: readonly Item[],
    now: number,
    random: Random,
    preferred?: (item: Item) => boolean,
  ): Choice<Item> | null {
    const needs = this.needs(items);
    const shortfall = this.latest.reduce((sum, { credit }) => sum + AIM - credit, 0);
    const aim = AIM + Math.max(-LEAN.most, Math.min(LEAN.most, LEAN.each * shortfall));
    const mayReturn = !this.latest.slice(1 - RETURN_EVERY).some(({ wasReturn }) => wasReturn);
    // Rounded near the aim, so that a small miss hardly counts.
    const fits = items.map(({ objective, curve }) => {
      const off = (this.ability.chance(objective, curve) - aim) * 10;
      return (off < 0 ? WORTH.tooHard : WORTH.tooEasy) * (Math.sqrt(1 + off * off) - 1);
    });
    // A weak objective may have no easy question. Its easiest will do, or it would be passed over.
    const bestFits: number[] = [];
    items.forEach(({ objective }, at) => {
      bestFits[objective] = Math.max(bestFits[objective] ?? -Infinity, fits[at]!);
    });
    const needsRespite =
      this.latest.slice(-DISCOURAGING).filter(({ credit }) => credit < 1).length === DISCOURAGING;

    let [best, highest]: [Item | undefined, number] = [undefined, -Infinity];
    for (const [at, item] of items.entries()) {
      const { itemId, objective, curve } = item;
      const seen = this.seen.get(itemId);
      const fit = fits[at]! - (needsRespite ? 0 : bestFits[objective]!);
      const steepness = Math.log(Math.max(slopeOf(curve), 0.01));
      const due = seen ? this.dueness(seen, now, mayReturn) : 0;
      const first = due > -WORTH.outright && preferred?.(item) ? WORTH.outright : 0;
      const worth = needs[objective]! + steepness + fit + due + first + WORTH.jitter * random();
      if (worth > highest) [best, highest] = [item, worth];
    }
    if (best === undefined) return null;
    const seen = this.seen.get(best.itemId);
    return { item: best, as: !seen ? 'new' : seen.misses > 0 ? 'missed' : 'seen' };
  }

  /** What having been answered counts for or against a question, beside one that is new. */
  private dueness({ at, count, misses }: Seen, now: number, mayReturn: boolean): number {
    const since = this.count - count;
    const gaps = since / (GAP.answers * 2 ** Math.max(0, misses - 1)) + (now - at) / GAP.ms;
    // In a small bank every question can be too soon, and then the longest unseen is taken.
    if (gaps < 1) return -WORTH.outright * (1 + GAP.answers / (since + 1));
    if (misses === 0) return WORTH.repeat * Math.max(0, 1 - (now - at) / REST_MS);
    return mayReturn ? WORTH.waiting * Math.min(gaps, GAP.mostCounted) ** 3 : WORTH.repeat;
  }

  /** How much each objective needs practice: by how its questions would go, and what was just done. */
  private needs(all: readonly Candidate[]): number[] {
    const [totals, counts]: [number[], number[]] = [[], []];
    for (const { objective, curve } of all) {
      totals[objective] = (totals[objective] ?? 0) + curve.b;
      counts[objective] = (counts[objective] ?? 0) + 1;
    }
    const lately = this.latest.slice(-LATELY);
    return totals.map(
      (total, objective) =>
        WORTH.weakness * (total / counts[objective]! - this.ability.mean(objective)) +
        WORTH.sameness * lately.filter((one) => one.objective === objective).length,
    );
  }
}
