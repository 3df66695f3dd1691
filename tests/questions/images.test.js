import assert from 'node:assert/strict';
import { test } from 'node:test';
import { imageNameOf } from '#itemwise/domain/images';
import { Images } from '#itemwise/store/images';
import { png, postFile, STRATA, uploadBank, WORKED } from '../support/bank-files.js';
import {
  all,
  assign,
  baseOf,
  draftQuiz,
  startQuiz,
  textOf,
  typedQuestion,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const { institutionId } = lms;

const addressesOn = (page) =>
  all(page, '.picture').map((image) => new URL(image.getAttribute('src'), page.url).href);
const bytesAt = async (url) => Buffer.from(await (await fetch(url)).arrayBuffer());
const imagesOn = (page) => Promise.all(addressesOn(page).map(bytesAt));

const quiz = await draftQuiz(lms, { questions: 0 });
const imported = await (await uploadBank(await quiz.open())).submit('#import', { into: quiz.id });
const review = await imported.submit('#approve-all');
quiz.activity = await assign(lms, quiz);

test("a student gets a question's image, and an explanation's only once it is released", async () => {
  const attempt = await startQuiz(lms, quiz, lms.sample.students[0]);
  assert.deepEqual(await imagesOn(attempt), [STRATA]);
  const { headers } = await fetch(addressesOn(attempt)[0]);
  assert.equal(headers.get('content-type'), 'image/png');
  assert.equal(headers.get('x-content-type-options'), 'nosniff');
  assert.match(headers.get('content-disposition'), /^attachment/);

  assert.equal((await fetch(`${stack.url}/images/${imageNameOf(WORKED)}`)).status, 403);

  const result = await attempt.submit('#attempt');
  assert.deepEqual(await imagesOn(result), []);
  await quiz.set({ questions: 'on-submit' });
  assert.deepEqual(await imagesOn(await result.browser.open(result.url)), [STRATA]);
  await quiz.set({ key: 'on-submit', explanations: 'on-submit' });
  assert.deepEqual(await imagesOn(await result.browser.open(result.url)), [STRATA, WORKED]);
});

test("an image's address gives that image for an hour, and holds no session", async (t) => {
  const [address] = addressesOn(review);
  assert.ok(!address.includes(baseOf(review).split('/').at(-1)));
  const stranger = lms.browser();
  assert.equal((await stranger.open(address)).status, 200);
  const asSession = address.replace('/images/', '/s/');
  assert.equal((await review.browser.open(`${asSession}/quizzes`)).status, 401);
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 3601_000 });
  assert.equal((await stranger.open(address)).status, 403);
});

test('an image follows its question into another course, and is still stored once', async () => {
  const second = await draftQuiz(lms, { course: lms.sample.otherCourse, questions: 0 });
  const bank = await (await second.open()).follow('a[href*="bank?quiz"]');
  const reused = await bank.submit('#reuse', {
    item: all(bank, '[name=item]').map((box) => box.getAttribute('value')),
  });
  assert.deepEqual(await imagesOn(reused), [STRATA, WORKED]);
  const stored = await Images.find({ institutionId, name: imageNameOf(STRATA) });
  assert.deepEqual(
    stored.map(({ courseIds }) => courseIds.length),
    [2],
  );
});

test("a copied course's students get the image", async () => {
  const [course, [, student]] = [lms.copyCourse(quiz.course), lms.sample.students];
  const activity = course.activities.at(-1);
  course.published = activity.published = true;
  lms.enrol(course, student, 'student');
  assert.deepEqual(await imagesOn(await startQuiz(lms, { course, activity }, student)), [STRATA]);
});

test('another institution cannot use an image by its name', async () => {
  const elsewhere = await draftQuiz(await stack.addLms('moodle'), { questions: 0 });
  const refused = await elsewhere.post('/items/new', {
    ...typedQuestion(1),
    stem: `![Layers](image:${imageNameOf(STRATA)})`,
  });
  assert.match(textOf(refused, '[role=alert]'), /does not hold the image “Layers”/);
  assert.equal((await fetch(addressesOn(refused)[0])).status, 404);
});

test('an instructor adds an image to an option, and a file that is none loses nothing typed', async () => {
  const send = (name, bytes, fields) =>
    postFile(review, `${quiz.base}/quizzes/${quiz.id}/items/new`, name, bytes, {
      ...typedQuestion(1),
      imagePlace: 'option 1',
      ...fields,
    });
  for (const [name, bytes, cause] of [
    ['drawing.png', '<svg xmlns="http://www.w3.org/2000/svg"/>', /drawing.png is not a PNG/],
    ['photo.png', Buffer.concat([STRATA, Buffer.alloc(6 * 2 ** 20)]), /photo.png is over 5 MB/],
  ]) {
    const refused = await send(name, bytes);
    assert.match(textOf(refused, '[role=alert]'), cause);
    assert.equal(textOf(refused, '[name=stem]'), 'Question number 1?');
  }

  const picture = png(2);
  const inUse = async () =>
    (await Images.findOne({ institutionId, name: imageNameOf(picture) })).inUse;
  const form = await send('a.png', picture, { stay: 'on' });
  assert.deepEqual(await imagesOn(form), [picture]);
  assert.equal(await inUse(), false);
  const saved = await form.submit('#item');
  assert.equal(all(saved, 'article:last-of-type .option:nth-child(2) .picture').length, 1);
  assert.match(textOf(saved, 'article:last-of-type'), /no description of 1 image/);
  assert.equal(await inUse(), true);
});
