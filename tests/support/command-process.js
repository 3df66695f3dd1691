import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { cleanEnvironment, ITEMWISE } from './cli.js';

// An interrupted test run must still reach the exit handlers that stop its processes.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

/** Runs a long-lived command, such as `worker`, in a process group of its own. */
export function spawnItemwise(args, env, cwd) {
  const child = spawn(process.execPath, [ITEMWISE, ...args], {
    env: { ...cleanEnvironment, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
    detached: true,
    cwd,
  });
  const exited = once(child, 'exit');
  const running = () => child.exitCode === null && child.signalCode === null;
  /** Signals the whole group, as a terminal does. Resolves to the exit code. */
  const stop = async (signal = 'SIGINT') => {
    if (running()) process.kill(-child.pid, signal);
    return (await exited)[0];
  };
  process.once('exit', () => void stop('SIGTERM'));
  return { child, stop };
}

/** Runs `start` or `serve` until it prints its address. */
export async function startItemwise(args, env, cwd) {
  const started = spawnItemwise(args, env, cwd);
  for await (const line of createInterface(started.child.stdout)) {
    const address = /http:\S+/.exec(line)?.[0];
    if (address) return { ...started, address };
  }
  throw new Error(`itemwise ${args.join(' ')} ended before it printed an address.`);
}
