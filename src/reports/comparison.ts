import { groupBy } from '../domain/grouping.js';
import { clamp, mean } from '../psychometrics/arithmetic.js';
import type { ItemParameters } from '../psychometrics/curve.js';
import type { InformationPoint } from '../psychometrics/information.js';
import {
  ItemGroup,
  type GroupDifference,
  type GroupSummary,
} from '../psychometrics/item-groups.js';
import type { ItemDraws } from '../psychometrics/thinned.js';
import type { QuizStatistics } from './analyse.js';
import { byName } from './answer-log.js';

const MOST_CURVES_SHOWN = 60;
const MOST_GROUPS_COMPARED = 6;

export const SPREAD_BINS = {
  a: { least: 0, most: 3, step: 0.2 },
  b: { least: -3, most: 3, step: 0.5 },
};

/** What one quiz adds to a comparison across quizzes. */
export interface Contribution {
  /** Test information at each of `CURVE_THETAS`. */
  curve: number[];
  peak: InformationPoint;
  items: (ItemParameters & { item: string; group: string })[];
}

export interface GroupOverview extends GroupSummary {
  /** The share of its items' medians in each of `SPREAD_BINS`. */
  spread: Record<keyof ItemParameters, { from: number; share: number }[]>;
  /** Means over the quizzes made mostly of its items; null if there is none. */
  quizzes: { count: number; peak: InformationPoint; curve: number[]; sample: number[][] } | null;
}

export interface Comparison {
  groups: GroupOverview[];
  differences: GroupDifference[];
}

/** Compares groups of items, such as generated and human-written, one quiz at a time. */
export class Comparer {
  private readonly groups = new Map<string, ItemGroup>();
  private readonly counted = new Set<string>();
  private readonly quizzes: (Omit<Contribution, 'items'> & { group: string })[] = [];

  /** `draws` runs beside the items. An item counts once, however many quizzes use it. */
  add({ curve, peak, items }: Contribution, draws: ItemDraws[]): void {
    items.forEach(({ item, group, a, b }, at) => {
      if (group === '' || this.counted.has(item)) return;
      this.counted.add(item);
      if (!this.groups.has(group)) this.groups.set(group, new ItemGroup(group));
      this.groups.get(group)!.add({ a, b }, draws[at]!);
    });
    const byGroup = [...groupBy(items, ({ group }) => group)];
    const [group] = byGroup.reduce((most, next) => (next[1].length > most[1].length ? next : most));
    this.quizzes.push({ curve, peak, group });
  }

  finish(): Comparison {
    const groups = [...this.groups.values()]
      .sort((left, right) => right.medians.length - left.medians.length)
      .slice(0, MOST_GROUPS_COMPARED)
      .sort((left, right) => byName(left.name, right.name));
    return {
      groups: groups.map((group) => ({
        ...group.summary(),
        spread: { a: spreadOf(group, 'a'), b: spreadOf(group, 'b') },
        quizzes: this.quizzesOf(group.name),
      })),
      differences: groups.flatMap((one, at) => groups.slice(at + 1).map((two) => one.minus(two))),
    };
  }

  private quizzesOf(group: string): GroupOverview['quizzes'] {
    const quizzes = this.quizzes.filter((quiz) => quiz.group === group);
    if (quizzes.length === 0) return null;
    const atPeak = (field: keyof InformationPoint): number =>
      mean(quizzes.map(({ peak }) => peak[field]));
    const every = Math.ceil(quizzes.length / MOST_CURVES_SHOWN);
    return {
      count: quizzes.length,
      peak: {
        theta: atPeak('theta'),
        information: atPeak('information'),
        reliability: atPeak('reliability'),
      },
      curve: quizzes[0]!.curve.map((_, at) => mean(quizzes.map(({ curve }) => curve[at]!))),
      sample: quizzes.filter((_, at) => at % every === 0).map(({ curve }) => curve),
    };
  }
}

function spreadOf(
  { medians }: ItemGroup,
  name: keyof ItemParameters,
): GroupOverview['spread']['a'] {
  const { least, most, step } = SPREAD_BINS[name];
  const bins = Math.round((most - least) / step);
  const binned = groupBy(medians, (it) =>
    clamp(Math.floor((it[name] - least) / step), 0, bins - 1),
  );
  return Array.from({ length: bins }, (_, bin) => ({
    from: least + bin * step,
    share: (binned.get(bin)?.length ?? 0) / medians.length,
  }));
}

/** Null if the quiz's fit did not converge. */
export function contributionOf(
  { model, items }: QuizStatistics,
  groupOf: (item: string) => string,
): Contribution | null {
  if (model === null) return null;
  return {
    curve: model.curve.map(({ information }) => Number(information.toFixed(3))),
    peak: model.peak,
    items: items.map(({ item, a, b }) => ({
      item,
      group: groupOf(item),
      a: a!.median,
      b: b!.median,
    })),
  };
}
