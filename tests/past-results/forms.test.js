import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { matrixCsv } from '#itemwise/formats/past-results/matrix';
import { readFileAnswers } from '#itemwise/workflows/past-results/read-file';
import { needsShared, sharedPath } from '../support/shared.js';
import { LAYOUTS } from './layouts.js';
import { csv, read, SAVED_FORMS, table, workbook, xlsx } from './saved.js';

const answersIn = async (bytes) =>
  (await readFileAnswers({ responses: table(bytes), superscore: false })).file.answers;

/** All that the fit and the classical statistics are given. */
const marksOf = ({ student, item, correct }) => Buffer.from([student, item, correct].join('|'));

const small = {
  keys: [...'ABCAB'],
  chosen: ['ABCAB', 'ABCDA', 'B CAB', 'EEAAB', 'ACCB ', 'DBBAC', 'ABDAB', 'CBCAE'].map((row) =>
    [...row].map((letter) => letter.trim()),
  ),
};

test('every layout, saved in every form, gives the same marks and choices', async () => {
  const expected = marksOf(await answersIn(csv(LAYOUTS.long(small))));
  for (const [layout, rowsOf] of Object.entries(LAYOUTS)) {
    const rows = [...rowsOf(small)];
    const choices = ({ items }) => items.map(({ options, key }) => [options.length, key]);
    const clean = await answersIn(csv(rows));
    for (const [form, save] of Object.entries(SAVED_FORMS)) {
      const answers = await answersIn(save(rows)).catch((error) =>
        assert.fail(`${layout}, ${form}: ${error}`),
      );
      assert.deepEqual(marksOf(answers), expected, `${layout}, ${form}`);
      assert.deepEqual(choices(answers), choices(clean), `${layout}, ${form}`);
    }
  }
});

test(
  'sat12 is the same long, wide and lettered, in every form',
  needsShared('irt/data/sat12'),
  async () => {
    const file = (name) => readFileSync(sharedPath(`irt/data/sat12/${name}.csv`));
    const letter = (number) => ' ABCDE'[Number(number)].trim();
    const keys = parse(file('key'), { from: 2 }).map(([, key]) => letter(key));
    const students = new Map();
    for (const [student, , choice] of parse(file('choices'), { from: 2 }))
      students.set(student, [...(students.get(student) ?? []), letter(choice)]);
    const expected = marksOf(await answersIn(file('responses')));
    for (const layout of ['long', 'scores', 'lettered']) {
      const rows = [...LAYOUTS[layout]({ keys, chosen: [...students.values()] })];
      for (const [form, save] of Object.entries(SAVED_FORMS))
        assert.ok(marksOf(await answersIn(save(rows))).equals(expected), `${layout}, ${form}`);
    }
  },
);

const anyClass = fc.integer({ min: 2, max: 6 }).chain((items) => {
  const row = (...cells) =>
    fc.array(fc.constantFrom(...cells), { minLength: items, maxLength: items });
  const rows = fc.array(row('A', 'B', 'C', null), { maxLength: 8 });
  // The first two students leave no question unseen, and no empty cell in doubt.
  return fc.tuple(row('A', 'B', 'C'), rows).map(([keys, rest]) => ({
    keys,
    chosen: [keys, keys.map(() => 'D'), ...rest],
  }));
});

test('questions not shown are missing in each layout, and an exported matrix reads back', async () => {
  await fc.assert(
    fc.asyncProperty(anyClass, async (sat) => {
      const long = await answersIn(csv(LAYOUTS.long(sat)));
      assert.equal(long.correct.length, sat.chosen.flat().filter(Boolean).length);
      const exported = [
        ...matrixCsv(
          long,
          long.items.map(({ id }) => id),
        ),
      ].join('');
      const others = ['scores', 'lettered', 'canvas'].map((name) => csv(LAYOUTS[name](sat)));
      for (const bytes of [exported, ...others])
        assert.deepEqual(marksOf(await answersIn(bytes)), marksOf(long));
    }),
    { seed: 1, numRuns: 60 },
  );
});

/** Overwrites, inserts or cuts at a few places. */
const damageTo = (length, piece) =>
  fc.array(fc.tuple(fc.nat(length), fc.constantFrom(0, 1, 5, 60, length), piece), {
    minLength: 1,
    maxLength: 4,
  });

const damaged = (bytes, edits) =>
  edits.reduce(
    (all, [at, cut, piece]) =>
      Buffer.concat([all.subarray(0, at), Buffer.from(piece), all.subarray(at + cut)]),
    bytes,
  );

const PIECES = fc.oneof(
  fc.constantFrom('', ...',;"\n\t-09/:', 'NA', 'Key', '-1', '1e999', '__proto__', '\uFEFF'),
  fc.uint8Array({ maxLength: 3 }),
);

