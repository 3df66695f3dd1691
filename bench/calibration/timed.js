import { execFileSync } from 'node:child_process';

/** Runs a command with its output in a file, and gives its CPU seconds from start to exit. */
export function cpuOf(command, output, cwd) {
  const script = 'set -e; "$@" >"$0" 2>"$0.log"; times';
  const times = execFileSync('bash', ['-c', script, output, ...command], { cwd, encoding: 'utf8' });
  return [...times.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds),
    0,
  );
}
