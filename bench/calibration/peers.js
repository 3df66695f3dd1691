// Accuracy and speed beside CmdStan, mirt and TAM, on one data set.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { estimateFrom, mean } from '#itemwise/psychometrics/arithmetic';
import { withPeers } from './peers-install.js';
import { folderOf, newFolder, readSet } from './sets.js';
import { runStan } from './stan.js';
import { cpuOf } from './timed.js';

const ITEMWISE = fileURLToPath(new URL('../../bin/itemwise.js', import.meta.url));
const SEEDS = ['1', '2', '3'];
/** Where Stan does better with its well answered items centred. */
const CENTRED = /^(lecture|sat12|timss|marks)/;
/** Of effective draws a CPU second over Stan's. A study's is judged as the median of five. */
const SPEED = { sat12: 100, timss07: 100, lecture: 30, lsat7: 30, marks: 30, timss11: 30 };

/** One run of the whole command: start-up, reading, the fit, the report and its JSON all count. */
function analyze(folder, itemIds, seed) {
  const output = join(newFolder(), 'report.json');
  const command = [ITEMWISE, 'analyze', join(folder, 'responses.csv'), '--json', '--seed', seed];
  const cpu = cpuOf([process.execPath, ...command], output);
  const { items, diagnostics } = JSON.parse(readFileSync(output, 'utf8'));
  return { cpu, diagnostics, items: itemIds.map((id) => items.find(({ item }) => item === id)) };
}

/** Returns how many times Stan's effective draws a CPU second the command gave. */
export function comparePeers(report, name, { chains, points = true }) {
  const figure = (label, ...rest) => report(`${name}: ${label}`, ...rest);
  const folder = folderOf(name);
  const set = readSet(folder);
  const [preset] = name.split('-');
  const lone = preset === 'class';
  const stan = runStan(set.responses, { centred: CENTRED.test(name), careful: lone, chains });
  const fits = SEEDS.map((seed) => analyze(folder, set.itemIds, seed));
  const worst = (measure) => Math.max(...fits.map(measure));
  const typical = (measure) => estimateFrom(fits.map(measure)).median;

  for (const key of set.responses.credit ? ['a', 'b', 'steps'] : ['a', 'b']) {
    const estimates = ({ items }) => items.flatMap((item) => item[key] ?? []);
    const theirs = estimates(stan);
    const against = (measure) => (fit) =>
      estimates(fit).map((ours, at) => Math.abs(measure(ours, theirs[at])));
    const gaps = against((ours, theirs) => (ours.median - theirs.median) / spreadOf(theirs, lone));
    const widths = against((ours, theirs) => 100 * (widthOf(ours) / widthOf(theirs) - 1));
    figure(
      `mean gap to Stan's ${key}`,
      worst((fit) => mean(gaps(fit))),
      { atMost: lone ? 0.15 : 0.1, unit: ' sd' },
    );
    figure(
      `worst gap to Stan's ${key}`,
      worst((fit) => Math.max(...gaps(fit))),
      { atMost: lone ? 0.5 : 0.3, unit: ' sd' },
    );
    figure(
      `mean gap in widths of ${key}`,
      worst((fit) => mean(widths(fit))),
      { atMost: lone && key === 'a' ? undefined : 10, unit: '%' },
    );
  }
  figure(
    'R-hat',
    worst((fit) => fit.diagnostics.maxRhat),
    { atMost: 1.01 },
  );
  figure('bulk ESS', -worst((fit) => -fit.diagnostics.minBulkEss), { atLeast: 400 });

  const cpu = typical((fit) => fit.cpu);
  figure('CPU', cpu, { unit: ' s' });
  figure("Stan's CPU", stan.cpu, { unit: ' s' });
  figure("Stan's bulk ESS", stan.minBulkEss);
  const rate = typical((fit) => fit.diagnostics.minBulkEss / fit.cpu);
  const speed = (rate * stan.cpu) / stan.minBulkEss;
  figure("ESS a CPU second over Stan's", speed, { atLeast: SPEED[preset], unit: 'x' });

  if (!set.truth || !points) return speed;
  const medians = fits[0].items.map(({ a, b }, item) => ({ item, a: a.median, b: b.median }));
  figure('RMSE of a / b', errorsOf(medians, set.truth));
  for (const peer of ['mirt', 'TAM']) {
    const theirs = pointEstimates(peer, folder, set.itemIds);
    figure(`${peer}'s RMSE of a / b`, errorsOf(theirs.items, set.truth));
    figure(`${peer}'s CPU`, theirs.cpu, { unit: ' s' });
    if (preset === 'study' && peer === 'mirt')
      figure("CPU over mirt's", cpu / theirs.cpu, { atMost: 0.5 });
  }
  return speed;
}

export function compareStudies(figure, seed, chains) {
  const speeds = [0, 1, 2, 3, 4].map((more) =>
    comparePeers(figure, `study-${seed + more}`, { chains, points: false }),
  );
  const target = { atLeast: 100, unit: 'x' };
  figure("Five studies: median ESS a CPU second over Stan's", estimateFrom(speeds).median, target);
}

const widthOf = ({ low, high }) => high - low;

/** A lone class's tail can make an sd thousands, which would excuse any gap. */
const spreadOf = (summary, lone) =>
  lone ? Math.min(summary.sd, widthOf(summary) / 3.92) : summary.sd;

function errorsOf(items, truth) {
  const rmse = (key) => Math.sqrt(mean(items.map((one) => (one[key] - truth[key][one.item]) ** 2)));
  return `${rmse('a').toFixed(2)} / ${rmse('b').toFixed(2)}`;
}

function pointEstimates(peer, folder, itemIds) {
  const script = fileURLToPath(new URL('point-estimates.R', import.meta.url));
  const output = execFileSync(
    ...withPeers('Rscript', script, peer, join(folder, 'responses.csv')),
    {
      encoding: 'utf8',
      stdio: 'pipe',
      env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
    },
  );
  const [cpu, ...rows] = output.trim().split('\n');
  const items = rows
    .map((row) => row.split(','))
    .map(([id, a, b]) => ({ item: itemIds.indexOf(id), a: Number(a), b: Number(b) }));
  return { cpu: Number(cpu), items };
}
