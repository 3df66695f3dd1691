// CmdStan, mirt and TAM from conda-forge, installed once into the user's cache folder.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import which from 'which';
import { sharedPath } from '../../tests/support/shared.js';

const PEERS = join(envPaths('itemwise', { suffix: '' }).cache, 'calibration-peers');
const PACKAGES = ['cmdstan', 'r-mirt', 'r-tam'];
const TO_STDERR = { stdio: ['ignore', 2, 2] };
export const STAN_MODEL = join(PEERS, 'hier2pl');

/** A command line that runs with the peers' programs and compilers on its path. */
export const withPeers = (...command) => ['micromamba', ['run', '--prefix', PEERS, ...command]];

export function installPeers() {
  if (!which.sync('micromamba', { nothrow: true })) {
    throw new Error('Install micromamba first: it fetches CmdStan, mirt and TAM from conda-forge.');
  }
  if (!existsSync(join(PEERS, 'lib/R/library/TAM'))) {
    const create = ['create', '--yes', '--quiet', '--prefix', PEERS, '--channel', 'conda-forge'];
    execFileSync('micromamba', [...create, ...PACKAGES], TO_STDERR);
  }
  if (!existsSync(STAN_MODEL)) {
    copyFileSync(sharedPath('irt/hier2pl.stan'), `${STAN_MODEL}.stan`);
    const fastest = ['STANCFLAGS=--O1', 'STAN_CPP_OPTIMS=true', 'STAN_NO_RANGE_CHECKS=true'];
    const make = ['make', '--silent', '-C', join(PEERS, 'bin/cmdstan'), ...fastest, STAN_MODEL];
    execFileSync(...withPeers(...make), TO_STDERR);
  }
}
