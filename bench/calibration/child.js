import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

/** Runs a script of this folder in a new process, and resolves to the one message that it sends. */
export async function inNewProcess(script, args, env = {}) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const child = fork(path, args, { env: { ...process.env, ...env } });
  let result;
  child.once('message', (message) => (result = message));
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error(`${script} failed with status ${status}.`);
  return result;
}
