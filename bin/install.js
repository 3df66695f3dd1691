// Brings a checkout up to date before it is started, tested, measured or packed.
// It runs before any package is installed, so it may import only Node's own modules.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const changedAt = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(command) {
  const { status } = spawnSync(`npm ${command}`, { cwd: root, shell: true, stdio: [0, 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// Without that flag, npm links its temporary clone over the folder that it is still filling.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global, npm_config_install_links } = process.env;
if (fromGit && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  console.error('To install globally from git, use: npm install --global --install-links <url>');
  process.exit(1);
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing packages...');
  // Under `npm install --global` of a git URL, npm hands that setting down to us.
  npm('ci --global=false --include=dev --ignore-scripts --loglevel=error');
}
npm('run --silent build');
