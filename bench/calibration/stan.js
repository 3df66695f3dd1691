import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deserialize, serialize } from 'node:v8';
import { range, sum } from '#itemwise/psychometrics/arithmetic';
import { summarise, unpack } from '#itemwise/psychometrics/sampler/summaries';
import { sharedPath } from '../../tests/support/shared.js';
import { compiled, PEERS } from './peers-install.js';
import { newFolder } from './sets.js';
import { cpuOf } from './timed.js';

const COMPARED = /^((a|b|theta|threshold)\.\d+|mu_a|mu_b|s_a|s_b)$/;
/** A chain takes minutes, so each is kept with its CPU time. Delete this folder to time them again. */
const KEPT = join(PEERS, 'chains');

/**
 * Runs CmdStan's chains in turn. Its CPU time is sampling alone, without diagnostics. A lone class
 * diverges at Stan's defaults, so `careful` gives it smaller steps and more draws.
 */
export function runStan(responses, { centred, careful, chains = 4 }) {
  const source = responses.credit
    ? fileURLToPath(new URL('hier-gpcm.stan', import.meta.url))
    : sharedPath('irt/hier2pl.stan');
  const data = dataOf(responses, centred);
  const perChain = careful ? 4000 : 1000;
  const sample = `sample num_samples=${perChain} adapt delta=${careful ? 0.99 : 0.8}`;
  const runs = range(chains).map((at) => chainOf(source, data, `${sample} id=${at + 1}`));

  const [{ names }] = runs;
  const draws = new Float32Array(names.length * chains * perChain);
  runs.forEach(({ columns }, chain) =>
    columns.forEach((column, at) => draws.set(column, (at * chains + chain) * perChain)),
  );
  const summaries = unpack(summarise(draws, { chains, count: chains * perChain }));
  const named = new Map(names.map((name, at) => [name, summaries[at]]));
  let step = 0;
  const items = data.n_steps.map((count, item) => {
    const steps = range(count).map(() => named.get(`threshold.${++step}`));
    const [a, b] = [named.get(`a.${item + 1}`), named.get(`b.${item + 1}`)];
    return { a, b, ...(count > 1 && { steps }) };
  });
  const minBulkEss = Math.min(...summaries.map(({ bulkEss }) => bulkEss));
  return { cpu: sum(runs.map(({ cpu }) => cpu)), items, minBulkEss };
}

function chainOf(source, data, options) {
  const json = JSON.stringify(data);
  const hash = createHash('sha256').update(readFileSync(source)).update(json).update(options);
  const kept = join(KEPT, hash.digest('hex'));
  if (existsSync(kept)) return deserialize(readFileSync(kept));
  const folder = newFolder();
  writeFileSync(join(folder, 'data.json'), json);
  const rest = `${options} random seed=1 data file=data.json output file=draws.csv`;
  const cpu = cpuOf([compiled(source), ...rest.split(' ')], 'progress', folder);
  const chain = { cpu, ...readDraws(join(folder, 'draws.csv')) };
  mkdirSync(KEPT, { recursive: true });
  writeFileSync(kept, serialize(chain));
  return chain;
}

function dataOf({ studentCount, itemCount, student, item, correct, credit = correct }, centred) {
  const order = [...item.keys()].sort((x, y) => item[x] - item[y] || student[x] - student[y]);
  const counts = Array(itemCount).fill(0);
  const seen = range(itemCount).map(() => new Set([0, 1]));
  item.forEach((number, at) => {
    counts[number]++;
    seen[number].add(credit[at]);
  });
  const levels = seen.map((shares) => [...shares].sort((x, y) => x - y));
  return {
    I: studentCount,
    J: itemCount,
    N: order.length,
    n_item: counts,
    n_steps: levels.map(({ length }) => length - 1),
    student: order.map((at) => student[at] + 1),
    y: order.map((at) => levels[item[at]].indexOf(credit[at])),
    centre_from: centred ? 100 : studentCount + 1,
  };
}

function readDraws(file) {
  const lines = readFileSync(file, 'utf8').split('\n');
  const [header, ...rows] = lines.filter((line) => /^[^#]/.test(line));
  const places = [...header.split(',').entries()].filter(([, name]) => COMPARED.test(name));
  const columns = places.map(() => new Float32Array(rows.length));
  rows.forEach((row, draw) => {
    const cells = row.split(',');
    places.forEach(([place], at) => (columns[at][draw] = cells[place]));
  });
  return { names: places.map(([, name]) => name), columns };
}
