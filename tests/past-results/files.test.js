import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { toCsv } from '#itemwise/formats/csv';
import { readResponses } from '#itemwise/formats/past-results/read';
import { table } from './saved.js';
import { answersOf } from '../reports/analysis/classes.js';

async function read(content, key) {
  const rows = [];
  const files = { responses: table(content, 'responses.csv'), key: key && table(key, 'key.csv') };
  await readResponses(files, ({ student, responses }) =>
    rows.push(...responses.map(({ item, correct }) => [student, item, correct])),
  );
  return rows;
}

const CLEAN = 'student,item,correct\nZoë,007,1\nZoë,q 2,0\n';

const SAVED_AS = {
  'a Windows spreadsheet':
    '\uFEFFsep=;\r\nStudent;Item;Correct\r\nZoë;007;1,0\r\nZoë;q\u00A02;0,0\r\n;;\r\n',
  'Windows CSV': Buffer.from(CLEAN, 'latin1'),
  'Unicode text': Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
  'a titled export':
    'Week 3, results\n\nStudent ID,Notes,Question,Correct\n Zoë ,"a, b",007, TRUE\n\nZoë,, "q 2",false',
  'two files joined': 'student,item,correct\rZoë,007,1\rstudent,item,correct\nZoë,q 2,0',
};

for (const [name, content] of Object.entries(SAVED_AS)) {
  test(`a file saved as ${name} reads like a clean one`, async () => {
    assert.deepEqual(await read(content), [
      ['Zoë', '007', true],
      ['Zoë', 'q 2', false],
    ]);
  });
}

test('choices are marked against the key in any case, and a blank is wrong', async () => {
  const rows = await read(
    'student,item,choice\ns,a,b\ns,b,3.0\ns,c,\n',
    'Item;Key\na;B\nb;3\nc;1\n',
  );
  assert.deepEqual(
    rows.map((row) => row[2]),
    [true, true, false],
  );
});

test('what cannot be read is refused with its file, row and cause', async () => {
  const key = 'item,key\na,1\n';
  const refusals = [
    [[''], /responses\.csv is empty/],
    [['student,item,correct\n'], /no responses/],
    [['who,what\nAda,1\n'], /row 1: no heading row has .*"student", "item" and "correct"/],
    [['student,item,correct,correct\n'], /two columns are headed "correct"/],
    [[`${CLEAN}\ns,a,2\n`], /responses\.csv, row 5: "2" is neither right nor wrong/],
    [[`${CLEAN}s,a,NA\n`], /row 4: "NA"/],
    [[`${CLEAN},a,1\n`], /row 4: its student is empty/],
    [[`${CLEAN}s,a\n`], /row 4: it ends before the "correct" column/],
    [[`${CLEAN}Doe, Jo,a,1\n`], /row 4: it has 4 cells under 3 headings/],
    [[`${CLEAN}"s,a,1\n`], /row 4: a quote is not closed/],
    [[Buffer.from([0xd0, 0xcf, 0x11, 0xe0, 0, 0])], /not text or an xlsx workbook/],
    [[`${CLEAN}Zoë,007,0\n`], /row 4: this student has different answers to item "007"/],
    [['student,item,choice\ns,a,A\nt,a,B\n', key], /on most questions nobody chose the key/],
    [['student,item,choice\ns,a,1\n'], /Give a key file/],
    [['student,item,choice\ns,b,1\n', key], /row 2: item "b" has no key in .*key\.csv/],
    [
      ['student,item,choice\ns,a,1\n', `${key}a,2\n`],
      /key\.csv, row 3: item "a" has the key "2" here and "1" above/,
    ],
  ];
  for (const [files, message] of refusals)
    await assert.rejects(read(...files), { name: 'Problem', message });
});

test('any ids survive being written and read', async () => {
  const id = fc
    .tuple(
      fc.constantFrom('x', '=', "'", "'-"),
      fc.string({ unit: fc.constantFrom(...'aé0 ,;"\n\t|') }),
    )
    .map((parts) => `${parts.join('')}x`);
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.tuple(id, id, fc.boolean()), {
        minLength: 1,
        selector: ([student]) => student,
      }),
      async (rows) => {
        const cells = rows.map(([student, item, correct]) => [student, item, Number(correct)]);
        assert.deepEqual(await read(toCsv([['student', 'item', 'correct'], ...cells])), rows);
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});

test('exported text cannot run as a formula, and numbers stay numbers', () => {
  assert.equal(toCsv([['=1+1', '@a', '-b', -0.5, null]]), "\uFEFF'=1+1,'@a,'-b,-0.5,\n");
});

test('first attempts count, or each item’s best when superscoring', () => {
  const attempts = [
    [10, 'a', 1],
    [10, 'c', 1],
    [2, 'a', 0],
    [2, 'b', 1],
    [10, 'b', 0],
  ];
  const rows = attempts.map(([attempt, item, correct]) => ({
    student: 's',
    attempt,
    item,
    correct,
  }));
  const marks = ({ items, correct }) => items.map(({ id }, at) => `${id}${correct[at]}`);
  assert.deepEqual(marks(answersOf(rows)), ['a0', 'b1']);
  assert.deepEqual(marks(answersOf(rows, { superscore: true })), ['a1', 'b1', 'c1']);
  const unnumbered = rows.map((row) => ({ ...row, attempt: 1 }));
  assert.throws(() => answersOf(unnumbered), /student "s" has different answers to item "a"/);
});
