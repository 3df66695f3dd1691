import * as Plot from '@observablehq/plot';
import { CURVE_THETAS } from '../../psychometrics/information.js';
import { SPREAD_BINS, type GroupOverview } from '../comparison.js';
import { decimal, levelOf, listed, percent } from '../wording.js';
import { ABILITY_AXIS, axisBelow, axisBeside, COLOURS, draw, type Chart } from './draw.js';

/** Groups differ in dash as well as colour, so that they survive printing in grey. */
export const GROUP_STROKES = [
  { stroke: COLOURS.main, strokeDasharray: 'none' },
  { stroke: COLOURS.second, strokeDasharray: '7 4' },
  { stroke: '#6b21a8', strokeDasharray: '2 3' },
  { stroke: '#3f6212', strokeDasharray: '9 3 2 3' },
  { stroke: COLOURS.fault, strokeDasharray: '4 4' },
  { stroke: COLOURS.quiet, strokeDasharray: '12 4' },
];

const AXES = { a: 'Discrimination', b: 'Difficulty: easier ← average → harder' };

export function spreadChart(groups: GroupOverview[], parameter: 'a' | 'b'): Chart {
  const { least, most, step } = SPREAD_BINS[parameter];
  const means = groups.map(
    (group) => `${decimal(group[parameter].median)} for ${group.group} questions`,
  );
  return draw(`The average is ${listed(means)}.`, {
    x: { ...axisBelow(AXES[parameter]), domain: [least, most], ticks: 6 },
    y: { ...axisBeside('Share of questions'), tickFormat: percent, nice: true },
    marks: [
      groups.map(({ spread }, at) => {
        const outline = [...spread[parameter], { from: most, share: 0 }];
        const start = { from: least, share: 0 };
        const style = GROUP_STROKES[at]!;
        return [
          Plot.rectY(spread[parameter], {
            x1: 'from',
            x2: ({ from }: typeof start) => from + step,
            y: 'share',
            fill: style.stroke,
            fillOpacity: 0.14,
          }),
          Plot.lineY([start, ...outline], {
            x: 'from',
            y: 'share',
            curve: 'step-after',
            strokeWidth: 2,
            ...style,
          }),
        ];
      }),
      Plot.ruleY([0]),
    ],
  });
}

export function curvesChart(groups: GroupOverview[]): Chart {
  const made = groups.flatMap(({ group, quizzes }, at) =>
    quizzes ? { group, ...quizzes, style: GROUP_STROKES[at]! } : [],
  );
  const summary = made.map(
    ({ group, peak }) =>
      `Quizzes of ${group} questions are most precise for ${levelOf(peak.theta)}.`,
  );
  const line = (curve: number[], options: Plot.LineOptions): Plot.Markish =>
    Plot.line(
      curve.map((information, at) => [CURVE_THETAS[at], information]),
      options,
    );
  return draw(summary.join(' '), {
    x: ABILITY_AXIS,
    y: { ...axisBeside('Information'), nice: true },
    marks: [
      made.map(({ sample, style }) =>
        sample.map((curve) =>
          line(curve, { stroke: style.stroke, strokeWidth: 1, strokeOpacity: 0.18 }),
        ),
      ),
      made.map(({ curve, style }) => line(curve, { ...style, strokeWidth: 3 })),
      Plot.ruleY([0]),
    ],
  });
}
