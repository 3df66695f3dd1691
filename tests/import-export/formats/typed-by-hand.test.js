import assert from 'node:assert/strict';
import { test } from 'node:test';
import { read, reasons } from './banks.js';

const keys = ({ bank }) => bank.items.map(({ options, answer }) => options[answer]);
const refused = ({ leftOut }) => leftOut.filter(({ kept }) => !kept).map(({ place }) => place);
const sheet = (headings, ...rows) =>
  read('bank.csv', [`Question,${headings},Answer`, ...rows].join('\n'));
const numbered = (headings, ...answers) =>
  sheet(headings, ...answers.map((one) => `q,x,y,z,${one}`));

test('one stray number moves no other key, and counting from 0 is always said', async () => {
  const stray = await numbered('Choice 1,Choice 2,Choice 3', 1, 0, 2);
  assert.deepEqual([keys(stray), refused(stray)], [['x', 'y'], ['row 3']]);
  assert.equal(keys(await numbered('A,B,C', 0, ...Array(20).fill(1)))[0], 'x');
  assert.deepEqual(keys(await numbered('Choice 0,Choice 1,Choice 2', 1, 3, 2)), ['y', 'z']);
  const fromZero = await numbered('Choice 1,Choice 2,Choice 3', 0, 2, 0);
  assert.deepEqual(keys(fromZero), ['x', 'z', 'x']);
  assert.equal(reasons(fromZero).match(/with A as 0/g).length, 3);
});

test('among answers in words, a number is a value and a bare label is in doubt', async () => {
  const reading = await sheet(
    'A,B,C',
    'q,oak,elm,ash,elm',
    'q,0.50,1.50,2.50,1.5',
    'q,3.0,6.0,9.0,6',
    'q,Group B,Group O,Group A,B',
    'q,oak,elm,ash,Option C',
  );
  assert.deepEqual([keys(reading), refused(reading)], [['elm', '1.50', '6.0', 'ash'], ['row 5']]);
  assert.match(reasons(reading), /other rows answer in words.*"Option B"/);
});

test('an answer may give both letter and text, if they agree', async () => {
  const rows = await sheet(
    'Type,A,B',
    'q,Multiple choice (single answer),oak,elm,b. Elm',
    'q,MC,oak,elm,A) elm',
    'q,Multiple Choice Multiple Answer,oak,elm,A',
  );
  assert.deepEqual([keys(rows), refused(rows)], [['elm', undefined], ['row 3']]);
  assert.equal(rows.bank.items[1].kind, 'multiple');
  const aiken = await read(
    'a.txt',
    ['B) elm', 'A) elm'].map((key) => `Q?\nA) oak\nB) elm\nANSWER: ${key}\n`).join(''),
  );
  assert.deepEqual([keys(aiken), refused(aiken)], [['elm'], ['line 5']]);
});

test('a sign inside a line of GIFT invents no option', async () => {
  const reading = await read(
    'bank.gift',
    ['Q {\n=9 #as 3*3 is ~9\n~6\n}', 'Q {\n=n \\= 9\n~6\n}', 'Q {=9 ~6}', 'Q {=F# ~G}'].join(
      '\n\n',
    ),
  );
  assert.deepEqual([keys(reading), refused(reading)], [['n = 9', '9', 'F'], ['line 1']]);
  assert.match(reasons(reading), /Write it as \\= or \\~.*\n.*Write it as \\#/);
});

test('feedback in Aiken joins neither an option nor the next stem', async () => {
  const reading = await read(
    'bank.txt',
    `One?\nA) x\nB) y\nANSWER: A\nExplanation: first
Two?\nA) x\nB) y\nRationale: second\nANSWER: B
Three?\nA) x\nFeedback: no\nB) y\nFeedback: yes\nANSWER: B\n\nFeedback: third,\nwrapped

Four?\nA) x\nB) y\tC) z\nANSWER: A
Five?\nA) x\nB) y\nPoints: 2\nANSWER: A
Feedback: is it a loop?\nA) x\nB) y\nANSWER: A\nExplanation: last\n`,
  );
  assert.deepEqual(
    reading.bank.items.map((one) => [
      one.stem,
      one.options.join(),
      one.explanation,
      one.rationales.join(),
    ]),
    [
      ['One?', 'x,y', 'first', ','],
      ['Two?', 'x,y', 'second', ','],
      ['Three?', 'x,y', 'third,\\\nwrapped', 'no,yes'],
      ['Feedback: is it a loop?', 'x,y', 'last', ','],
    ],
  );
  assert.deepEqual(refused(reading), ['line 21', 'line 25']);
  assert.match(reasons(reading), /share a line.*\n"Points: 2" is among its options/);
});
