import * as Plot from '@observablehq/plot';
import { groupBy } from '../../domain/grouping.js';
import { counted } from '../../domain/wording.js';
import { clamp, mean, sum } from '../../psychometrics/arithmetic.js';
import { expectedAt, mediansOf } from '../../psychometrics/curve.js';
import { conditionalReliability, CURVE_THETAS } from '../../psychometrics/information.js';
import { ABILITY_LIMIT, ABILITY_STEP, abilityBar, type Bar } from '../analyse.js';
import { hasFault } from '../flags.js';
import type { QuizReport, ReportedItem } from '../report.js';
import { decimal, levelOf, percent } from '../wording.js';
import {
  ABILITY_AXIS,
  axisBelow,
  axisBeside,
  COLOURS,
  draw,
  onSameAxes,
  wholeNumbersOnly,
  type Chart,
} from './draw.js';

type Statistics = QuizReport['statistics'];
type Model = NonNullable<Statistics['model']>;

const MOST_SCORE_BARS = 20;
const MOST_LABELLED_IN_A_STACK = 7;

function bars(values: Bar[], width: number): Plot.Markish {
  return Plot.rectY(values, {
    x1: ({ at }: Bar) => at - 0.46 * width,
    x2: ({ at }: Bar) => at + 0.46 * width,
    y: 'students',
    fill: COLOURS.soft,
  });
}

export function scoreChart({ scores, meanScore, students, length }: Statistics): Chart {
  // Each bar holds the same odd number of possible scores, or some would bulge.
  const questions = Math.round(length);
  const width = (2 * Math.ceil((questions / MOST_SCORE_BARS - 1) / 2) + 1) / questions;
  const binned = [...groupBy(scores, ({ at }) => Math.round(at / width))].map(([bar, inside]) => ({
    at: bar * width,
    students: sum(inside.map((score) => score.students)),
  }));
  const total = (keep: (at: number) => boolean): number =>
    sum(scores.map((bar) => (keep(bar.at) ? bar.students : 0)));
  const summary = `The average score was ${percent(meanScore)}. Of ${counted(students, 'student')}, ${total((at) => at >= 0.8 - 1e-9)} scored 80% or more and ${total((at) => at < 0.5 - 1e-9)} scored under half.`;
  return draw(summary, {
    x: {
      ...axisBelow('Score'),
      domain: [-width / 2, (Math.round(1 / width) + 0.5) * width],
      ticks: [0, 0.2, 0.4, 0.6, 0.8, 1],
      tickFormat: percent,
    },
    y: { ...axisBeside('Students'), tickFormat: wholeNumbersOnly, nice: true },
    marks: [
      bars(binned, width),
      Plot.ruleY([0]),
      Plot.ruleX([meanScore], { stroke: COLOURS.main, strokeWidth: 2, strokeDasharray: '4 3' }),
      Plot.text([meanScore], {
        x: (at: number) => at,
        text: () => 'average',
        frameAnchor: 'top',
        dy: -14,
        fill: COLOURS.main,
      }),
    ],
  });
}

export function informationChart({ curve, peak }: Model): Chart {
  const highest = Math.max(...curve.map(({ information }) => information));
  const top = Math.max(1, Math.min(2 * highest, Math.max(...curve.map(({ high }) => high))) * 1.05);
  const blunt = (theta: number): boolean =>
    curve.find((at) => at.theta === theta)!.information < peak.information / 2;
  const ends = [blunt(-1.5) && 'the weakest', blunt(1.5) && 'the strongest']
    .filter(Boolean)
    .join(' and ');
  const summary = `The quiz is most precise for ${levelOf(peak.theta)}${ends ? `, and much less so for ${ends}` : ''}.`;
  const reliabilityTicks = [0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95]
    .map((reliability) => reliability / (1 - reliability))
    .filter((information) => information <= top && information > top / 14)
    // Close ticks would overlap.
    .filter((information, at, all) => (all[at + 1] ?? Infinity) - information > top / 12);
  return draw(summary, {
    marginRight: 44,
    x: ABILITY_AXIS,
    y: { domain: [0, top], clamp: true },
    marks: [
      Plot.gridY({ ticks: reliabilityTicks }),
      Plot.axisY({ label: 'Information', labelArrow: 'none', ticks: 4, tickSize: 0 }),
      Plot.axisY({
        anchor: 'right',
        label: 'Reliability at that level',
        labelArrow: 'none',
        ticks: reliabilityTicks,
        tickSize: 0,
        tickFormat: (information: number) => decimal(conditionalReliability(information)),
      }),
      Plot.areaY(curve, {
        x: 'theta',
        y1: 'low',
        y2: 'high',
        fill: COLOURS.soft,
        fillOpacity: 0.5,
        curve: 'monotone-x',
      }),
      Plot.lineY(curve, {
        x: 'theta',
        y: 'information',
        stroke: COLOURS.main,
        strokeWidth: 2.5,
        curve: 'monotone-x',
      }),
      Plot.ruleY([0]),
    ],
  });
}

