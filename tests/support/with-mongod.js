// Runs `node --test` with its arguments, and one MongoDB in which each file gets a database.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startMongod } from '#itemwise/plumbing/mongod';
import { scratchFolder } from './cli.js';

const mongod = await startMongod(scratchFolder());
const tests = spawn(process.execPath, ['--test', ...process.argv.slice(2)], {
  stdio: 'inherit',
  env: { ...process.env, TEST_MONGODB_URI: mongod.uriOf('test') },
});
// Ctrl-C reaches the tests too, and the server must outlast them.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => tests.kill(signal));
const [status] = await once(tests, 'exit');
await mongod.stop();
process.exitCode = status ?? 1;
