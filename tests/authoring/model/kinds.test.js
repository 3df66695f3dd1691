import assert from 'node:assert/strict';
import test from 'node:test';
import fc from 'fast-check';
import { draftSchema } from '#itemwise/authoring/model/draft';
import { inspectDrafts } from '#itemwise/authoring/model/inspection';
import { asChoice } from '#itemwise/domain/choice-question';
import { KIND_NAMES, kindOf } from '#itemwise/domain/kinds/index';
import { keyInWords, sampleLayout } from '#itemwise/domain/question';
import { questionsIn } from '../../support/model-server.js';
import { keyOf, requestFor, scripted } from './fixtures.js';

const QUOTE = 'The speed of a body is the distance that it covers divided by the time taken.';
const documents = [{ path: 'motion.md', passages: [{ locator: 'page 1', text: QUOTE }] }];
const draft = (question, answer, more) =>
  draftSchema().parse({ quote: QUOTE, question, explanation: 'Divide.', answer, ...more });
const inspected = (...drafts) => inspectDrafts(drafts, requestFor({ documents }), {});
const wrong = (...texts) => texts.map((text) => ({ text, why: `Not ${text}.` }));
const letterOf = ({ options }, text) => 'ABCDEF'[options.indexOf(text)];

const mistakes = ['t / d', 'd * t', 'd - t'].map((formula) => ({
  formula,
  why: `Not ${formula}.`,
}));
const speed = (kind, d = 100, t = 8) => ({
  ...{ kind, formula: 'd / t', decimals: 2, unit: 'm/s', mistakes },
  variables: [
    { name: 'd', value: d },
    { name: 't', value: t },
  ],
});
const RUN = 'A hare runs 100 m in 8 s. How fast is it?';

/** A draft, a solver's right answer to it and a wrong one. */
const CASES = {
  'single-calculation': [draft(RUN, speed('single-calculation')), () => ['12.5'], ['12.4']],
  numeric: [draft(RUN, speed('numeric')), () => ['12.50'], ['800']],
  calculated: [
    draft('A hare runs {{d}} m in {{t}} s. How fast is it?', {
      ...speed('calculated'),
      variables: [
        { name: 'd', min: 50, max: 200 },
        { name: 't', min: 5, max: 9 },
      ],
    }),
    ({ stem }) => [stem.match(/\d+/g).reduce((d, t) => (d / t).toFixed(2))],
    ['1'],
  ],
  multiple: [
    draft('Select all the units of speed.', {
      ...{ kind: 'multiple', right: ['knot', 'mph'] },
      wrong: wrong('watt', 'acre'),
    }),
    (shown) => ['knot', 'mph'].map((text) => letterOf(shown, text)),
    ['A', 'B', 'C'],
  ],
  text: [
    draft('What is distance over time?', { kind: 'text', accepted: ['speed'] }),
    () => ['Speed'],
    ['pace'],
  ],
  blanks: [
    draft('Covering 9 m in 3 s is a [[1]] of [[2]] m/s.', {
      kind: 'blanks',
      gaps: [{ accepted: ['speed'], wrong: ['force', 'mass'] }, { formula: '9 / 3' }],
    }),
    ({ stem }) => [/([A-C])\. speed/.exec(stem)[1], '3'],
    ['A', '27'],
  ],
  matching: [
    draft('Match each quantity with its unit.', {
      kind: 'matching',
      pairs: [
        { prompt: 'Distance', match: 'metre' },
        { prompt: 'Time', match: 'second' },
      ],
      unmatched: ['gram'],
    }),
    (shown) => ['metre', 'second'].map((text) => letterOf(shown, text)),
    ['A', 'A'],
  ],
  essay: [draft('Why is a mean speed misleading?', { kind: 'essay', guide: 'Names a stop.' })],
};

