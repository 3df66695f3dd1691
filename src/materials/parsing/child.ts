// The process that pool.ts starts: one job in, one result out.
import { Worker } from 'node:worker_threads';
import { parseFile, type ParseJob } from '../readers/index.js';

new Worker(new URL('./watchdog.js', import.meta.url), { argv: process.argv.slice(2) }).unref();

process.on('message', (job: ParseJob) => {
  void parseFile(job).then((parsed) => process.send?.(parsed));
});
