import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { item, read, reasons, SAMPLE, write } from './banks.js';

const keys = ({ bank }) => bank.items.map(({ options, answer }) => options[answer]);

test("Moodle XML keeps each option's credit, and lists what it cannot", async () => {
  const question = (name, fractions, more = '') =>
    `<question type="multichoice"><name><text>${name}</text></name>
    <questiontext><text>Q</text></questiontext>${more}
    ${fractions.map((fraction, at) => `<answer fraction="${fraction}"><text>o${at}</text></answer>`).join('')}
    </question>`;
  const reading = await read(
    'bank.xml',
    `\n<?xml version="1.0"?><quiz>${[
      '<question type="category"><category><text>$course$/top/Unit 1/AC//DC</text></category></question>',
      question('two', [100, 100]),
      question('half', [100, 50]),
      question('none', [0, 0]),
      question('boxes', [100, 0], '<single>false</single>'),
      question('penalty', [-25, 100], '<hint><text>Think</text></hint>'),
    ].join('')}</quiz>`,
  );
  assert.deepEqual(
    reading.bank.items.map(({ id, kind, credits }) => `${id} ${kind} ${credits}`),
    ['two single 1,1', 'half single 1,0.5', 'boxes multiple undefined', 'penalty single undefined'],
  );
  assert.deepEqual(
    reading.bank.items[3],
    item('penalty', 'Q', ['o0', 'o1'], 1, { concept: 'AC/DC' }),
  );
  assert.deepEqual(
    reading.leftOut.map(({ name, kept }) => `${name} ${kept}`),
    ['none false', 'boxes true', 'penalty true', 'penalty true'],
  );
  assert.match(reasons(reading), /No option.*\n.*part credit is now.*\n.*hints.*\n.*lost marks/);
  assert.equal(reading.leftOut[0].place, 'line 8');
});

test('a broken GIFT question costs only itself', async () => {
  const reading = await read(
    'bank.txt',
    [
      '::open::Q {=a ~b',
      'Q {~%100%a ~b}',
      'One {T}\nTwo {F}',
      'Q {F#no#yes####why}',
      'A note',
    ].join('\r\n\r\n'),
  );
  assert.deepEqual(keys(reading), ['a', 'False']);
  assert.deepEqual(reading.bank.items[1].rationales, ['no', 'yes']);
  assert.deepEqual(
    reading.leftOut.map(({ place }) => place),
    ['line 1', 'line 5', 'line 10'],
  );
  assert.match(reasons(reading), /do not pair up.*\n.*more than one pair.*\n.*description/);
});

test('Aiken is read as people type it, and a lost answer costs one question', async () => {
  const reading = await read(
    'bank.txt',
    `E. coli is a\na. bacterium\nb. virus\nAnswer: a
No key\nA) x\nB) y

Two\nlines\n(A) x\n(B) y\nwrapped\n\nANSWER: B
Bad key\nA) x\nB) y\nANSWER: C
Two keys\nA) x\nB) y\nANSWER: A, B
Skips\nA) x\nC) y\nANSWER: A`,
  );
  assert.deepEqual(
    reading.bank.items.map(({ stem }) => stem),
    ['E. coli is a', 'Two\\\nlines', 'Two keys'],
  );
  assert.deepEqual(keys(reading), ['bacterium', 'y\\\nwrapped', undefined]);
  assert.deepEqual(reading.bank.items[2].answers, [0, 1]);
  assert.deepEqual(
    reading.leftOut.map(({ name, place }) => `${name}, ${place}`),
    ['No key, line 5', 'Bad key, line 16', 'Skips, line 24'],
  );
});

const sheet = (...rows) => read('bank.csv', ['Question,A,B,C,Answer', ...rows].join('\n'));

test("a sheet's answer may be a letter, a number or an option's text", async () => {
  assert.deepEqual(keys(await sheet('q,x,y,z,b', 'q,x,y,z,3', 'q,,,,FALSE')), ['y', 'z', 'False']);
  assert.deepEqual(keys(await sheet('q,x,y,z,X')), ['x']);
  assert.deepEqual(keys(await sheet('q,x,y,z,0', 'q,x,y,z,2')), ['x', 'z']);
  // The other rows tell whether "2" is the second option or the one that reads "2".
  assert.deepEqual(keys(await sheet('q,2,4,6,2', 'q,x,y,z,3')), ['4', 'z']);
  assert.deepEqual(keys(await sheet('q,2,4,6,2', 'q,x,y,z,z')), ['2', 'z']);
  const unclear = await sheet('q,2,4,6,2', 'q,x,y,z,w', 'q,x,y,z,"A, C"', 'q,x,y,z,');
  assert.deepEqual(
    unclear.bank.items.map(({ kind, answers }) => [kind, answers]),
    [['multiple', [0, 2]]],
  );
  assert.match(reasons(await sheet('q,x,x,z,x')), /text of more than one option/);
  assert.match(reasons(unclear), /option B or the text of option A.*\n.*"w".*\n.*blank/);
  assert.equal(unclear.leftOut[2].place, 'row 5');
});

