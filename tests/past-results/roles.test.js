import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readFileAnswers } from '#itemwise/workflows/past-results/read-file';
import { itemwise, scratchFolder } from '../support/cli.js';
import { read, table } from './saved.js';

const lines = (...rows) => rows.flat().join('\n');
const HEAD = 'Name,Q1,Q2,Q3';
const CLASS = ['Ines,1,1,1', 'Omar,0,1,0', 'Pia,1,0,1', 'Raj,0,0,1'];
const MARKS = { Ines: 'Q1+ Q2+ Q3+', Omar: 'Q1- Q2+ Q3-', Pia: 'Q1+ Q2- Q3+', Raj: 'Q1- Q2- Q3+' };
const beside = (heading, cells, head = HEAD) =>
  lines(
    `${head},${heading}`,
    CLASS.map((row, at) => `${row},${cells[at]}`),
  );

test('a total is no question, whatever it is headed', async () => {
  for (const [heading, cells] of [
    ['Quiz 1', [100, 0, 100, 0]],
    ['Test 2', [100, 33, 67, 33]],
    ['Week 3', [3, 1, 2, 1]],
    ['Week 3 /3', [3, 1, 2, 1]],
    ['Possible Points', [3, 3, 3, 3]],
  ]) {
    const { marks, leftOut } = await read(beside(heading, cells));
    assert.deepEqual([marks, leftOut.length], [MARKS, 1], heading);
    const worded = await read(beside(heading, cells, 'Name,Cells,Genes,Plants'));
    assert.deepEqual([...worded.items.keys()], ['Cells', 'Genes', 'Plants'], heading);
  }
  for (const heading of ['Q4', 'Essay 1'])
    assert.equal((await read(beside(heading, [2, 0, 2, 0]))).items.size, 4);
});

test('a column of possible points gives its question’s full marks', async () => {
  const rows = ['Ines,2,2,1,1', 'Omar,1,2,0,1', 'Pia,0,2,1,1'];
  for (const head of [
    'Score 1,Possible Points 1,Score 2,Possible Points 2',
    'Q1,Q1 Max,Q2,Q2 Max',
  ]) {
    const { marks } = await read(lines(`Name,${head}`, rows));
    const signs = Object.values(marks).map((own) => own.replace(/[^+-]/g, ''));
    assert.deepEqual(signs, ['++', '--', '-+']);
  }
});

test('a row of sums is neither full marks nor a student', async () => {
  for (const label of ['Points', 'Marks', 'Yhteensä']) {
    const { marks, leftOut } = await read(lines(HEAD, CLASS, `${label},2,2,3`));
    assert.deepEqual([marks, leftOut], [MARKS, ['row 6: a summary, not a student']]);
  }
  assert.deepEqual((await read(lines(HEAD, CLASS, 'Points,2,3,3'))).marks, MARKS);
  assert.equal((await read(lines(HEAD, CLASS, 'Points,1,2,1'))).marks.Ines, 'Q1+ Q2- Q3+');
});

test('a key, points and topics may stand above the headings', async () => {
  const above = ['Topic:,Rocks', 'Answer key:,B,A,C', 'Topic,Ice,Ice,Clay'];
  const file = await read(lines(above, HEAD, 'Ines,B,A,D', 'Omar,C,A,C'));
  assert.deepEqual(file.marks, { Ines: 'Q1+ Q2+ Q3-', Omar: 'Q1- Q2+ Q3+' });
  assert.equal(file.items.get('Q3').concept, 'Clay');
  const numbered = await read(lines(',KEY,1,2,4', 'ID,Name,1,2,3', '7,Ines,1,3,4'));
  assert.deepEqual(numbered.marks, { 7: '1+ 2- 3+' });
});

test('a smudge or a double mark is wrong, and is no option', async () => {
  const sheet = lines('id,Q1,Q2', 'Key,A,AB', '1,A,AB', '2,*,A', '3,AB,AC', '4,B,AB');
  const { marks, items } = await read(sheet);
  assert.deepEqual([marks[2], marks[3]], ['Q1- Q2-', 'Q1- Q2-']);
  assert.deepEqual(
    [...items.values()].map(({ options }) => [...options.keys()].join()),
    ['A,B', 'AB,A,AC'],
  );
});

