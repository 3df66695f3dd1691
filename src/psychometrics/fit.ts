/** Sparse scored responses, one entry a response. A pair that is absent was not shown. */
export interface Responses {
  studentCount: number;
  itemCount: number;
  student: Int32Array;
  item: Int32Array;
  correct: Uint8Array;
}

/** A posterior median with its central 95% interval. */
export interface Estimate {
  median: number;
  low: number;
  high: number;
}

export interface ItemEstimate {
  /** Discrimination. */
  a: Estimate;
  /** Difficulty. */
  b: Estimate;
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
