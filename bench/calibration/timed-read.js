// Reads one file of results in a process of its own, and reports what that added to its cost.
import { readFileSync } from 'node:fs';
import { readFileAnswers } from '#itemwise/workflows/past-results/read-file';
import { cpuSeconds } from '../cpu.js';

const [name] = process.argv.slice(2);
const [started, idle] = [process.cpuUsage(), process.memoryUsage.rss()];
const responses = { name, bytes: readFileSync(name) };
const { file } = await readFileAnswers({ responses, superscore: false });
// The peak that `resourceUsage` gives can be the parent's, from before this program began.
const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'));
process.send({
  responses: file.understood.responses,
  cpu: cpuSeconds(process.cpuUsage(started)),
  megabytes: (1024 * peak - idle) / 2 ** 20,
});