/** Students above the line and questions below it, each at its place on the ability scale. */
export function scaleChart({ abilities }: Model, items: ReportedItem[]): Chart {
  const stacks = [...groupBy(items, ({ b }) => abilityBar(b!.median))];
  const tallest = Math.max(...stacks.map(([, stack]) => stack.length));
  const most = Math.max(...abilities.map(({ students }) => students));
  const labelled =
    tallest <= MOST_LABELLED_IN_A_STACK && items.every(({ mark }) => mark.length <= 3);
  // Students rise to 1; questions go down by a step each.
  const step = Math.min(0.27, (labelled ? 1.9 : 1) / tallest);
  const placed = stacks.flatMap(([at, stack]) =>
    stack.map((item, depth) => ({ at, y: -(depth + 0.7) * step, item })),
  );
  const depth = (tallest + 0.3) * step + 0.25;
  type Placed = (typeof placed)[number];

  const students = sum(abilities.map((bar) => bar.students));
  const lead =
    sum(abilities.map((bar) => bar.at * bar.students)) / students -
    mean(placed.map(({ at }) => at));
  const match =
    Math.abs(lead) <= 0.6
      ? 'are well matched to'
      : lead > 0
        ? 'are on the easy side for'
        : 'are on the hard side for';
  const edge = ABILITY_LIMIT + ABILITY_STEP / 2;
  return draw(`The questions ${match} this class.`, {
    height: 70 + 90 * (1 + depth),
    marginLeft: 16,
    marginRight: 16,
    x: {
      ...ABILITY_AXIS,
      label: 'Weaker or easier ← average → stronger or harder',
      domain: [-edge, edge],
    },
    y: { axis: null, domain: [-depth, 1] },
    marks: [
      bars(
        abilities.map((bar) => ({ ...bar, students: bar.students / most })),
        ABILITY_STEP,
      ),
      Plot.ruleY([0]),
      Plot.dot(placed, {
        x: 'at',
        y: 'y',
        r: labelled ? 11.5 : 4,
        fill: ({ item }: Placed) => (hasFault(item) ? COLOURS.fault : COLOURS.main),
      }),
      labelled
        ? Plot.text(placed, {
            x: 'at',
            y: 'y',
            text: ({ item }: Placed) => item.mark,
            fill: 'white',
            fontSize: 11,
          })
        : null,
      Plot.text(['Students'], { frameAnchor: 'top-left', dy: -16, fill: COLOURS.quiet }),
      Plot.text(['Questions'], { frameAnchor: 'bottom-left', dy: -6, fill: COLOURS.quiet }),
    ],
  });
}

/** Plot is slow until it has drawn each kind of mark. */
export function drawSamples(): void {
  const points = CURVE_THETAS.map((at) => ({ at, students: at * at }));
  const place = { x: 'at', y: 'students' };
  const curved = { ...place, curve: 'monotone-x' } as const;
  for (const mark of [Plot.dot, Plot.text, Plot.ruleX]) {
    const marks = [Plot.areaY(points, curved), Plot.lineY(points, curved), mark(points, place)];
    draw('', { x: ABILITY_AXIS, y: axisBeside(''), marks: [bars(points, 1), ...marks] });
  }
}

const itemAxes = (label: string): Plot.PlotOptions => ({
  height: 190,
  marginLeft: 44,
  x: ABILITY_AXIS,
  y: { ...axisBeside(label), domain: [0, 1], ticks: [0, 0.5, 1], tickFormat: percent },
});
const drawChances = onSameAxes(itemAxes('Chance of a right answer'));
const drawMarks = onSameAxes(itemAxes('Expected mark'));

/** Null if the fit did not converge. */
export function itemChart({ a, b, steps, fit, name }: ReportedItem): Chart | null {
  if (!a || !b || !fit) return null;
  const { points } = fit;
  const medians = mediansOf({ a, b, steps });
  const [weakest, strongest] = [points[0]!, points.at(-1)!].map(({ observed }) =>
    percent(observed),
  );
  const summary =
    points.length > 1
      ? steps
        ? `${name} had a mean mark of ${weakest} in the weakest group and ${strongest} in the strongest.`
        : `${name} was answered correctly by ${weakest} of the weakest group and ${strongest} of the strongest.`
      : `${name} has too few answers to compare weaker and stronger students.`;
  return (steps ? drawMarks : drawChances)(
    summary,
    CURVE_THETAS.map((theta) => [theta, expectedAt(medians, theta).mean]),
    points.map(({ theta, observed }) => [clamp(theta, -3, 3), observed]),
  );
}
