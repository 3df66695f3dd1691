import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually } from '../support/eventually.js';
import {
  all,
  assign,
  draftQuiz,
  publishedQuiz,
  regrade,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const lms = await stack.addLms('moodle');
const [student] = lms.sample.students;

test("a question is found and reused in the instructor's other course, with its corrected key", async () => {
  const first = await publishedQuiz(lms);
  await takeQuiz(lms, first, student, 4);
  await regrade(first, 2, { accept: ['worse'] });

  const second = await draftQuiz(lms, { course: lms.sample.otherCourse, questions: 0 });
  const bank = await (await second.open()).follow('a[href*="bank?quiz"]');
  assert.match((await bank.submit('#search', { words: '.* (' })).text, /No question holds/);
  const found = await bank.submit('#search', { words: 'WORST 2?' });
  const boxes = all(found, '[name=item]').map((box) => box.getAttribute('value'));
  assert.equal(boxes.length, 1);
  const review = await found.submit('#reuse', { item: boxes });
  assert.equal(textOf(review, '.option.good > div'), 'worse 2');
  assert.match(
    textOf(await second.open('/settings'), '#used-elsewhere'),
    /1 open quiz of other courses/,
  );
});

/** New courses of one new teacher, the first with a quiz of two questions. */
async function coursesOfOne() {
  const person = lms.addPerson();
  const [home, other] = [lms.addCourse(), lms.addCourse()];
  for (const course of [home, other]) lms.enrol(course, person, 'teacher');
  const first = await draftQuiz(lms, { course: home, person, questions: 2 });
  const second = await draftQuiz(lms, { course: other, person, questions: 0 });
  const listed = async ({ open, base }, path = '') =>
    all(await (await open()).browser.open(`${base}/bank${path}`), '[name=item]').map((box) =>
      box.getAttribute('value'),
    );
  return { first, second, listed };
}

test('rejecting a reused question hides it only in the course that rejected it', async () => {
  const { first, second, listed } = await coursesOfOne();
  const inBank = async (quiz) => (await listed(quiz, '?course=all')).toSorted();
  const before = await inBank(first);
  await (await second.post('/reuse', { item: before[0] })).submit('form[action$=reject]');
  assert.deepEqual(await inBank(second), [before[1]]);
  assert.deepEqual(await inBank(first), before);
});

test('released explanations name a visible source, and never a hidden one', async () => {
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  lms.enrol(course, student, 'student');
  const body = readFileSync(
    new URL('../../samples/geology/lecture-5-plate-tectonics.md', import.meta.url),
  );
  const notes = lms.addContent(course, { name: 'Private notes.md', body });
  const home = await lms.launch({ person: lms.sample.instructor, course });
  const form = await home.follow('#new-quiz');
  const writing = await form.submit('#write-questions', { count: '3' });
  await eventually(async () => (await home.browser.open(writing.url)).submit('#approve-all'));
  const settings = await home.browser.open(`${writing.url}/settings`);
  await settings.submit('#settings', { key: 'on-submit', explanations: 'on-submit' });
  const activity = await assign(lms, {
    id: writing.url.split('/').at(-1),
    course,
    person: lms.sample.instructor,
  });

  const result = await takeQuiz(lms, { course, activity }, student, 0);
  assert.match(result.text, /Read about it in.*Private notes/s);
  notes.hidden = true;
  // The instructor's page lists the course again, before the student's listing is out of date.
  await home.follow('#new-quiz');
  assert.doesNotMatch((await result.browser.open(result.url)).html, /Private notes/);
});

test('a file ticked unread is left out if it is an answer key, and used if ticked again', async () => {
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  const lecture = new URL('../../samples/geology/lecture-5-plate-tectonics.md', import.meta.url);
  lms.addContent(course, { name: 'handout3.md', body: `Answer key\n\n${readFileSync(lecture)}` });
  const home = await lms.launch({ person: lms.sample.instructor, course });
  const written = async () => {
    const form = await home.follow('#new-quiz');
    const material = form.document.querySelector('[name=material]').getAttribute('value');
    const { url } = await form.submit('#write-questions', { count: '1', material });
    return eventually(async () => {
      const page = await home.browser.open(url);
      assert.ok(!page.document.querySelector('#writing'));
      return page;
    });
  };
  assert.match((await written()).text, /handout3.md: Looks like an answer key.*No questions yet/s);
  assert.match((await written()).text, /0 of 1 approved/);
});
