// Runs the command in 1 GB, without a container. The kernel holds each process to the cap, and
// Itemwise is told of it as a container would tell it. Their sum is measured. Linux only.
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { cleanEnvironment, ITEMWISE } from '../../tests/support/cli.js';

export const CAP_MEGABYTES = 1024;

const TELL = `data:text/javascript,process.constrainedMemory=()=>${CAP_MEGABYTES * 2 ** 20}`;

export function spawnCapped(args, env) {
  const command = [process.execPath, '--import', TELL, ITEMWISE, ...args];
  return spawn('sh', ['-c', `ulimit -d ${CAP_MEGABYTES * 1024} && exec "$@"`, 'sh', ...command], {
    env: { ...cleanEnvironment, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const sumOf = (values, measure) => values.reduce((sum, value) => sum + measure(value), 0);
const familyOf = (pid) => [
  pid,
  ...(read(pid, `task/${pid}/children`).match(/\d+/g) ?? []).flatMap(familyOf),
];
const megabytesOf = (field) => (pid) =>
  Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(pid, 'status'))?.[1] ?? 0) / 1024;

/** A process's own CPU seconds and those of its ended children, at Linux's 100 ticks a second. */
const cpuOf = (pid) =>
  sumOf(read(pid, 'stat').split(') ')[1]?.split(' ').slice(11, 15) ?? [], Number) / 100;

/**
 * `megabytes` is the most that a process and its children were seen to hold at once during some
 * work. A sample can miss a peak, so `bound` adds up each one's own, whenever it came.
 */
export async function measured({ pid }, work) {
  for (const member of familyOf(pid)) writeFileSync(`/proc/${member}/clear_refs`, '5');
  const began = { ms: performance.now(), cpu: sumOf(familyOf(pid), cpuOf) };
  const most = { megabytes: 0, bound: 0, cpu: 0 };
  const sample = () => {
    const family = familyOf(pid);
    most.megabytes = Math.max(most.megabytes, sumOf(family, megabytesOf('VmRSS')));
    most.bound = Math.max(most.bound, sumOf(family, megabytesOf('VmHWM')));
    most.cpu = Math.max(most.cpu, sumOf(family, cpuOf) - began.cpu);
  };
  const sampling = setInterval(sample, 10);
  const result = await work().finally(() => clearInterval(sampling));
  sample();
  return { result, seconds: (performance.now() - began.ms) / 1000, ...most };
}
