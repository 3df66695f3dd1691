import { cpuSeconds } from './cpu.js';

const cpuNow = () => 1000 * cpuSeconds(process.cpuUsage());

/**
 * Watches this process until the function that it gives is called, which gives milliseconds.
 * A block is the time between two ticks of a timer, or the CPU used then if the machine is busy.
 */
export function watchCost() {
  const start = cpuNow();
  let [cpu, clock, block] = [start, performance.now(), 0];
  const tick = () => {
    block = Math.max(block, Math.min(cpuNow() - cpu, performance.now() - clock));
    [cpu, clock] = [cpuNow(), performance.now()];
  };
  const timer = setInterval(tick, 2);
  return () => {
    tick();
    clearInterval(timer);
    return { cpu: cpu - start, block };
  };
}
