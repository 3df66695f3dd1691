// Runs the tests in or below the given paths, or all, with one MongoDB. A folder's files share a
// process, since loading and warming up the product costs more than most files' tests.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { groupBy } from '#itemwise/domain/grouping';
import { startMongod } from '#itemwise/plumbing/mongod';
import { scratchFolder } from './cli.js';

/** A folder's files share a database, and these bring their own or count its metrics. */
const ALONE = [
  'fixture/migration',
  'fixture/opens-whole',
  'operations/backup',
  'operations/dump',
  'operations/monitoring',
  'operations/restore',
  'scale/failover',
  'taking/timing',
].map((name) => resolve(`tests/${name}.test.js`));

const wanted = process.argv.slice(2).map((path) => resolve(path) + sep);
const files = readdirSync('tests', { recursive: true })
  .map((file) => resolve('tests', file))
  .filter((file) => file.endsWith('.test.js'))
  .filter((file) => wanted.length === 0 || wanted.some((path) => (file + sep).startsWith(path)))
  .sort();
if (files.length === 0) throw new Error('There are no tests there.');

const scratch = scratchFolder();
const together = JSON.stringify(new URL('together.js', import.meta.url));
const folderOf = (file) => relative('tests', file).split(sep)[0];
const groups = groupBy(files, (file) => (ALONE.includes(file) ? file : folderOf(file)));
const entries = [...groups.values()].map((group, at) => {
  const entry = join(scratch, `${folderOf(group[0])}-${at}.mjs`);
  writeFileSync(entry, `await (await import(${together})).runTogether(${JSON.stringify(group)});`);
  return entry;
});

const mongod = await startMongod(scratchFolder());
// One more than the cores, since tests spend a quarter of their time waiting for jobs.
const concurrency = Math.min(availableParallelism() + 1, 6);
const options = [`--test-concurrency=${concurrency}`, '--test-reporter=spec'];
const tests = spawn(process.execPath, ['--test', ...options, ...entries], {
  stdio: 'inherit',
  env: { ...process.env, TEST_MONGODB_URI: mongod.uriOf('test') },
});
// Ctrl-C reaches the tests too, and the server must outlast them.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => tests.kill(signal));
const [status] = await once(tests, 'exit');
await mongod.stop();
process.exitCode = status ?? 1;
