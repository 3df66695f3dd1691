import assert from 'node:assert/strict';
import { test } from 'node:test';
import { read, xlsx } from './saved.js';

const lines = (...rows) => rows.flat().join('\n');
const rulesOf = ({ rules }) => rules.join('\n');
const refuses = (content, message, key) =>
  assert.rejects(read(content, { key }), { name: 'Problem', message });

/** Reads the rows as text and as a workbook, which must agree. */
async function readBoth(...rows) {
  const file = await read(lines(...rows));
  const typed = (cell) => (/^\d+(\.\d+)?$/.test(cell) ? Number(cell) : cell);
  assert.deepEqual(await read(xlsx(rows.flat().map((row) => row.split(',').map(typed)))), file);
  return file;
}

const HEAD = 'Name,Q1,Q2,Q3';
const CLASS = ['Ines,1,1,0', 'Omar,0,1,0', 'Pia,1,0,1', 'Raj,0,0,1'];
const MARKS = { Ines: 'Q1+ Q2+ Q3-', Omar: 'Q1- Q2+ Q3-', Pia: 'Q1+ Q2- Q3+', Raj: 'Q1- Q2- Q3+' };
const KEY = 'Key,B,A,C';
const CHOICES = ['Ines,B,A,D', 'Omar,C,A,A', 'Pia,B,D,C', 'Raj,A,B,C'];

test('a key spelled unlike the answers is matched, named or refused', async () => {
  const answers = ['Ines,TRUE,false,oak', 'Omar,F,FALSE,elm'];
  const file = await readBoth(HEAD, 'Solution,T,f,ash', answers);
  assert.deepEqual(file.marks, { Ines: 'Q1+ Q2+ Q3-', Omar: 'Q1- Q2+ Q3-' });
  assert.match(rulesOf(file), /^Nobody chose the key of Q3,/);
  await refuses(
    lines(HEAD, answers),
    /row 2: it has "TRUE" for "Q1", whose key is "A"/,
    'Q1,Q2,Q3\nA,B,oak',
  );
  await refuses(
    'student,item,choice\n1,Q1,oak',
    /row 2: .* nobody chose the key/,
    'item,key\nQ1,A',
  );
  const moodle = 'Last name,Status,Response 1\nOkoro,Finished,True\nSato,Finished,False';
  assert.deepEqual((await read(moodle, { key: 'item,key\n1,T' })).marks, {
    Okoro: 'Q1+',
    Sato: 'Q1-',
  });
});

test('rows about the questions are no students, whatever they are called', async () => {
  for (const [above, below] of [
    [[], ['Ease,0.5,0.5,0.5']],
    [[], ['Keskiarvo,0.51,0.48,0.52', 'Hajonta,0.51,0.48,0.52', ',50%,50%,50%']],
    [
      ['Weighting,1,1,1', 'Skill,recall,apply,recall'],
      ['Max,1,1,1', 'Min,0,0,0'],
    ],
    [[], ['Mean mark (of 4),1,1,1', '# right,2,2,2']],
  ]) {
    const file = await readBoth(HEAD, above, CLASS, below);
    assert.deepEqual(file.marks, MARKS);
    assert.equal(file.leftOut[0].split(':')[0].split(',').length, above.length + below.length);
  }
  const lettered = await readBoth(HEAD, KEY, 'Topic,Cells,Genes,Cells', CHOICES, 'Missed by,2,2,2');
  assert.deepEqual(lettered.marks, MARKS);
  assert.equal(lettered.items.get('Q2').concept, 'Genes');
});

test('a student at either end stays one, though unusual', async () => {
  for (const row of ['Max,1,0,1', 'Uma,0.5,0.5,0', 'Uma,1,1,1', 'Uma,0.3,1,0', 'S17,0.3,0.7,0.3']) {
    assert.deepEqual((await read(lines(HEAD, row, CLASS))).leftOut, [], row);
    assert.deepEqual((await read(lines(HEAD, CLASS, row))).leftOut, [], row);
  }
});

