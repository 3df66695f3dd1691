// A notice says what happened, also when that was nothing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { all, draftQuiz, publishedQuiz, startQuiz, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const quiz = await publishedQuiz(lms, { questions: 2 });
const noticeOn = (page) => textOf(page, 'main > .box');

test('writing that has ended is not called cancelled', async () => {
  assert.match(noticeOn(await quiz.post('/cancel')), /had already ended/);
});

test('only questions that a quiz lacked are called added', async () => {
  const draft = await draftQuiz(lms, { questions: 0 });
  const bank = await (await draft.open()).follow('a[href*="?quiz="]');
  const item = all(bank, '[name=item]').map((box) => box.getAttribute('value'));
  await draft.post('/reuse', { item: item[0] });
  assert.match(noticeOn(await draft.post('/reuse', { item })), /Added 1 question,/);
  assert.match(noticeOn(await draft.post('/reuse', { item })), /Nothing was added/);
});

test('an attempt that its student submitted first is not called submitted for them', async () => {
  const attempt = await startQuiz(lms, quiz, lms.sample.students[0]);
  const page = await (await quiz.open('/grades')).follow('a[href*="/students/"]');
  await attempt.submit('#attempt');
  assert.match(
    noticeOn(await page.submit('form[action$="/submit"]')),
    /had already been submitted/,
  );
});

test('a regrade promises no grades while scores are withheld', async () => {
  const held = await publishedQuiz(lms, { questions: 2, settings: { score: 'withheld' } });
  await takeQuiz(lms, held, lms.sample.students[0], 1);
  const page = await (await held.open('/grades')).follow('[data-regrade]');
  const applied = await (await page.submit('#propose', { rule: 'drop' })).submit('#apply');
  assert.match(noticeOn(applied), /^Regraded\. Nothing goes to the gradebook until you release/);
});
