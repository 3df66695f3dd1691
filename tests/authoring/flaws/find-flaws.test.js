import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { findFlaws } from '#itemwise/authoring/flaws/find-flaws';
import { reversalIn } from '#itemwise/authoring/flaws/wording';
import { seededRandom } from '#itemwise/domain/random';
import { needsShared, sharedPath } from '../../support/shared.js';

/** Options are separated by " | ", and the key is the first. */
const question = (stem, options) => ({ stem, options: options.split(' | '), answer: 0 });
const rulesOf = (...questions) =>
  findFlaws(questions).map((flaws) => flaws.map(({ rule }) => rule));

const ROCKS = 'basalt | shale | marble | chalk';

const FLAWED = [
  [
    'longest-option-is-key',
    'Why do tides occur?',
    'The Moon and Sun pull unevenly on the oceans | Wind | Ocean currents | Rainfall',
  ],
  [
    'stem-word-in-key',
    'Which rock forms from layers of sediment?',
    'layered rock | molten rock | igneous rock',
  ],
  [
    'convergent-key',
    'What is in granite?',
    'quartz and mica | quartz and halite | quartz and talc | calcite and mica',
  ],
  ['absolute-terms', 'What do rivers do?', 'They carry silt | They never flood | They lack fish'],
  [
    'absolute-terms',
    'What do rivers do?',
    'They carry silt | They all flow south | They hold only rain',
  ],
  ['grammatical-cue', 'A narrow strip of land between seas is an', 'isthmus | peninsula | delta'],
  ['grammatical-cue', 'An ________ joins two land masses.', 'isthmus | peninsula | delta'],
  ['grammatical-cue', '________ are rivers of ice.', 'Glaciers | Moraine | Fjord'],
  ['all-of-the-above', 'Which is a rock?', 'basalt | shale | All of the above.'],
  ['all-of-the-above', 'Which is a rock?', 'basalt | shale | all of these answers are correct'],
  ['none-of-the-above', 'Which is a rock?', 'basalt | wood | None of these'],
  ['options-refer-to-each-other', 'Which is a rock?', 'basalt | shale | Both A and B'],
  ['options-refer-to-each-other', 'Which is a rock?', 'basalt | shale | Option A, if it is cold'],
  ['unmarked-negation', 'Which of these is not sedimentary?', ROCKS],
  ['unmarked-negation', 'All of the following hold carbon except:', ROCKS],
  ['unmarked-negation', 'Which rock is least likely to hold fossils?', ROCKS],
  ['duplicate-options', 'Which rock is volcanic?', 'basalt | The shale | shales.'],
  ['duplicate-options', 'What encloses it?', 'a wall | cell membrane | plasma membrane'],
  [
    'duplicate-options',
    'What does heat raise?',
    'the mass | the rate of reaction | the reaction rate',
  ],
  ['course-logistics', 'When are office hours?', 'Monday | Tuesday | Friday'],
  ['course-logistics', 'On which day is Homework 2 due?', 'Monday | Tuesday | Friday'],
  ['outside-reference', 'Which rock is marked in Figure 3.2?', ROCKS],
  ['outside-reference', 'According to the table above, which is densest?', ROCKS],
];

const SOUND = [
  ['Which of these is **not** sedimentary?', ROCKS],
  ['Which of these is NOT sedimentary?', ROCKS],
  ['Which name is given to rock that does not hold fossils?', ROCKS],
  ['Which rock is at least half feldspar?', ROCKS],
  ['A narrow strip of land between seas is a(n) ________.', 'isthmus | peninsula | delta'],
  ['Which genotype is heterozygous?', 'Aa | AA | aa'],
  ['What is printed?', '`[1, 2]` | `(1, 2)` | `{1, 2}`'],
  ['What is the slope?', '-1 | 1 | 0.1 | 1.0'],
  ['What follows?', 'Heat causes motion | Motion causes heat | Heat cannot cause motion'],
  ['Which antigens are present?', 'A and B | A | B | Rh'],
  ['Which prevents scurvy?', 'vitamin C | vitamin A | vitamin D'],
  ['What is true of primes?', 'They are always whole | They are never even | They are always odd'],
  ['Where is the water table highest?', 'a marsh | a dune | a ridge'],
  [
    '| Rock | Density |\n|---|---|\n| P | 3 |\n| Q | 2 |\n\nIn the table above, which sinks first?',
    'P | Q',
  ],
  ['¿Qué roca es volcánica?', 'basalto | caliza | mármol'],
  ['どれが火山岩ですか。', '玄武岩 | 石灰岩 | 大理石'],
];

