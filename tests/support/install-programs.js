// Run before the tests: makes sure that MongoDB and Chromium are there.
import { execSync } from 'node:child_process';
import which from 'which';
import { findMongod } from '#itemwise/plumbing/find-mongod';
import { findChromium } from './chromium.js';

await findMongod();
if (findChromium() === undefined) {
  const usesApt = process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true });
  const install = usesApt
    ? 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium'
    : 'npx playwright-core install chromium';
  console.error(`Installing Chromium, once: ${install}`);
  execSync(install, { stdio: ['ignore', 'ignore', 'inherit'] });
}
