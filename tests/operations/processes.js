import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort } from '#itemwise/plumbing/ports';
import { cleanEnvironment, ITEMWISE } from '../support/cli.js';
import { eventually } from '../support/eventually.js';

export const statusOf = async (url) => (await fetch(url)).status;

/** Runs `serve` or `worker` until its monitor port says that it is ready, and keeps its output. */
export async function startMonitored(command, env) {
  const port = await freePort();
  const child = spawn(process.execPath, [ITEMWISE, command], {
    env: { ...cleanEnvironment, ...env, MONITOR_PORT: String(port) },
  });
  process.once('exit', () => child.kill('SIGKILL'));
  const closed = once(child, 'close');
  const running = {
    monitor: `http://127.0.0.1:${port}`,
    stdout: '',
    stderr: '',
    logs: () => running.stderr.split('\n').slice(0, -1).map(JSON.parse),
    metrics: async () => (await fetch(`${running.monitor}/metrics`)).text(),
    /** Resolves to the exit code. */
    async stop() {
      child.kill();
      return (await closed)[0];
    },
  };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (chunk) => (running[stream] += chunk));
  }
  await eventually(async () => {
    assert.equal(await statusOf(`${running.monitor}/readyz`).catch(() => running.stderr), 200);
  });
  return running;
}
