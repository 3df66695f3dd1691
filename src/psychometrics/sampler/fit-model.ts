import type { Fit, Responses } from '../fit.js';
import { planFit, type FitOptions } from './plan.js';
import perform, { type Task } from './tasks.js';
import { threadPool } from './threads.js';

const performOnThread = threadPool<Task, unknown>(new URL('./tasks.js', import.meta.url));

/**
 * Samples the hierarchical 2PL's posterior on worker threads, for as long as it takes to converge,
 * up to a limit. Check `diagnostics.converged`. One seed gives one result on any number of cores.
 */
export async function fitModel(responses: Responses, options: FitOptions): Promise<Fit> {
  const plan = planFit(responses, options);
  let step = plan.next();
  while (!step.done) step = plan.next(await Promise.all(step.value.map(performOnThread)));
  return step.value;
}

/** The same fit on the calling thread, for simulations and code already on a worker. */
export function fitModelSync(responses: Responses, options: FitOptions): Fit {
  const plan = planFit(responses, options);
  let step = plan.next();
  while (!step.done) step = plan.next(step.value.map(perform));
  return step.value;
}