test('a sheet may number its options from 0, or list the wrong ones', async () => {
  assert.deepEqual(keys(await read('a.csv', 'stem,option_0,option_1,answer\nq,x,y,1')), ['y']);
  assert.deepEqual(keys(await read('a.csv', 'Question,Distractor 1,Correct\nq,A,B')), ['B']);
  assert.match(reasons(await sheet('q,x,y,z,1')), /counted with A as 1/);
  assert.match(reasons(await sheet('q,x,y,z,3', 'q,x,y,z,0')), /^Its answer, "0", is not/);
});

test('a sheet is read as people save it', async () => {
  const text =
    'Week 3\t\t\r\n\r\nCORRECT ANSWER\tChoice 2\tChoice 1\t question \tType\r\nA\t2,5\t007\t"Écris\r\n2*3*4"\tMC\r\nx\t\t\tWhere?\tHotspot\r\n';
  const reading = await read('Unicode.txt', Buffer.from(`\uFEFF${text}`, 'utf16le'));
  assert.deepEqual(reading.bank.items, [item(1, 'Écris\\\n2\\*3\\*4', ['007', '2,5'], 0)]);
  assert.match(reasons(reading), /type is Hotspot/);
});

test("a sheet's column that is not read is named", async () => {
  const reading = await read('bank.csv', 'Question,A,B,Answer,Image\nq,x,y,A,map.png\nr,x,y,B,');
  assert.deepEqual(
    reading.leftOut.map(({ place, kept }) => [place, kept]),
    [['row 2', true]],
  );
  assert.match(reasons(reading), /"Image"/);
});

test('exported cells cannot run as formulas, and come back whole', async () => {
  const items = [item('=1+1', '=SUM(A1)', ['-3', '+3', '@a', "'=b"], 0, { concept: '=cmd()' })];
  const csv = await write('csv', { ...SAMPLE, items });
  for (const cell of parse(csv.bytes, { bom: true }).flat()) assert.doesNotMatch(cell, /^[-=+@]/);
  const xlsx = await write('xlsx', { ...SAMPLE, items });
  assert.doesNotMatch(strFromU8(unzipSync(xlsx.bytes)['xl/worksheets/sheet1.xml']), /<f[ >]/);
  for (const { bytes } of [csv, xlsx])
    assert.deepEqual((await read('bank.csv', bytes)).bank.items, items);
});

test('a JSON list of questions is read as JSONL is', async () => {
  const items = SAMPLE.items.slice(0, 3);
  for (const json of [items, { items }]) {
    assert.deepEqual((await read('quiz.json', JSON.stringify(json, null, 2))).bank.items, items);
  }
});

test('a bad line of JSONL is named with its cause', async () => {
  const good = { stem: 'Q', options: ['a', 'b'], answer: 0 };
  for (const [line, cause] of [
    ['{"stem": ', /not JSON/],
    ['[1]', /must be one question/],
    [JSON.stringify({ ...good, answer: 4 }), /"answer" must be the position .* from 0/],
    [JSON.stringify({ ...good, answer: 'B' }), /"answer" must be the position/],
    [JSON.stringify({ ...good, options: ['one', ' '] }), /"options\[1\]" must not be blank/],
    [JSON.stringify({ ...good, stem: undefined }), /"stem" must be text/],
  ]) {
    const reading = read('bank.jsonl', `${JSON.stringify(good)}\n${line}`);
    await assert.rejects(reading, /bank\.jsonl: Line 2/);
    await assert.rejects(reading, cause);
  }
  await assert.rejects(read('bank.jsonl', '\n'), /holds no questions/);
  const bare = await read('bank.jsonl', JSON.stringify(SAMPLE.items.at(-1)));
  assert.match(reasons(bare), /image that is not in the file/);
});