for (const [name, [written, solved, miss]] of Object.entries(CASES)) {
  test(`${name}: it is kept only if the blind solver reaches its key`, async (t) => {
    let answerTo = solved;
    const { write, callsTo } = await scripted(t, {
      script: {
        write: () => ({ plan: [], questions: [written] }),
        solve: (_, { prompt }) => ({
          solutions: questionsIn(prompt).map((shown, at) => ({
            ...{ number: at + 1, working: '', alsoRight: '' },
            answer: answerTo(shown),
          })),
        }),
      },
    });
    const request = { documents, count: 1, kinds: KIND_NAMES };
    const { items, shortfall } = await write(request);
    assert.equal(items[0]?.kind, name.replace('-calculation', ''), shortfall);
    if (!solved) return assert.deepEqual([callsTo('solve'), items[0].checks], [[], []]);
    if (name.includes('calculat'))
      assert.deepEqual(questionsIn(callsTo('solve')[0].prompt)[0].options, []);
    answerTo = () => miss;
    assert.match((await write(request)).shortfall, /^Wrote 0 .*its key is wrong/);
  });
}

test('code computes the key and the wrong options, in order of size', () => {
  const [{ question }] = inspected(draft(RUN, speed('single-calculation')));
  const { options, rationales } = asChoice(question);
  assert.deepEqual(options, ['0.08 m/s', '12.50 m/s', '92.00 m/s', '800.00 m/s']);
  assert.deepEqual(rationales, ['Not t / d.', '', 'Not d - t.', 'Not d * t.']);
  assert.equal(keyOf(question), '12.50 m/s');
});

test('values are shown as fractions, money or powers of ten', () => {
  const keyWith = (changes) =>
    keyOf(inspected(draft(RUN, { ...speed('single-calculation', 3, 16), ...changes }))[0].question);
  assert.equal(keyWith({ asFractions: true, unit: '' }), '3/16');
  assert.equal(keyWith({ formula: '-d', unit: '$' }), '−$3.00');
  assert.equal(keyWith({ formula: 't * 80000', decimals: 1 }), '1,280,000 m/s');
  assert.equal(keyWith({ formula: 't * 800 + 0.5', unit: '$' }), '$12,800.50');
  assert.equal(keyWith({ formula: 'd / 7e9', decimals: null }), '\\(4.29 \\times 10^{-10}\\) m/s');
});

test('a calculation is refused if a mistake gives the right value, or the formula none', () => {
  const noteOn = (answer) => inspected(draft(RUN, answer))[0].findings[0].note;
  assert.match(noteOn(speed('single-calculation', 4, 2)), /three mistakes whose values differ/);
  assert.match(noteOn(speed('numeric', 4, 0)), /has no value/);
  assert.match(noteOn({ ...speed('numeric'), formula: 'import("fs")' }), /cannot be read/);
});

test('a typed number is right when it is exact, or rounded as asked, and wrong when 2% off', () => {
  const numbers = [fc.integer({ min: 1, max: 99_999 }), fc.integer({ min: 1, max: 999 })];
  const property = fc.property(...numbers, fc.nat(4), (d, t, decimals) => {
    const [{ question }] = inspected(draft(RUN, { ...speed('numeric', d, t), decimals }));
    const credit = (typed) => kindOf(question).credit(question.key, typed, sampleLayout(question));
    const off = 1.02 * (d / t) + 10 ** -decimals;
    assert.deepEqual(
      [String(d / t), (d / t).toFixed(decimals), String(off)].map(credit),
      [1, 1, 0],
      keyInWords(question),
    );
  });
  fc.assert(property, { seed: 1 });
});

test('questions share a scenario, and one that has it alone keeps it in its stem', () => {
  const on = (scenario, question) => draft(question, speed('numeric'), { scenario });
  const [one, other, alone] = inspected(
    on('A hare runs 100 m in 8 s.', 'How fast is it?'),
    on('A hare runs 100 m in 8 s.', 'How far does it go in each second?'),
    on('A fox runs 100 m in 8 s.', 'How fast is it?'),
  ).map(({ question }) => question);
  assert.equal(one.stimulus.text, 'A hare runs 100 m in 8 s.');
  assert.deepEqual(other.stimulus, one.stimulus);
  assert.deepEqual(
    [alone.stimulus, alone.stem],
    [null, 'A fox runs 100 m in 8 s.\n\nHow fast is it?'],
  );
});
