// Each kind as Moodle and people write it, which is not always as we do.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { read, reasons } from './banks.js';
import { answer, FOREIGN, moodle, question } from './foreign.js';

test("Moodle's types come in with their answers, points and random questions", async () => {
  const reading = await read('others.xml', FOREIGN['others.xml']);
  const [cloze, select, text, number, calculated, ordering] = reading.bank.items;
  assert.deepEqual(
    [cloze.stem, cloze.points, cloze.keepOrder],
    ['A [[1]] is [[2]] or [[3]].', 4, true],
  );
  assert.deepEqual(cloze.gaps, [
    { kind: 'text', answers: ['Hz', { text: 'hz', credit: 0.5 }], exact: true, weight: 2 },
    { kind: 'numeric', answers: [{ value: 1.5, tolerance: 0.1 }] },
    { kind: 'single', options: ['a}', 'b & c'], answer: 1 },
  ]);
  assert.deepEqual(
    select.gaps.map(({ options, answer: at }) => [options.join(), at]),
    [
      ['light,sound', 1],
      ['slow,fast', 0],
    ],
  );
  const pool = { title: 'Waves', draw: 2 };
  assert.deepEqual(
    [cloze.section, select.section, select.concept, text.section],
    [pool, pool, 'Sound', undefined],
  );
  assert.deepEqual(
    [text.points, text.answers],
    [
      2.5,
      [
        { text: 'neap*', wildcard: true },
        { text: '2*3', credit: 0.5 },
      ],
    ],
  );
  assert.deepEqual([number.unit, number.answers], ['m', [{ value: 12, tolerance: 0.5 }]]);
  assert.deepEqual(
    [calculated.stem, calculated.formula, calculated.variables[1]],
    [
      'Radius {{r}}, angle {{var_2}}?',
      'pi * pow(r, 2) * ((var_2) * pi / 180)',
      { name: 'var_2', min: 30, max: 60, decimals: 0 },
    ],
  );
  assert.deepEqual(
    [ordering.prompts, ordering.options, ordering.answers],
    [
      ['1', '2', '3'],
      ['ebb', 'slack', 'flood'],
      [0, 1, 2],
    ],
  );
  assert.match(
    reasons(reading),
    /feedback on its gaps.*\n.*feedback on wrong.*\n.*other units.*\n.*outside its range.*\n.*an order.*\n.*STACK[^\n]*$/,
  );
});

test('options that read the same become one, unless a lost colour was all that marked the key', async () => {
  const choice = (...options) =>
    question('multichoice', 'Q', ...options.map((text, at) => answer(text, at === 1 ? 100 : 0)));
  const reading = await read(
    'a.xml',
    moodle(choice('oak', 'oak', 'elm'), choice('oak', '<font color="red">oak</font>', 'elm')),
  );
  assert.deepEqual(
    reading.bank.items.map(({ options, answer: at }) => [options, at]),
    [[['oak', 'elm'], 0]],
  );
  assert.match(reasons(reading), /now one.*\n.*marked differently/);
});

test('a wrong answer that would earn credit here is named', async () => {
  const reading = await read('a.gift', 'CV? {=résumé =%0%resume}');
  assert.match(reasons(reading), /“resume” earns more here/);
});

test('a sheet holds each kind as people type it', async () => {
  const reading = await read(
    'bank.csv',
    `Type,Question,Option A,Option B,Option C,Match A,Match B,Match C,Answer,Unit,Variables,Points,Section,Draw
,Either?,x,y,z,,,,A or C,Week 2,,,Pool,
Select all,Which?,x,y,z,,,,"A, C",,,2,Pool,1
Numerical,How far?,,,,,,,"1,5 m +/- 2%",,,,,
Short answer,Who?,,,,,,,"Ada\nLovelace",,,,,
Matching,Match.,p,q,,one,two,spare,,,,,,
Calculated,Double {{n}}.,,,,,,,2 * n ± 0.1,,n: 1.0 to 9.0,,,
Blanks,It is {1:SA:=here}.,,,,,,,,,,,,
Number,How many?,,,,,,,"1,500",,,,,`,
  );
  const [either, all, number, text, matching, calculated, blanks] = reading.bank.items;
  assert.deepEqual(
    [either.credits, either.section, all.answers, all.points],
    [[1, 0, 1], { title: 'Pool', draw: 1 }, [0, 2], 2],
  );
  assert.deepEqual(
    [number.unit, number.answers],
    ['m', [{ value: 1.5, tolerance: 0.02, relative: true }]],
  );
  assert.deepEqual(
    [text.answers, matching.options, blanks.gaps[0].answers],
    [['Ada', 'Lovelace'], ['one', 'two', 'spare'], ['here']],
  );
  assert.deepEqual(calculated.variables, [{ name: 'n', min: 1, max: 9, decimals: 1 }]);
  assert.match(
    reasons(reading),
    /^Its "unit" column is not read.*\n"1,500" may mean 1500 or 1.5[^\n]*$/,
  );
});

test('a bad line of any kind is named with its cause', async () => {
  for (const [line, cause] of [
    [{ kind: 'riddle' }, /"kind" must be one of single, multiple/],
    [{ kind: 'numeric', answers: ['four'] }, /"answers\[0\]" must be a number/],
    [
      { kind: 'blanks', gaps: [{ kind: 'single', options: ['a', 'b'], answer: 2 }] },
      /"gaps\[0\]\.answer" must be the position/,
    ],
    [
      { kind: 'matching', prompts: ['p'], options: ['a', 'b'], answers: [] },
      /"answers" must hold the position/,
    ],
  ])
    await assert.rejects(read('a.jsonl', JSON.stringify({ stem: 'Q', ...line })), cause);
  const unset = await read(
    'a.jsonl',
    JSON.stringify({ kind: 'calculated', stem: 'Q', variables: [], formula: 'a' }),
  );
  assert.match(reasons(unset), /Give “a” a range/);
});

test('a QTI 2 choice that allows one option is a single choice, whatever it declares', async () => {
  const { bank } = await read(
    'item.xml',
    `<assessmentItem><responseDeclaration identifier="R" cardinality="multiple"><correctResponse><value>b</value></correctResponse></responseDeclaration>
    <outcomeDeclaration identifier="MAXSCORE"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
    <itemBody><div>Q</div><choiceInteraction responseIdentifier="R" maxChoices="1"><simpleChoice identifier="a">x</simpleChoice><simpleChoice identifier="b">y</simpleChoice></choiceInteraction></itemBody></assessmentItem>`,
  );
  assert.deepEqual(
    bank.items.map(({ kind, answer: at, points }) => [kind, at, points]),
    [['single', 1, 1]],
  );
});
