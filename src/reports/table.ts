import { describeImages } from '../domain/images.js';
import type { Estimate } from '../psychometrics/fit.js';
import { bandOf } from '../psychometrics/item-groups.js';
import { showsDiscrimination } from './findings.js';
import { explain } from './flags.js';
import type { QuizReport, ReportedItem } from './report.js';

type Value = string | number | null;
type Reader = (item: ReportedItem, quiz: QuizReport['statistics']) => Value | undefined;

function estimateColumns(
  name: string,
  of: (item: ReportedItem) => Estimate | null,
): Record<string, Reader> {
  return {
    [name]: (item) => of(item)?.median,
    [`${name}_low`]: (item) => of(item)?.low,
    [`${name}_high`]: (item) => of(item)?.high,
  };
}

const COLUMNS: Record<string, Reader> = {
  question: ({ name }) => name,
  stem: ({ stem }) => describeImages(stem),
  concept: ({ concept }) => concept,
  n: ({ n }) => n,
  p: ({ p }) => p,
  omitted: ({ choices }) => choices?.omitted.count,
  point_biserial: ({ pointBiserial }) => pointBiserial,
  discriminating_power: ({ discriminatingPower }) => discriminatingPower,
  ...estimateColumns('a', ({ a }) => a),
  band: (item) => (item.a && showsDiscrimination(item) ? bandOf(item.a.median) : null),
  ...estimateColumns('b', ({ b }) => b),
  flags: (item) => item.findings.map((finding) => explain(finding, item).message).join(' '),
  quiz_students: (_, { students }) => students,
  quiz_reliability: (_, { reliability }) => reliability?.value,
  quiz_reliability_low: (_, { reliability }) => reliability?.low,
  quiz_reliability_high: (_, { reliability }) => reliability?.high,
  quiz_kr20: (_, { kr20 }) => kr20,
  objective: ({ objective }) => objective,
};

/** A heading row, then a row for each question. */
export function reportTable({ items, statistics }: QuizReport): Value[][] {
  const readers = Object.values(COLUMNS);
  return [
    Object.keys(COLUMNS),
    ...items.map((item) => readers.map((read) => read(item, statistics) ?? null)),
  ];
}
