import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';

export const THREADS = Math.min(4, availableParallelism());

/**
 * Runs a module's default export on worker threads, started when first needed. Idle threads
 * neither keep the process alive nor hold their memory for long.
 */
export function threadPool<Task, Result>(module: URL): (task: Task) => Promise<Result> {
  let pool: Piscina<Task, Result> | undefined;
  return (task) => {
    pool ??= new Piscina({
      filename: module.href,
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: 5000,
      // On Linux this lets requests go first when every core is sampling.
      niceIncrement: 5,
    });
    return pool.run(task);
  };
}
