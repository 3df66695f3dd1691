import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createAnswerer } from '#itemwise/authoring/answerer/answer';
import { createChecker } from '#itemwise/authoring/check-items';
import { documents, ridge } from './course.js';

const answerer = createAnswerer(documents);
const chosen = (stem, options) => options[answerer({ stem, options })?.answer];
const check = (question) => createChecker(documents)([question])[0];

test('answers a definition, and cites the sentence behind it', () => {
  const { answer, evidence } = answerer(ridge);
  assert.equal(answer, 1);
  assert.deepEqual(evidence, {
    path: 'landforms.md',
    locator: 'Glaciers',
    quote: 'A **moraine** is a ridge of rubble pushed up by moving ice.',
  });
});

test('answers with whole clauses as options', () => {
  const options = ['rivers flood', 'snowfall exceeds melting', 'the wind moves sand'];
  assert.equal(chosen('Glaciers advance when', options), options[1]);
});

test('matches a synonym through WordNet', () => {
  assert.equal(chosen('What debris does ice leave?', ['cirque', 'moraine']), 'moraine');
});

test('does not take a denial for support', () => {
  assert.equal(chosen('Which landforms migrate with the wind?', ['mesas', 'dunes']), 'dunes');
});

test('turns round for NOT, and combines options for "all of the above"', () => {
  const loads = ['sand', 'silt', 'clay'];
  assert.equal(chosen('Which do rivers **NOT** carry?', [...loads, 'snowfall']), 'snowfall');
  assert.equal(chosen('Rivers carry', [...loads, 'All of the above']), 'All of the above');
  assert.equal(chosen(ridge.stem, [...ridge.options, 'All of the above']), 'moraine');
});

test('has no opinion on another subject, or between equal options', () => {
  assert.equal(answerer({ stem: 'Who wrote the first opera?', options: ['Peri', 'Verdi'] }), null);
  assert.equal(answerer({ stem: ridge.stem, options: ['moraine', 'moraine'] }), null);
});

test('works in a script without spaces', () => {
  const text = '线粒体是细胞进行呼吸的场所。叶绿体是植物进行光合作用的场所。';
  const inChinese = createAnswerer([{ path: 'a.md', passages: [{ locator: '细胞', text }] }]);
  assert.equal(inChinese({ stem: '光合作用的场所是？', options: ['线粒体', '叶绿体'] }).answer, 1);
});

test('neither the key nor the order of options changes the suggestion', () => {
  const orders = fc.shuffledSubarray(ridge.options, { minLength: 4 });
  fc.assert(
    fc.property(orders, fc.nat(3), (options, answer) => {
      assert.equal(options[check({ ...ridge, options, answer }).suggestedAnswer], 'moraine');
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('any text gives no opinion, or chances that sum to 1', () => {
  const word = fc.constantFrom(
    'ice ',
    'not ',
    'delta ',
    '____',
    '?',
    '**',
    'a and b',
    'none of these',
    '',
  );
  const text = fc.string({ unit: word, maxLength: 4 });
  fc.assert(
    fc.property(text, fc.array(text, { minLength: 2, maxLength: 5 }), (stem, options) => {
      const { chances = [1] } = answerer({ stem, options }) ?? {};
      assert.ok(Math.abs(chances.reduce((sum, chance) => sum + chance) - 1) < 1e-9);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a wrong key fails the second opinion, which names the place to look', () => {
  const opinionOn = (question) =>
    check(question).verdicts.find((v) => v.check === 'second-opinion');
  assert.equal(opinionOn(ridge).passed, true);
  const { passed, message } = opinionOn({ ...ridge, answer: 2 });
  assert.equal(passed, false);
  assert.match(message, /option B, “moraine” \(landforms\.md, Glaciers\)/);
});

test('a distractor from the same topic is closer than one from another', () => {
  const [cirque, key, delta] = check(ridge).closeness;
  assert.equal(key, null);
  assert.ok(delta >= 0 && delta < cirque && cirque < 1);
});

test('with no materials there are flaws, and the key is not checked', () => {
  const [item] = createChecker([])([
    { ...ridge, options: [...ridge.options, 'None of the above'] },
  ]);
  assert.equal(item.suggestedAnswer, null);
  assert.deepEqual(
    item.verdicts.map(({ check, passed }) => [check, passed]),
    [
      ['none-of-the-above', false],
      ['second-opinion', null],
    ],
  );
});

test('one word of the stem beside an option is an accident, not evidence', () => {
  const stem = 'Which channel shows the summit?';
  assert.equal(answerer({ stem, options: ['Delta', 'Cirque'] }), null);
});

const unchecked = ({ suggestedAnswer, evidence, verdicts }) => {
  const { passed, message } = verdicts.find((one) => one.check === 'second-opinion');
  assert.deepEqual([suggestedAnswer, evidence, passed], [null, null, null]);
  assert.match(message, /not checked/);
};

test('nothing found, or weak evidence, is no pass and no suggestion', () => {
  unchecked(check({ stem: 'Who wrote the first opera?', options: ['Peri', 'Verdi'], answer: 0 }));
  const weak = {
    stem: 'What is shaped by ice?',
    options: ['moraine', 'cirque', 'delta'],
    answer: 0,
  };
  assert.notEqual(answerer(weak), null);
  unchecked(check(weak));
});

test('an answer key among the files is no evidence', () => {
  const keys = documents.map((one) => ({ ...one, path: 'Exam 1 answers.md' }));
  unchecked(createChecker(keys)([ridge])[0]);
});
