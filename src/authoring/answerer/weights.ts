/**
 * What each measure adds to an option's score: as it is, and as a share of the best option's.
 * Fitted by bench/authoring/fit-answerer.js; docs/answerer.md says on what.
 */
export const WEIGHTS = {
  top: [0.27, 1.18],
  aggregate: [1.03, -0.13],
  aggregateInContext: [0.49, 0.94],
  optionInContext: [0.42, 1.27],
  hits: [-0.84, -1.11],
  affirmed: [0.51, 1.01],
  bigrams: [0.49, 0.12],
  fillsGap: [0.17, 0.92],
  named: [0.56, 0.16],
  optionEmphasised: [0.2, 0.36],
  stemEmphasised: [0.57, 0.42],
} satisfies Record<string, [number, number]>;

export type Measure = keyof typeof WEIGHTS;
const MEASURES = Object.keys(WEIGHTS) as Measure[];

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
  const best = Math.max(...scores);
  const odds = scores.map((each) => Math.exp(each - best));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}
