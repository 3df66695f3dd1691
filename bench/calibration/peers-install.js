// CmdStan, mirt and TAM from conda-forge, installed once into the user's cache folder.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import envPaths from 'env-paths';
import which from 'which';

export const PEERS = join(envPaths('itemwise', { suffix: '' }).cache, 'calibration-peers');
const PACKAGES = ['cmdstan', 'r-mirt', 'r-tam'];
const TO_STDERR = { stdio: ['ignore', 2, 2] };

/** A command line that runs with the peers' programs and compilers on its path. */
export function withPeers(...command) {
  if (!which.sync('micromamba', { nothrow: true })) {
    throw new Error('Install micromamba first: it fetches CmdStan, mirt and TAM from conda-forge.');
  }
  if (!existsSync(join(PEERS, 'lib/R/library/TAM'))) {
    const create = ['create', '--yes', '--quiet', '--prefix', PEERS, '--channel', 'conda-forge'];
    execFileSync('micromamba', [...create, ...PACKAGES], TO_STDERR);
  }
  return ['micromamba', ['run', '--prefix', PEERS, ...command]];
}

/** The program for a Stan model, which is compiled if it is new or has changed. */
export function compiled(source) {
  const program = join(PEERS, basename(source, '.stan'));
  const [copy, text] = [`${program}.stan`, readFileSync(source, 'utf8')];
  if (existsSync(program) && readFileSync(copy, 'utf8') === text) return program;
  const fastest = ['STANCFLAGS=--O1', 'STAN_CPP_OPTIMS=true', 'STAN_NO_RANGE_CHECKS=true'];
  const make = withPeers('make', '--silent', '-C', join(PEERS, 'bin/cmdstan'), ...fastest, program);
  writeFileSync(copy, text);
  execFileSync(...make, TO_STDERR);
  return program;
}
