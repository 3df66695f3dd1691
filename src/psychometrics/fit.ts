/** Sparse scored responses, one entry a response. A pair that is absent was not shown. */
export interface Responses {
  studentCount: number;
  itemCount: number;
  student: Int32Array;
  item: Int32Array;
  correct: Uint8Array;
  /** Each response's share of full marks. Absent if that is always the same as `correct`. */
  credit?: Float32Array;
}

/** A posterior median with its central 95% interval. */
export interface Estimate {
  median: number;
  low: number;
  high: number;
}

/** The ability at which a level of marks becomes likelier than the one below it. */
export interface Step extends Estimate {
  /** The level's share of full marks. */
  credit: number;
}

export interface ItemEstimate {
  /** Discrimination. */
  a: Estimate;
  /** Difficulty. */
  b: Estimate;
  /** Only with more than two levels of marks. `a` is then that of each step, and `b` their mean. */
  steps?: Step[];
}

export interface AbilityEstimate {
  mean: number;
  sd: number;
}

/** The worst of each figure over all parameters. */
export interface Diagnostics {
  maxRhat: number;
  minBulkEss: number;
  minTailEss: number;
  converged: boolean;
}

/**
 * Posterior draws, parameter by parameter: draw `d` of item `j` is `a[j * count + d]`,
 * with chain 0's draws first.
 */
export interface Draws {
  chains: number;
  /** Over all chains. */
  count: number;
  a: Float32Array;
  b: Float32Array;
  /** Item `j`'s steps are the parameters from `firstStep[j]` up to `firstStep[j + 1]`. */
  steps: Float32Array;
  firstStep: Int32Array;
  /** Only every `thetaEvery`th draw: `theta[(i * count + d) / thetaEvery]`. */
  theta: Float32Array;
  thetaEvery: number;
  /** Four parameters, in the order of `HYPERPARAMETERS`. */
  hyper: Float32Array;
}

export const HYPERPARAMETERS = ['mu_a', 's_a', 'mu_b', 's_b'] as const;

export interface Fit {
  items: ItemEstimate[];
  abilities: AbilityEstimate[];
  hyper: Record<(typeof HYPERPARAMETERS)[number], Estimate>;
  diagnostics: Diagnostics;
  draws: Draws;
}