test('part marks are handed on as shares of full marks', async () => {
  const creditIn = async (content, superscore = false) => {
    const { file, takers } = await readFileAnswers({ responses: table(content), superscore });
    const { credit, student, correct } = file.answers;
    const shares = Array.from(
      credit ?? [],
      (share, at) => `${takers[student[at]].id} ${share} ${correct[at]}`,
    );
    return shares.sort();
  };
  const sheet = lines('id,attempt,Q1 /4,Q2', 'a,1,1,1', 'a,2,3,0', 'b,1,4,0', 'c,1,-1,1');
  const others = ['b 0 0', 'b 1 1', 'c 0 0', 'c 1 1'];
  assert.deepEqual(await creditIn(sheet), ['a 0.25 0', 'a 1 1', ...others]);
  assert.deepEqual(await creditIn(sheet, true), ['a 0.75 0', 'a 1 1', ...others]);
  assert.deepEqual(await creditIn(lines(HEAD, CLASS)), []);
});

const roles = (columns = {}, rows = {}) => ({
  roles: {
    columns: new Map(Object.entries(columns)),
    rows: new Map(Object.entries(rows).map(([number, role]) => [Number(number), role])),
  },
});

test('what the instructor chooses overrules every proposal', async () => {
  const sheet = lines('Nimi,Q1,Q2,Q3,Score', 'Oikein,B,A,C,D', 'Mode,B,B,C,D', 'Testi,A,A,A,A');
  const chosen = roles(
    { Nimi: 'name', E: 'question', q2: 'ignore' },
    { 2: 'key', 3: 'student', 4: 'ignore' },
  );
  const file = await read(sheet, chosen);
  assert.deepEqual(file.marks, { Mode: 'Q1+ Q3+ Score+' });
  assert.deepEqual(file.leftOut, ['column Q2: not a question', 'row 4: you chose to ignore it']);
  const total = await read(beside('Quiz 1', [100, 0, 100, 0]), roles({ 'Quiz 1': 'question' }));
  assert.equal(total.items.size, 4);
  const long = lines('Koe,2026,B', 'Kuka,Mikä,Pisteet', 'Ines,a,1', 'Ines,b,0', 'Omar,a,9');
  const told = roles({ A: 'name', B: 'item', C: 'mark' }, { 2: 'headings', 5: 'ignore' });
  assert.deepEqual((await read(long, told)).marks, { Ines: 'a+ b-' });
});

test('a choice that fits nothing is refused', async () => {
  for (const [chosen, message, content = lines(HEAD, CLASS)] of [
    [roles({ Q9: 'ignore' }), /no column has the heading or letter "Q9"/],
    [roles({}, { 9: 'key' }), /row 9: it is empty/],
    [roles({}, { 1: 'headings', 2: 'headings' }), /row 2: only one row/],
    [roles({ A: 'ignore' }), /known export/, 'name,id,11: One,1.0\nInes,1,a,1'],
  ])
    await assert.rejects(read(content, chosen), { name: 'Problem', message });
});

test('the command lists the roles, and takes corrections as options', async () => {
  const path = join(scratchFolder(), 'sheet.csv');
  writeFileSync(path, lines('Name,Q1,Q2,Q3,Room 4', 'Oikein,B,A,C,', 'Ines,B,A,D,A'));
  const run = (...more) => itemwise(['analyze', path, '--dry-run', ...more]);
  const refused = await run();
  assert.match(
    refused.stderr,
    /not a mark.*Columns: A \(Name\) name; B-E \(Q1 to Room 4\) question.*--row/s,
  );
  const { understood, roles } = JSON.parse(
    (await run('--row', '2=key', '--column', 'Room 4=ignore', '--json')).stdout,
  );
  assert.deepEqual([understood.students, understood.items], [1, 3]);
  assert.deepEqual(roles.rows, [
    { row: 1, role: 'headings' },
    { row: 2, role: 'key' },
  ]);
  assert.match((await run('--row', '2=teacher')).stderr, /one of student, ignore/);
});
