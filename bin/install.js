// Brings a checkout up to date before `npm start`, `npm test` or `npm run bench`.
// It runs before any package is installed, so it may import only Node's own modules.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const changedAt = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(command) {
  const { status } = spawnSync(`npm ${command}`, { cwd: root, shell: true, stdio: [0, 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing packages...');
  npm('ci --include=dev --ignore-scripts --loglevel=error');
}
npm('run --silent build');
