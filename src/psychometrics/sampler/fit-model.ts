import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import type { Fit, Responses } from '../fit.js';
import { planFit, type FitOptions } from './plan.js';
import perform from './tasks.js';

let pool: Piscina | undefined;

/**
 * Samples the hierarchical 2PL's posterior on worker threads, for as long as it takes to converge,
 * up to a limit. Check `diagnostics.converged`. One seed gives one result on any number of cores.
 */
export async function fitModel(responses: Responses, options: FitOptions): Promise<Fit> {
  // Idle threads neither keep the process alive nor hold their memory for long.
  const threads = (pool ??= new Piscina({
    filename: new URL('./tasks.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: Math.min(4, availableParallelism()),
    idleTimeout: 5000,
  }));
  const plan = planFit(responses, options);
  let step = plan.next();
  while (!step.done) step = plan.next(await Promise.all(step.value.map((t) => threads.run(t))));
  return step.value;
}

/** The same fit on the calling thread, for simulations and code already on a worker. */
export function fitModelSync(responses: Responses, options: FitOptions): Fit {
  const plan = planFit(responses, options);
  let step = plan.next();
  while (!step.done) step = plan.next(step.value.map(perform));
  return step.value;
}
