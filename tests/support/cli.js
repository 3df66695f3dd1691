import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ITEMWISE =
  process.env.TEST_COMMAND ?? fileURLToPath(new URL('../../bin/itemwise.js', import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'itemwise-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new empty folder, removed when the test process ends. */
export const scratchFolder = () => mkdtempSync(join(scratch, 'folder-'));

/**
 * The developer's environment without their own Itemwise settings, so no test spends their key or
 * leaves receipts among theirs.
 */
export const cleanEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(OPENAI_|ITEMWISE_|PUBLIC_URL$|MONGODB_URI$|(MONITOR_)?PORT$|SMTP_URL$|NODE_TEST_)/.test(
          name,
        ),
    ),
  ),
  ITEMWISE_RECEIPTS: scratchFolder(),
};

/** Runs the real command and resolves to `{ status, stdout, stderr }`. */
export function itemwise(args, env = {}, cwd = undefined) {
  const options = { env: { ...cleanEnvironment, ...env }, maxBuffer: 1 << 28, cwd };
  return new Promise((resolve) => {
    execFile(process.execPath, [ITEMWISE, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}