for (const [rule, stem, options] of FLAWED) {
  test(`${rule}: ${stem} ${options}`, () =>
    assert.deepEqual(rulesOf(question(stem, options)), [[rule]]));
}

for (const [stem, options] of SOUND) {
  test(`no flaw: ${stem.slice(-50)}`, () =>
    assert.deepEqual(rulesOf(question(stem, options)), [[]]));
}

test('a reworded question is a repeat, and the message names the first', () => {
  const flaws = findFlaws([
    question('Which rock is white and soft?', 'chalk | slate | flint'),
    question('Which rock forms when lava cools quickly?', ROCKS),
    question('The rock formed when lava cools quickly is called ____.', 'Basalt | slate | flint'),
  ]);
  assert.deepEqual(
    flaws.map((list) => list.length),
    [0, 0, 1],
  );
  assert.match(flaws[2][0].message, /question 2\b/);
});

test('questions that share only their frame are not repeats', () => {
  const rules = rulesOf(
    question('Which statement is true?', 'Ice floats | Lead floats'),
    question('Which statement is true?', 'Salt dissolves | Sand dissolves'),
    question('What is 2 + 6?', '8 | 9 | 10'),
    question('What is 3 + 5?', '8 | 9 | 10'),
    question('Granite is an igneous rock.', 'True | False'),
    question('Basalt is an igneous rock.', 'True | False'),
  );
  assert.deepEqual(rules.flat(), []);
});

const sums = (count, answerAt) =>
  Array.from({ length: count }, (_, n) => ({
    stem: `How many metres are there in ${n + 1} kilometres?`,
    options: [1, 10, 100, 1000].map((factor) => `${(n + 1) * factor}`),
    answer: answerAt(n),
  }));

test('crowded keys are flagged on as many questions as must change', () => {
  const rules = rulesOf(...sums(12, () => 2)).flat();
  assert.deepEqual(rules, Array(9).fill('unbalanced-key-positions'));
});

test('keys placed at random are seldom called unbalanced', () => {
  const random = seededRandom(1);
  const banks = Array.from({ length: 100 }, () => sums(20, () => Math.floor(random() * 4)));
  assert.ok(banks.filter((bank) => rulesOf(...bank).flat().length > 0).length <= 4);
});

test('finds the one repeat among thousands of questions from one template', () => {
  const bank = sums(3000, (n) => n % 4);
  const flaws = findFlaws([
    ...bank,
    { ...bank[2500], stem: 'In 2501 kilometres, how many metres?' },
  ]);
  assert.deepEqual(
    flaws.flat().map(({ rule }) => rule),
    ['duplicate-item'],
  );
  assert.match(flaws[3000][0].message, /question 2501\b/);
});

test('any text gives one list a question', () => {
  const text = fc.string({ unit: 'grapheme' });
  const any = fc.record({
    stem: text,
    options: fc.array(text, { minLength: 2, maxLength: 5 }),
    answer: fc.nat(1),
  });
  fc.assert(
    fc.property(fc.array(any, { maxLength: 4 }), (bank) => findFlaws(bank).length === bank.length),
    { seed: 1 },
  );
});

const NAEP = 'questions/difficulty/naep-history.jsonl';
test('few professionally written questions are flagged', needsShared(NAEP), () => {
  const rows = readFileSync(sharedPath(NAEP), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const distinct = [...new Map(rows.map((row) => [row.stem + row.options, row])).values()];
  assert.ok(findFlaws(distinct).filter((flaws) => flaws.length > 0).length < distinct.length / 10);
});

test('a reversal is found however it is marked', () => {
  for (const word of ['not', 'NOT', '**not**', '<b>not</b>']) {
    assert.equal(reversalIn(`Which of these is ${word} a rock?`), 'not');
  }
  assert.equal(reversalIn('Which rock, if it is not dense, floats?'), undefined);
});

test('options that use each part equally often do not converge on the key', () => {
  const options =
    'It warms and rises | It warms and sinks | It cools and rises | It cools and sinks';
  assert.deepEqual(rulesOf(question('What does the air do?', options)), [[]]);
});
