/**
 * What each measure adds to an option's score: as it is, and as a share of the best option's.
 * Fitted by bench/authoring/fit-answerer.js; docs/answerer.md says on what.
 */
export const WEIGHTS = {
  top: [0.03, 0.98],
  aggregate: [0.46, -0.42],
  aggregateInContext: [0.82, 0.99],
  optionInContext: [0.08, 0.88],
  hits: [-0.85, -1.33],
  affirmed: [0.27, 0.53],
  bigrams: [0.1, -0.12],
  fillsGap: [0.09, 0.67],
  named: [0.6, 0.02],
  optionEmphasised: [0.35, 0.39],
  stemEmphasised: [0.72, 0.36],
  quoted: [0.96, 0.35],
  pieced: [0.69, 0.73],
} satisfies Record<string, [number, number]>;

export type Measure = keyof typeof WEIGHTS;
const MEASURES = Object.keys(WEIGHTS) as Measure[];

export const noMeasures = (): Record<Measure, number> =>
  Object.fromEntries(MEASURES.map((name) => [name, 0])) as Record<Measure, number>;

/** For each option, the values that the weights multiply, in their order. */
export function weighable(options: Record<Measure, number>[]): number[][] {
  return options.map((measures) =>
    MEASURES.flatMap((name) => {
      const best = Math.max(...options.map((option) => option[name]));
      return [measures[name], measures[name] / (best + 0.05)];
    }),
  );
}

export function score(values: number[], weights = Object.values(WEIGHTS).flat()): number {
  return values.reduce((sum, value, at) => sum + value * (weights[at] ?? 0), 0);
}

/** Scores as chances that sum to 1. */
export function softmax(scores: number[]): number[] {
  const best = scores.reduce((most, each) => Math.max(most, each), -Infinity);
  const odds = scores.map((each) => Math.exp(each - best));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}
