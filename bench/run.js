// Runs one benchmark: `npm run bench -- <name> [its options]`.
// Each bench/<name>/index.js exports `run(figure, args)` and reports through `figure`.
import { readdirSync } from 'node:fs';

const names = readdirSync(new URL('.', import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);
const [name, ...args] = process.argv.slice(2);
if (!names.includes(name)) {
  console.error(`Usage: npm run bench -- <${names.join('|')}>`);
  process.exit(2);
}

const show = (value) => (typeof value === 'number' ? Number(value.toPrecision(4)) : value);

/** Prints a figure beside its target, if it has one. A figure that falls short fails the run. */
function figure(label, value, { atLeast, atMost, unit = '' } = {}) {
  const bounds = [];
  if (atLeast !== undefined) bounds.push(`at least ${atLeast}${unit}`);
  if (atMost !== undefined) bounds.push(`at most ${atMost}${unit}`);
  const met = bounds.length === 0 || (value >= (atLeast ?? value) && value <= (atMost ?? value));
  if (!met) process.exitCode = 1;
  const verdict = bounds.length === 0 ? '     ' : met ? 'ok   ' : 'SHORT';
  const target = bounds.length === 0 ? '' : `  (${bounds.join(', ')})`;
  console.log(`${verdict} ${label}: ${show(value)}${unit}${target}`);
}

const { run } = await import(`./${name}/index.js`);
await run(figure, args);
