// Whether reading a file of results grows in step with it, up to a campus's 2.5 million responses.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '#itemwise/domain/random';
import { range } from '#itemwise/psychometrics/arithmetic';
import { LAYOUTS } from '../../tests/past-results/layouts.js';
import { csv, xlsx } from '../../tests/past-results/saved.js';
import { inNewProcess } from './child.js';
import { folderOf, newFolder } from './sets.js';

const STUDENTS = [500, 5000, 50_000];
const ITEMS = 50;

function classOf(students) {
  const random = seededRandom(students);
  const letter = () => 'ABCDE'[Math.floor(5 * random())];
  const keys = range(ITEMS).map(letter);
  const chosen = range(students).map(() => keys.map((key) => (random() < 0.5 ? key : letter())));
  return { keys, chosen };
}

/** The simulated campus has 20,000 items in many quizzes, which only the long form can hold. */
function campusFiles() {
  const lines = readFileSync(join(folderOf('campus-1'), 'responses.csv'), 'utf8').split('\n');
  return (students) => lines.slice(0, 1 + (lines.length * students) / STUDENTS.at(-1)).join('\n');
}

/** The smaller files are read three times, since a short run is the noisier. */
async function leastOf(path, students) {
  const runs = [];
  for (let run = 0; run < (students < STUDENTS.at(-1) ? 3 : 1); run++)
    runs.push(await inNewProcess('timed-read.js', [path]));
  const least = (field) => Math.min(...runs.map((run) => run[field]));
  return { responses: least('responses'), cpu: least('cpu'), megabytes: least('megabytes') };
}

export async function measureReading(figure) {
  const path = join(newFolder(), 'results');
  const files = {
    campus: campusFiles(),
    ...Object.fromEntries(
      Object.entries(LAYOUTS).map(([name, rowsOf]) => [name, (n) => csv(rowsOf(classOf(n)))]),
    ),
    'scores in xlsx': (students) => xlsx(LAYOUTS.scores(classOf(students))),
  };
  for (const [name, bytesOf] of Object.entries(files)) {
    const sizes = [];
    for (const students of STUDENTS) {
      writeFileSync(path, bytesOf(students));
      sizes.push(await leastOf(path, students));
    }
    rmSync(path);
    const { responses, cpu, megabytes } = sizes.at(-1);
    const growth = (field) =>
      Math.max(...sizes.slice(1).map((size, at) => size[field] / sizes[at][field]));
    figure(`${name}: CPU for ${responses.toLocaleString('en')} responses`, cpu, { unit: ' s' });
    figure(`${name}: memory added`, megabytes, { unit: ' MB' });
    figure(`${name}: time for ten times the rows`, growth('cpu'), { atMost: 12, unit: 'x' });
    figure(`${name}: memory for ten times the rows`, growth('megabytes'), {
      atMost: 12,
      unit: 'x',
    });
  }
}