test('each version is marked by its own key, or the file is refused', async () => {
  const rows = [
    'Name,Version,Q1,Q2',
    'Key,1,A,B',
    'Ines,1,A,B',
    'Omar,2,B,A',
    'Pia,2,A,A',
    'Raj,,,',
  ];
  assert.deepEqual((await readBoth(rows, 'Key 2,2,B,A')).marks, {
    Ines: 'Q1 (1)+ Q2 (1)+',
    Omar: 'Q1 (2)+ Q2 (2)+',
    Pia: 'Q1 (2)- Q2 (2)+',
  });
  await refuses(lines(rows), /row 4: its "Version" is "2", which has no key/);
  await refuses(lines(rows.toSpliced(1, 1)), /row 2: .* no key of its own/, 'item,key\n1,A\n2,B');
  await refuses(
    'student,form,item,choice\n1,X,Q1,A\n2,Y,Q1,B',
    /row 3: .* several versions/,
    'item,key\nQ1,A',
  );
  assert.deepEqual((await read('Name,Form,Q1,Q2\nKey,,A,B\nKeya,A,A,B')).marks, {
    Keya: 'Q1+ Q2+',
  });
});

test('unfinished attempts are left out in any spelling, and an unknown status is named', async () => {
  const states = ['COMPLETE', 'Paused', 'not_submitted', 'In-Progress', 'started'];
  for (const rows of [
    ['id,Status,Q1,Q2', ...states.map((state, id) => `${id},${state},1,0`)],
    ['student,Status,item,score', ...states.map((state, id) => `${id},${state},Q1,1`)],
  ]) {
    const file = await readBoth(rows);
    assert.deepEqual(file.leftOut, ['row 4,5,6: the attempt was not finished']);
    assert.match(rulesOf(file), /status "Paused" as finished/);
  }
});

test('absences, blanks and unmarked choices are told apart', async () => {
  const file = await readBoth(
    HEAD,
    KEY,
    'Uma,abs,abs,abs',
    'Vic,Blank,.,C',
    'Wen,Z,Z,Z',
    'Xia,*,A,C',
    CHOICES,
  );
  assert.deepEqual(file.leftOut, ['row 3: no question was answered']);
  assert.match(rulesOf(file), /no option .* 2 rows \(5, 6\).*\nCounted 2 blank answers/);
  const plastics = await read('id,Q1,Q2\nKey,PVC,A\n1,ABS,A\n2,PVC,A');
  assert.equal(plastics.marks[1], 'Q1- Q2+');
  const long = await read('student,item,choice,correct\n1,Q1,A,1\n2,Q1,B,\n3,Q1,,');
  assert.deepEqual([long.marks[3], long.leftOut], ['Q1-', ['answer Q1: not graded yet']]);
});

test('facts about students are no items', async () => {
  const scanned = CLASS.map((row, at) => `${row},Mock,yes,${at % 2},3`);
  assert.deepEqual((await readBoth(`${HEAD},Paper,Passed,Resit,Asked`, scanned)).marks, MARKS);
  const unnamed = await readBoth('Child,Q1,Q2,Q3', KEY, CHOICES);
  assert.deepEqual(Object.values(unnamed.marks), Object.values(MARKS));
});

test('reading true and false as marks is stated', async () => {
  for (const content of ['id,Q1,Q2\n1,yes,no', 'student,item,correct\n1,Q1,F'])
    assert.match(rulesOf(await read(content)), /Took true or yes as a right answer/);
  assert.deepEqual((await read(lines(HEAD, CLASS))).rules, []);
});

test('two names under one id are refused', async () => {
  await refuses('id,Name,Q1,Q2\n5,Ines,1,0\n5,Omar,1,0', /row 3: it has the same id as row 2/);
  await refuses(
    'student id,student name,item,score\n5,Ines,Q1,1\n5,Omar,Q2,0',
    /row 3: .* another name/,
  );
});

test('neither a title nor a student is taken for the headings', async () => {
  for (const title of ['Biology 101,Week 7,Hall 2', 'Name:,Mock exam,Set by,Dr Roy'])
    assert.deepEqual((await readBoth(title, HEAD, CLASS)).marks, MARKS);
  await refuses(lines('Child,Cells,Genes,Plants', CLASS), /no heading row .* begins "Child,/);
});

test('a key row may have a dummy id, and the long form only names', async () => {
  const { marks } = await readBoth('Name,ID,Q1,Q2', 'Answer key,9999,A,B', 'Ines,12,A,B');
  assert.deepEqual(marks, { 12: 'Q1+ Q2+' });
  assert.deepEqual((await read('Full name,Item,Score\nInes,Q1,1')).marks, { Ines: 'Q1+' });
});

test('a key file may be a typed list, but must name the same items', async () => {
  const key = 'Question No.,Solution\n1.,b\n2.,a\n3.,c';
  assert.deepEqual((await read(lines(HEAD, CHOICES), { key })).marks, MARKS);
  await refuses(lines(HEAD, CHOICES), /key.csv names none of them/, 'item,key\nCells,B');
});
