// Every page in the route list, cold and warm. Name sizes or sections to run only those: `pages usual`.
import assert from 'node:assert/strict';
import { estimateFrom } from '#itemwise/psychometrics/arithmetic';
import { startStack } from '../../tests/support/stack.js';
import { pagesAt } from './course.js';
import { measureForms } from './forms.js';
import { measureJobs } from './jobs.js';
import { largeCourse } from './large-course.js';
import { startServer } from './web-process.js';

const USUAL = { students: 100, questions: 20, bank: 300, files: 50, mostCpu: 100 };
const SIZES = {
  usual: USUAL,
  students: { ...USUAL, students: 1000, mostCpu: 300 },
  questions: { ...USUAL, questions: 200, bank: 3000, files: 500, mostCpu: 300 },
};
// Forms come last, because they leave work for a worker.
const SECTIONS = { jobs: measureJobs, forms: measureForms };
const [LONGEST_BLOCK_MS, MOST_KB] = [50, 100];
const WARM_VIEWS = 3;

async function measure(server, { path, url }) {
  const cold = await server.view(url);
  const [asked, shown] = [url, cold.address].map((address) => new URL(address).pathname);
  assert.equal(shown, asked, `The example of ${path} leads to another page.`);
  const views = [];
  // Downloads are limited in rate.
  while (views.length < (cold.isFile ? 1 : WARM_VIEWS)) views.push(await server.view(url));
  const median = (name) => estimateFrom(views.map((view) => view[name])).median;
  const status = Math.max(...[cold, ...views].map((view) => view.status));
  return { path, status, cold, warm: { cpu: median('cpu'), block: median('block') } };
}

function report(figure, name, costs) {
  const rows = costs.map(({ path, cold, warm }) => {
    const figures = [cold.cpu, warm.cpu, cold.block, warm.block, cold.kB];
    return `${figures.map((one) => one.toFixed(0).padStart(11)).join('')}  ${path}`;
  });
  const heads = ['cold CPU', 'warm CPU', 'cold block', 'warm block', 'kB'];
  console.log([`\n${name}`, heads.map((head) => head.padStart(11)).join(''), ...rows].join('\n'));

  /** The worst, and every other that misses the target. */
  function judge(label, among, valueOf, target) {
    const sorted = among.toSorted((one, other) => valueOf(other) - valueOf(one));
    for (const [at, cost] of sorted.entries())
      if (at === 0 || valueOf(cost) > target.atMost)
        figure(`${name}, ${label}, ${cost.path}`, valueOf(cost), target);
  }
  judge('status', costs, ({ status }) => status, { atMost: 200 });
  // A file is as large as what was asked for, so only its blocks are judged.
  const pages = costs.filter(({ cold }) => !cold.isFile);
  const unit = ' ms';
  for (const view of ['warm', 'cold']) {
    judge(`${view} CPU`, pages, (cost) => cost[view].cpu, { atMost: SIZES[name].mostCpu, unit });
    judge(`${view} block`, costs, (cost) => cost[view].block, { atMost: LONGEST_BLOCK_MS, unit });
  }
  judge('sent', pages, ({ cold }) => cold.kB, { atMost: MOST_KB, unit: ' kB' });
}

async function measurePages(figure, stack, name) {
  const pages = await pagesAt(await stack.addLms('moodle'), SIZES[name]);
  const server = await startServer(stack.env);
  const costs = [];
  try {
    for (const page of pages) costs.push(await measure(server, page));
  } finally {
    server.stop();
  }
  report(figure, name, costs);
}

export async function run(figure, named) {
  const all = [...Object.keys(SIZES), ...Object.keys(SECTIONS)];
  if (named.some((name) => !all.includes(name))) throw new Error(`Choose among ${all.join(', ')}.`);
  const stack = await startStack({ worker: false });
  try {
    for (const name of all.filter((one) => named.length === 0 || named.includes(one))) {
      if (name in SIZES) await measurePages(figure, stack, name);
      else await SECTIONS[name](figure, await largeCourse(stack));
    }
  } finally {
    await stack.close();
  }
}
