import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseHTML } from 'linkedom';
import { seededRandom, shuffled } from '#itemwise/domain/random';
import { fileJson } from '#itemwise/workflows/past-results/file-json';
import { itemwise, scratchFolder } from '../support/cli.js';
import { needsShared, sharedPath } from '../support/shared.js';
import { analysisOf } from '../reports/analysis/analysed.js';
import { simulateChoices } from '../reports/analysis/classes.js';
import { EDGE_CASES, unexplained } from '../reports/analysis/edge-cases.js';

const folder = scratchFolder();

function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const analysed = async (path, options) => fileJson(await analysisOf(path, options));

const itemName = (item) => (item === 0 ? '<script>007' : `0${item}`);
const rows = simulateChoices(4, { students: 60, items: 8 }).flatMap((chosen, student) =>
  chosen.map((choice, item) => `s${student},${itemName(item)},${'abcd'[choice]}`),
);
const choices = saved('choices.csv', ['student,item,choice', ...rows].join('\n'));
const keyRows = [...'aacaaaaa'].map(
  (key, item) => `${itemName(item)},${key},topic ${item % 3},${item < 4 ? 'model' : 'human'}`,
);
const key = saved('key.csv', ['item,key,concept,item_group', ...keyRows].join('\n'));

test('the command writes JSON, one self-contained page and the draws, whatever the row order', async () => {
  const [html, draws] = [join(folder, 'report.html'), join(folder, 'draws.csv')];
  const run = await itemwise([
    'analyze',
    choices,
    '--key',
    key,
    '--json',
    '--shorten',
    '4',
    '--html',
    html,
    '--draws',
    draws,
  ]);
  const result = JSON.parse(run.stdout);
  assert.deepEqual([result.students, result.responses, result.quizzes[0].quiz], [60, 480, 'all']);
  const flags = result.items.flatMap(({ item, flags }) =>
    flags.map((flag) => [item, flag.kind, flag.suggestedKey]),
  );
  assert.deepEqual(flags, [['02', 'wrong-key', 'a']]);
  assert.deepEqual(result.differences[0].groups, ['human', 'model']);
  assert.equal(result.quizzes[0].exams.find(({ method }) => method === 'information').concepts, 3);

  const mixed = saved(
    'mixed.csv',
    ['student,item,choice', ...shuffled(rows, seededRandom(1))].join('\n'),
  );
  assert.deepEqual(JSON.parse(JSON.stringify(await analysed(mixed, { key, shorten: 4 }))), result);

  const { document } = parseHTML(readFileSync(html, 'utf8'));
  assert.equal(document.querySelectorAll('script, link, img, a:not([href^="#"])').length, 0);
  assert.equal(
    Number(document.querySelector('#reliability').getAttribute('data-value')),
    result.quizzes[0].reliability.value,
  );
  assert.match(document.querySelector('#advice li').textContent, /Item 02’s key looks wrong/);

  const [headings, ...lines] = readFileSync(draws, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  assert.deepEqual(
    [...headings.slice(0, 3), headings.length],
    ['chain', 'draw', 'mu_a', 2 + 4 + 2 * 8 + 60],
  );
  assert.deepEqual(lines.at(-1).slice(0, 2), ['4', `${lines.length / 4}`]);
  const values = lines
    .map((line) => Number(line[headings.indexOf('b[03]')]))
    .sort((one, other) => one - other);
  assert.ok(
    Math.abs(values[values.length / 2] - result.items.find(({ item }) => item === '03').b.median) <
      0.01,
  );
});

test('the summary leads with the verdict and the fix', async () => {
  const { stdout } = await itemwise(['analyze', choices, '--key', key]);
  assert.match(stdout, /^The quiz: 60 students, 8 items.*\n.*eliability/);
  assert.match(stdout, /^1\. Item 02’s key looks wrong: \d+ of 60 chose a/m);
});

test('bad input and an output that would overwrite it end in a message', async () => {
  const missing = await itemwise(['analyze', join(folder, 'absent.csv'), '--json']);
  assert.deepEqual([missing.status, missing.stdout], [1, '']);
  assert.match(missing.stderr, /Cannot read .*absent\.csv/);
  assert.match(
    (await itemwise(['analyze', choices, '--key', key, '--html', choices])).stderr,
    /would be overwritten/,
  );
  assert.match(readFileSync(choices, 'utf8'), /^student,item,choice/);
});

test('a student has one ability in each course, and unlinked quizzes are said to be', async () => {
  const lines = EDGE_CASES['unlinked groups']
    .split('\n')
    .slice(1)
    .map((line) => {
      const [student, item, correct, quiz] = line.split(',');
      return [student.slice(1) % 40, item, correct, quiz, quiz].join();
    });
  const apart = await analysed(
    saved('courses.csv', ['student,item,correct,quiz,course', ...lines].join('\n')),
  );
  assert.deepEqual(
    [apart.students, apart.abilities.length, apart.scales],
    [40, 80, [['a'], ['b']]],
  );
  const linked = await analysed(
    saved('linked.csv', ['student,item,correct,quiz,other', ...lines].join('\n')),
  );
  assert.deepEqual([linked.abilities.length, linked.scales], [40, [['a', 'b']]]);
});

for (const [name, csv] of Object.entries(EDGE_CASES)) {
  test(`${name} gives a result or a reason`, async () => {
    const { reportFile } = await import('#itemwise/web/past-results/file');
    const analysis = await analysisOf(saved('edge.csv', csv), { shorten: 2 });
    assert.deepEqual(unexplained(fileJson(analysis)), []);
    assert.doesNotMatch(await reportFile('edge', analysis), /NaN|Infinity|undefined/);
  });
}

test('sat12 matches psych, and only i32 is flagged', needsShared('irt/data/sat12'), async () => {
  const path = (name) => sharedPath(`irt/data/sat12/${name}`);
  const { items, quizzes } = await analysed(path('choices.csv'), { key: path('key.csv') });
  const [reference] = JSON.parse(readFileSync(path('classical.json'), 'utf8')).quizzes;
  assert.ok(Math.abs(quizzes[0].kr20 - reference.kr20) < 1e-5);
  for (const [at, theirs] of reference.items.entries()) {
    assert.ok(Math.abs(items[at].pointBiserial - theirs.corrected_point_biserial) < 1e-5);
  }
  assert.deepEqual(
    items.flatMap(({ item, flags }) => flags.map((flag) => [item, flag.suggestedKey])),
    [['i32', '3']],
  );
});
