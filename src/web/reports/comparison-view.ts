import { BANDS } from '../../psychometrics/item-groups.js';
import type { Chart } from '../../reports/charts/draw.js';
import { describeDifference } from '../../reports/comparison-wording.js';
import type { Comparison, GroupOverview } from '../../reports/comparison.js';
import { decimal, percent, withInterval } from '../../reports/wording.js';

interface Row {
  name: string;
  cells: string[];
}

export interface ComparisonView {
  groups: { group: string; stroke?: string; strokeDasharray?: string }[];
  sentences: string[];
  averages: Row[];
  bands: Row[];
  difficulty: Chart;
  discrimination: Chart;
  curves: Chart;
}

/** The inputs of the `report-comparison` partial; null if there are no groups. */
export async function comparisonView({
  groups,
  differences,
}: Comparison): Promise<ComparisonView | null> {
  if (groups.length === 0) return null;
  const { curvesChart, GROUP_STROKES, spreadChart } =
    await import('../../reports/charts/comparison-charts.js');
  const row = (name: string, cell: (group: GroupOverview) => string | null): Row => ({
    name,
    cells: groups.map((group) => cell(group) ?? '–'),
  });
  return {
    groups: groups.map(({ group }, at) => ({ group, ...GROUP_STROKES[at] })),
    sentences: differences.flatMap(describeDifference),
    averages: [
      row('Questions', ({ items }) => items.toLocaleString('en')),
      row('Difficulty', ({ b }) => withInterval(b)),
      row('Discrimination', ({ a }) => withInterval(a)),
      row('Quizzes made mostly of them', ({ quizzes }) =>
        (quizzes?.count ?? 0).toLocaleString('en'),
      ),
      row('Peak information', ({ quizzes }) => quizzes && decimal(quizzes.peak.information)),
      row('Peak reliability', ({ quizzes }) => quizzes && decimal(quizzes.peak.reliability)),
      row('Ability at the peak', ({ quizzes }) => quizzes && decimal(quizzes.peak.theta)),
    ],
    bands: BANDS.map(({ band, upTo }, at) => {
      const limits = upTo === Infinity ? `over ${BANDS[at - 1]!.upTo}` : `up to ${upTo}`;
      return row(`${band} (${limits})`, ({ bands, items }) => percent(bands[band] / items));
    }),
    difficulty: spreadChart(groups, 'b'),
    discrimination: spreadChart(groups, 'a'),
    curves: curvesChart(groups),
  };
}
