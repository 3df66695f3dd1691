import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Formulas } from '#itemwise/store/formulas';
import { eventually } from '../support/eventually.js';
import { all, draftQuiz, typedQuestion } from '../support/quiz.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const lms = await stack.addLms('canvas');
const quiz = await draftQuiz(lms, { questions: 0 });

test('a formula is put into words when its question is saved, before any page shows it', async () => {
  await addQuestions(lms, quiz, [
    { ...sampleQuestions().single, stem: 'Is \\(\\sqrt{y}\\) real?' },
  ]);
  await eventually(async () => {
    const stored = await Formulas.find({ institutionId: lms.institutionId });
    assert.match(stored.map(({ mathml }) => mathml).join(), /aria-label="the square root of y"/);
  });
  assert.equal(all(await quiz.open(), 'math[aria-label="the square root of y"]').length, 1);
});

test("a formula's place cannot be typed", async () => {
  const stem = 'Is <math data-inline="eg"></math> text?';
  const page = await quiz.post('/items/new', { ...typedQuestion(1), stem });
  assert.equal(all(page, '.stem').at(-1).textContent.trim(), stem);
});
