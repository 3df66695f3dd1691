import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { STRATA, uploadBank, WORKED } from '../../support/bank-files.js';
import { all, draftQuiz, publishedQuiz, regrade, takeQuiz, textOf } from '../../support/quiz.js';
import { useStack } from '../../support/stack.js';
import { read } from '../formats/banks.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('moodle');

async function download(page) {
  const reply = await fetch(
    new URL(page.document.querySelector('#download').getAttribute('href'), page.url),
  );
  const [, name] = /filename="?([^";]+)/.exec(reply.headers.get('content-disposition'));
  return { name, bytes: Buffer.from(await reply.arrayBuffer()) };
}

async function readBack(page) {
  const { name, bytes } = await download(page);
  return (await read(name, bytes)).bank;
}

const keysOf = ({ items }) => items.map(({ options, answer }) => options[answer]);

const quiz = await publishedQuiz(lms);
await takeQuiz(lms, quiz, lms.sample.students[0], 4);
await regrade(quiz, 2, { accept: ['wrong'] });
await regrade(quiz, 3, { accept: ['right', 'worst'] });
await regrade(quiz, 4, { rule: 'drop' });

for (const format of Object.keys(BANK_FORMATS)) {
  test(`${format}: a quiz and the bank go out with their corrected keys`, async () => {
    const page = await (await quiz.open('/export')).follow(`[data-format=${format}]`);
    assert.match(textOf(page, '#left-out'), /dropped it.*Question 4.*another key.*Question 2/s);
    const bank = await readBack(page);
    assert.deepEqual(keysOf(bank), ['right 1', 'wrong 2', 'right 3']);
    if (format === 'aiken') assert.match(textOf(page, '#left-out'), /several options.*Question 3/s);
    else assert.deepEqual(bank.items[2].credits.filter(Boolean), [1, 1]);
    assert.doesNotMatch(JSON.stringify(bank.items), /(Explanation|Rationale) 2/);

    const whole = await page.browser.open(`${quiz.base}/bank/export?format=${format}`);
    assert.deepEqual(keysOf(await readBack(whole)).sort(), ['right 1', 'right 3', 'wrong 2']);
  });
}

test('images go out where the format holds them, and importing the export adds nothing', async () => {
  const rocks = await draftQuiz(lms, { course: lms.sample.otherCourse, questions: 0 });
  const review = await (await uploadBank(await rocks.open())).submit('#import', { into: rocks.id });
  assert.match((await rocks.open('/export')).text, /No question is approved/);
  await review.submit('#approve-all');
  for (const format of ['qti', 'moodle']) {
    const page = await rocks.open(`/export?format=${format}`);
    const { images } = await readBack(page);
    assert.deepEqual(
      [...images.values()].map((bytes) => Buffer.from(bytes)),
      [STRATA, WORKED],
    );
    const { name, bytes } = await download(page);
    assert.equal(all(await uploadBank(review, name, bytes), '[data-status=known]').length, 3);
  }
  assert.match(
    textOf(await rocks.open('/export?format=aiken'), '#left-out'),
    /image.*Which layer is oldest/is,
  );
});

test('each version of the paper has a key that fits it, and shows none itself', async () => {
  const layouts = new Set();
  for (const version of 'ABCD') {
    const paper = await quiz.open(`/paper?version=${version}`);
    const key = await paper.follow('#other-half');
    assert.equal(textOf(key, '#code'), textOf(paper, '#code'));
    assert.doesNotMatch(paper.html, /Explanation|Rationale|number 4/);
    const options = all(paper, '.lettered').map(({ textContent }) => textContent);
    const keys = all(key, '.lettered').map(({ textContent }) => textContent);
    assert.deepEqual(
      keys,
      options.filter((option) => /right [13]|wrong 2|worst 3/.test(option)),
    );
    layouts.add(options.join());
  }
  assert.ok(layouts.size > 1);
});
