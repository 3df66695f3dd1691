// Accuracy and speed beside CmdStan, mirt and TAM, on one data set.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { estimateFrom, mean } from '#itemwise/psychometrics/arithmetic';
import { inNewProcess } from './child.js';
import { installPeers, withPeers } from './peers-install.js';
import { folderOf, readSet } from './sets.js';
import { runStan } from './stan.js';

const SEEDS = ['1', '2', '3'];
/** Where Stan does better with its well answered items centred. */
const CENTRED = /^(lecture|sat12|timss07)/;

export async function comparePeers(report, name) {
  installPeers();
  const figure = (label, ...rest) => report(`${name}: ${label}`, ...rest);
  const folder = folderOf(name);
  const set = readSet(folder);
  const [lone, study] = [name.startsWith('class'), name.startsWith('study')];
  const stan = runStan(set.responses, { centred: CENTRED.test(name), careful: lone });
  const fits = [];
  for (const seed of SEEDS) fits.push(await inNewProcess('timed-fit.js', [folder, seed]));
  const worst = (measure) => Math.max(...fits.map(measure));
  const typical = (measure) => estimateFrom(fits.map(measure)).median;

  for (const key of ['a', 'b']) {
    const against = (measure) => (fit) =>
      fit.items.map((item, at) => Math.abs(measure(item[key], stan.items[at][key])));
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
  figure("ESS a CPU second over Stan's", (rate * stan.cpu) / stan.minBulkEss, {
    atLeast: lone ? undefined : study ? 50 : 30,
    unit: 'x',
  });

  if (!set.truth) return;
  const medians = fits[0].items.map(({ a, b }, item) => ({ item, a: a.median, b: b.median }));
  figure('RMSE of a / b', errorsOf(medians, set.truth));
  for (const peer of ['mirt', 'TAM']) {
    const theirs = pointEstimates(peer, folder, set.itemIds);
    figure(`${peer}'s RMSE of a / b`, errorsOf(theirs.items, set.truth));
    figure(`${peer}'s CPU`, theirs.cpu, { unit: ' s' });
    if (study && peer === 'mirt') figure("CPU over mirt's", cpu / theirs.cpu, { atMost: 0.5 });
  }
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
