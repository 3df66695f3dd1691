import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { summarise, unpack } from '#itemwise/psychometrics/sampler/summaries';
import { STAN_MODEL } from './peers-install.js';
import { newFolder } from './sets.js';

const CHAINS = 4;
const COMPARED = /^((a|b|theta)\.\d+|mu_a|mu_b|s_a|s_b)$/;

/**
 * Runs CmdStan's chains in turn. Its CPU time is sampling alone, without diagnostics. A lone class
 * diverges at Stan's defaults, so `careful` gives it smaller steps and more draws.
 */
export function runStan(responses, { centred, careful }) {
  const folder = newFolder();
  writeFileSync(join(folder, 'data.json'), JSON.stringify(dataOf(responses, centred)));
  const perChain = careful ? 4000 : 1000;
  const sample = `sample num_samples=${perChain} adapt delta=${careful ? 0.99 : 0.8}`;
  const script = `set -e; for id in $(seq ${CHAINS}); do "$0" ${sample} id=$id random seed=1 \
    data file=data.json output file=$id.csv >/dev/null 2>&1; done; times`;
  const times = execFileSync('bash', ['-c', script, STAN_MODEL], { cwd: folder, encoding: 'utf8' });
  const cpu = [...times.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds),
    0,
  );

  const { names, draws } = readDraws(folder, perChain);
  const summaries = unpack(summarise(draws, { chains: CHAINS, count: CHAINS * perChain }));
  const named = new Map(names.map((name, at) => [name, summaries[at]]));
  const items = Array.from({ length: responses.itemCount }, (_, item) => ({
    a: named.get(`a.${item + 1}`),
    b: named.get(`b.${item + 1}`),
  }));
  return { cpu, items, minBulkEss: Math.min(...summaries.map(({ bulkEss }) => bulkEss)) };
}

function dataOf({ studentCount, itemCount, student, item, correct }, centred) {
  const order = [...item.keys()].sort((x, y) => item[x] - item[y] || student[x] - student[y]);
  const counts = Array(itemCount).fill(0);
  for (const number of item) counts[number]++;
  return {
    I: studentCount,
    J: itemCount,
    N: order.length,
    n_item: counts,
    student: order.map((at) => student[at] + 1),
    y: order.map((at) => correct[at]),
    centre_from: centred ? 100 : studentCount + 1,
  };
}

function readDraws(folder, perChain) {
  let names, draws;
  for (let chain = 0; chain < CHAINS; chain++) {
    const lines = readFileSync(join(folder, `${chain + 1}.csv`), 'utf8').split('\n');
    const [header, ...rows] = lines.filter((line) => /^[^#]/.test(line));
    const columns = [...header.split(',').entries()].filter(([, name]) => COMPARED.test(name));
    names ??= columns.map(([, name]) => name);
    draws ??= new Float32Array(names.length * CHAINS * perChain);
    rows.forEach((row, draw) => {
      const cells = row.split(',');
      columns.forEach(([column], at) => {
        draws[(at * CHAINS + chain) * perChain + draw] = cells[column];
      });
    });
  }
  return { names, draws };
}
