import { relative } from 'node:path';
import { describe } from 'node:test';
import { pathToFileURL } from 'node:url';

/** Set while files run together. `close` is what the last of them leaves to be done. */
export const sharing = { isOn: false, close: null };

/** Runs test files one after another, each as a suite with its own hooks and environment. */
export async function runTogether(files) {
  const env = { ...process.env };
  sharing.isOn = files.length > 1;
  for (const file of files) {
    await describe(relative('tests', file), () => import(pathToFileURL(file)));
    for (const name in process.env) delete process.env[name];
    Object.assign(process.env, env);
  }
  await sharing.close?.();
}
