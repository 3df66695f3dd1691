import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { configure } from '#itemwise/plumbing/settings';
import { ItemChecks } from '#itemwise/store/item-details';
import { ModelCalls } from '#itemwise/store/writing-jobs';
import { uploadBank } from '../../support/bank-files.js';
import { eventually } from '../../support/eventually.js';
import { startModelServer } from '../../support/model-server.js';
import { all, draftQuiz, typedQuestion } from '../../support/quiz.js';
import { useStack } from '../../support/stack.js';

let refusal;
const model = await startModelServer({
  intercept: () => refusal,
  script: {
    solve: () => ({
      solutions: [{ number: 1, working: 'It fits.', answer: ['A'], alsoRight: '' }],
    }),
  },
});
Object.assign(process.env, model.env);
after(() => model.close());
const stack = await useStack();
const lms = await stack.addLms('moodle');

const shows = (quiz, ...patterns) =>
  eventually(async () => {
    const cards = all(await quiz.open(), 'article[data-item]');
    assert.equal(cards.length, patterns.length);
    for (const [at, card] of cards.entries()) assert.match(card.textContent, patterns[at]);
  });
const CONFIRMED = /solved this without seeing the key/;

test('typed questions are solved blind, once each, from the budget', async () => {
  const quiz = await draftQuiz(lms, { questions: 1 });
  await quiz.post('/items/new', { ...typedQuestion(2), answer: '2' });
  await shows(quiz, CONFIRMED, /the model answered “A”, where the key is C/);
  const [first, second, ...more] = model.calls.map(({ prompt }) => prompt);
  assert.deepEqual([first.replaceAll(/\d/g, ''), more], [second.replaceAll(/\d/g, ''), []]);
  assert.doesNotMatch(first, /Explanation|Rationale/);
  assert.equal(await ModelCalls.countDocuments({ institutionId: lms.institutionId }), 2);
});

test('questions imported to the bank are solved too', async () => {
  const line = { stem: 'Which metal is liquid?', options: ['Iron', 'Mercury'], answer: 1 };
  const home = await (await draftQuiz(lms, { questions: 0 })).open();
  await (
    await uploadBank(home, 'one.jsonl', JSON.stringify(line))
  ).submit('#import', { into: 'bank' });
  const disputed = { institutionId: lms.institutionId, 'checks.message': /the key is B/ };
  await eventually(async () => assert.ok(await ItemChecks.exists(disputed)));
});

test('a failing model or a low budget reads "not checked", and the next change tries again', async (t) => {
  t.after(() => configure(stack.env));
  refusal = { status: 401 };
  const quiz = await draftQuiz(lms, { questions: 1 });
  await shows(quiz, /Key not checked: .*OPENAI_API_KEY/);

  refusal = undefined;
  model.calls.length = 0;
  configure({ ...stack.env, COURSE_TOKEN_BUDGET: '1500' });
  await quiz.post('/items/new', typedQuestion(2));
  await shows(quiz, ...Array(2).fill(/Key not checked: .*kept for writing/));
  assert.equal(model.calls.length, 0);

  configure(stack.env);
  await quiz.post('/items/new', typedQuestion(3));
  await shows(quiz, CONFIRMED, CONFIRMED, CONFIRMED);
});