async function readsOrSaysWhy(responses, key) {
  const files = {
    responses: table(responses),
    key: key && table(key, 'key.csv'),
    superscore: false,
  };
  const outcome = await readFileAnswers(files).catch((error) => error);
  if (outcome instanceof Error) {
    assert.equal(outcome.name, 'Problem', outcome.stack);
    assert.match(outcome.message, /^(results|key)\.csv(, row \d+:)? \S/);
    return;
  }
  const { answers, understood } = outcome.file;
  assert.ok(understood.responses > 0);
  answers.choice.forEach((option, at) =>
    assert.ok(option < answers.items[answers.item[at]].options.length),
  );
}

for (const [layout, rowsOf] of Object.entries(LAYOUTS)) {
  test(`a damaged file of the ${layout} layout is read, or refused with a reason`, async () => {
    const bytes = csv(rowsOf(small));
    const check = (edits) => readsOrSaysWhy(damaged(bytes, edits));
    await fc.assert(fc.asyncProperty(damageTo(bytes.length, PIECES), check), {
      seed: 2,
      numRuns: 200,
    });
  });
}

test('so is a damaged key, a damaged workbook, and a damaged sheet in a sound one', async () => {
  const choices = csv([...LAYOUTS.lettered(small)].toSpliced(1, 1));
  const key = csv([['item', 'key'], ...small.keys.map((letter, at) => [`Q${at + 1}`, letter])]);
  const book = xlsx(LAYOUTS.scores(small));
  const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const sheet = Buffer.from(
    `<row r="1">${text('A1', 'id')}${text('B1', 'Q1')}${text('C1', 'Q2')}</row><row r="2"><c r="A2" s="0"><v>7</v></c><c r="B2" t="b"><v>1</v></c><c r="C2"><v>0</v></c></row>`,
  );
  const cases = [
    [key, (bytes) => readsOrSaysWhy(choices, bytes)],
    [book, readsOrSaysWhy],
    [sheet, (bytes) => readsOrSaysWhy(workbook({ Sheet: bytes.toString() }))],
  ];
  for (const [bytes, check] of cases) {
    const property = fc.asyncProperty(damageTo(bytes.length, PIECES), (edits) =>
      check(damaged(bytes, edits)),
    );
    await fc.assert(property, { seed: 3, numRuns: 200 });
  }
});

test('a workbook keeps leading zeros, and its formats round no mark', async () => {
  const text = (value) =>
    `<c t="inlineStr"><is><r><t>${value}</t></r><rPh><t>aid</t></rPh></is></c>`;
  const number = (value, style) => `<c s="${style}"><f>1+1</f><v>${value}</v></c>`;
  const rows = [
    ['id', 'date', 'Q1', 'Q2'].map(text),
    [number(7, 1), number(46_001.5, 3), number(1, 0), number(1, 0)],
    [number(7, 1), number(46_001.25, 3), number(0.6, 2), number(1, 2)],
    [number(8, 1), number(46_001.25, 3), number(1, 2), number(0, 2)],
  ];
  const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0000"/></numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs>${[0, 164, 1, 22].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`;
  const sheet = rows.map((cells) => `<row>${cells.join('')}</row>`).join('');
  const { marks } = await read(workbook({ Sheet: sheet }, { 'styles.xml': styles }));
  assert.deepEqual(marks, { '0007': 'Q1- Q2+', '0008': 'Q1+ Q2-' });
});

test('a workbook past a limit, or with two tables, is refused', async () => {
  const rows = [...LAYOUTS.scores(small)];
  const vast = xlsx(rows);
  // The size that the zip's directory declares for its last entry.
  vast.writeUInt32LE(2 ** 30, vast.lastIndexOf('PK\x01\x02') + 24);
  const entity = '<!DOCTYPE sst [<!ENTITY a "aaaa">]><sst/>';
  const refusals = [
    [vast, /Unpacks to more than 250 MB/],
    [workbook({ Sheet: `${'<a>'.repeat(200)}${'</a>'.repeat(200)}` }), /nested more than 100 deep/],
    [workbook({ Sheet: '' }, { 'sharedStrings.xml': entity }), /defines entities/],
    [workbook({ Sheet: '<row><c r="ZZZZZZ1"><v>1</v></c></row>' }), /A cell of row 1 is damaged/],
    [xlsx([Array(3000).fill('x'.repeat(100_000))]), /holds over 250 MB of text/],
    [xlsx(rows, { 'Section B': rows }), /has a table on both "Section B" and "Results"/],
  ];
  for (const [bytes, message] of refusals)
    await assert.rejects(read(bytes), { name: 'Problem', message });
});
