import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { configure } from '#itemwise/plumbing/settings';
import { eventually } from '../../support/eventually.js';
import { all, textOf } from '../../support/quiz.js';
import { useStack } from '../../support/stack.js';
import { DRAFTS, LECTURE, replyOf } from './replies.js';

const stack = await useStack();
let lms;
before(async () => (lms = await stack.addLms('moodle')));

async function newQuizForm(...files) {
  const course = lms.addCourse({ title: 'Rivers' });
  lms.enrol(course, lms.sample.instructor, 'teacher');
  for (const [at, body] of files.entries()) lms.addContent(course, { name: `Week ${at}.md`, body });
  return (await lms.launch({ person: lms.sample.instructor, course })).follow('#new-quiz');
}

const finished = (page) =>
  eventually(async () => {
    const latest = await page.browser.open(page.url);
    assert.equal(textOf(latest, '#writing'), undefined);
    return latest;
  });
const ask = async (form, fields) => finished(await form.submit('#use-assistant', fields));
const paste = async (page, reply) => finished(await page.submit('#add-reply', { reply }));

test('a pasted reply is checked, cited and reviewed, and what was left out is named', async () => {
  const page = await ask(await newQuizForm(LECTURE), { count: '4', instructions: 'Use farms' });
  assert.match(
    textOf(page, '#prompt'),
    /Base level is the lowest[^]*Use farms[^]*Write 4 questions/,
  );
  assert.match(textOf(page, '#goes-to-provider'), /goes to your own provider/);
  assert.match((await page.follow('#download-prompt')).text, /Base level is the lowest/);

  const prose = await page.submit('#add-reply', { reply: 'I would love to help!' });
  assert.match(textOf(prose, '[role=alert]'), /No question was found/);
  assert.equal(textOf(prose, '[name=reply]'), 'I would love to help!');

  const invented = { ...DRAFTS[2], quote: 'Glaciers pluck blocks from the rock beneath them.' };
  const cut = replyOf([DRAFTS[0], DRAFTS[1], invented, DRAFTS[2]]).slice(0, -200);
  const review = await paste(page, cut);
  assert.equal(all(review, '[data-item]').length, 2);
  assert.match(textOf(review, '[data-item] .source mark'), /^A meander grows/);
  assert.match(all(review, '[data-item]')[1].textContent, /24 m³\/s/);
  assert.match(
    textOf(review, '#writing-outcome'),
    /Took 2 of the reply's 4[^]*Number 3 \(“[^”]*land at the mouth[^]*quotation is not in[^]*Number 4[^]*cut short/,
  );

  const again = await paste(await review.follow('#assistant-offer a'), replyOf(DRAFTS));
  assert.equal(all(again, '[data-item]').length, 3);
  assert.equal(textOf(again, '#writing-outcome').match(/it repeats/g).length, 2);
});

test('where the definition writer falls short, one click gives the prompt for the rest', async () => {
  const review = await finished(await (await newQuizForm(LECTURE)).submit('#write-questions'));
  const rest = 10 - all(review, '[data-item]').length;
  const page = await finished(await review.submit('#assistant-offer button'));
  assert.match(textOf(page, '#prompt'), new RegExp(`Write ${rest} questions`));
});

test('a long selection comes in parts that leave nothing out', async () => {
  const long = (topic) =>
    Array.from(
      { length: 900 },
      (_, n) =>
        `Sample ${n} of the ${topic} survey held ${topic}${n} and ${topic}${3 * n} once dried.`,
    ).join('\n\n');
  const first = await ask(await newQuizForm(long('dune'), long('marsh')));
  const second = await first.follow('[aria-label=Parts] a:last-child');
  assert.match(
    textOf(first, '#prompt'),
    /Sample 0 of the dune[^]*Sample 899 of the dune[^]*Write 5/,
  );
  assert.match(textOf(second, '#prompt'), /Sample 899 of the marsh[^]*Write 5/);
});

test('an operator can turn it off', async (t) => {
  const form = await newQuizForm(LECTURE);
  const page = await ask(form);
  configure({ ...stack.env, ALLOW_OWN_ASSISTANT: 'false' });
  t.after(() => configure(stack.env));
  assert.equal((await page.browser.open(page.url)).status, 403);
  assert.equal((await page.follow('#download-prompt')).status, 403);
  const offNow = await page.browser.open(form.url);
  assert.equal(textOf(offNow, '#use-assistant'), undefined);
});
