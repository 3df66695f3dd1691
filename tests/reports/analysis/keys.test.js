import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range } from '#itemwise/psychometrics/arithmetic';
import { sheetsOf } from '#itemwise/reports/answers';
import { likelyKeys } from '#itemwise/reports/keys';
import { answersOf, markedAnswers, simulateChoices } from './classes.js';

function flagged(answers) {
  return [...likelyKeys(sheetsOf(answers), answers)]
    .filter(([, key]) => !key.second)
    .map(([{ item }, key]) => ({ item, ...key }));
}

const keysWith = (item, key) => Array(10).fill(0).with(item, key);

test('a moved key is named, and sound keys are left alone', () => {
  const flags = range(100).flatMap((seed) =>
    flagged(markedAnswers(simulateChoices(seed, { students: 50, items: 10 }), keysWith(3, 2), 4)),
  );
  assert.ok(flags.filter(({ item, option }) => item === 3 && option === 0).length >= 90);
  assert.ok(flags.filter(({ item }) => item !== 3).length <= 5);
});

test('a hard question with a popular trap keeps its key', () => {
  const choices = simulateChoices(1, { students: 200, items: 10 });
  const ranked = choices.toSorted(
    (one, other) => one.filter(Boolean).length - other.filter(Boolean).length,
  );
  ranked.forEach((chosen, rank) => (chosen[0] = rank < 45 ? 0 : rank % 5 ? 1 : 2));
  assert.deepEqual(flagged(markedAnswers(choices, keysWith(0, 0), 4)), []);
});

test('a key that nobody chose is flagged, unless the class is tiny', () => {
  const unanimous = (students) =>
    markedAnswers(
      range(students).map(() => Array(10).fill(0)),
      keysWith(9, 1),
      4,
    );
  assert.deepEqual(flagged(unanimous(20)), [
    { item: 9, option: 0, chosenBy: 20, answered: 20, didBest: false },
  ]);
  assert.deepEqual(flagged(unanimous(5)), []);
});

test('a regrade clears the flag in its own quiz only', () => {
  const rows = simulateChoices(2, { students: 160, items: 10 }).flatMap((chosen, student) =>
    chosen.map((choice, item) => {
      const quiz = student % 2 ? 'regraded' : 'as written';
      const key = item === 0 && quiz === 'as written' ? 1 : 0;
      return { student, item, quiz, choice: `${choice}`, correct: choice === key };
    }),
  );
  const answers = answersOf(rows, {
    describe: (item) => ({ options: ['0', '1', '2', '3'], key: item === '0' ? '1' : '0' }),
  });
  const sheets = sheetsOf(answers);
  const found = likelyKeys(sheets, answers);
  assert.deepEqual(
    sheets.map(({ quiz, columns }) => [quiz, found.get(columns[0])?.option]),
    [
      ['as written', 0],
      ['regraded', undefined],
    ],
  );
});
