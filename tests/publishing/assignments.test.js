import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { quizUrl } from '#itemwise/lms/tool';
import { eventually } from '../support/eventually.js';
import { assign, draftQuiz, publishedQuiz, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
let canvas, moodle;
before(
  async () => ([canvas, moodle] = [await stack.addLms('canvas'), await stack.addLms('moodle')]),
);

const assignmentsOf = ({ id, course }) => course.activities.filter(({ url }) => url?.includes(id));

test('one click makes a Canvas assignment that students can take, and a second makes none', async () => {
  const quiz = await draftQuiz(canvas);
  await Promise.all([
    quiz.post('/publish', { release: 'by-hand' }),
    quiz.post('/publish', { release: 'by-hand' }),
  ]);
  assert.match(
    (await quiz.post('/publish', { release: 'by-hand' })).text,
    /already has an assignment/,
  );
  const [activity, ...duplicates] = assignmentsOf(quiz);
  assert.deepEqual(duplicates, []);
  const [student] = canvas.sample.students;
  await takeQuiz(canvas, { ...quiz, activity }, student, 2);
  await eventually(() => assert.equal(canvas.grade(activity, student)?.score, 5));
});

test('a lost reply to that click is not answered with a second assignment', async () => {
  const quiz = await draftQuiz(canvas);
  canvas.injectFaults({ share: 1, kinds: ['lost'], match: /POST .*line_items$/, times: 1 });
  assert.equal((await quiz.post('/publish', { release: 'by-hand' })).status, 502);
  canvas.injectFaults(null);
  assert.match(
    (await quiz.post('/publish', { release: 'by-hand' })).text,
    /already has an assignment/,
  );
  assert.equal(assignmentsOf(quiz).length, 1);
});

test('a quiz with no approved question cannot be published', async () => {
  const quiz = await draftQuiz(canvas, { questions: 0 });
  assert.match(
    (await quiz.post('/publish', { release: 'by-hand' })).text,
    /Approve at least one question/,
  );
  assert.deepEqual(assignmentsOf(quiz), []);
});

test("points outside Moodle's whole 1 to 100 are refused there, and taken by Canvas", async () => {
  const quiz = await draftQuiz(moodle);
  for (const points of ['150', '7.5']) {
    const page = await (
      await quiz.open('/settings')
    ).submit('#settings', { points, title: 'Kept' });
    assert.match(textOf(page, '[role=alert]'), /whole number of points from 1 to 100/);
    assert.equal(page.document.querySelector('[name=title]').getAttribute('value'), 'Kept');
  }
  const large = await publishedQuiz(canvas, { settings: { points: '150.5' } });
  await takeQuiz(canvas, large, canvas.sample.students[0], 2);
  await eventually(() =>
    assert.equal(canvas.grade(large.activity, canvas.sample.students[0])?.score, 75.25),
  );
});

test('two links to one quiz keep their attempts and grades apart', async () => {
  const quiz = await publishedQuiz(moodle);
  const second = { ...quiz, activity: moodle.duplicateActivity(quiz.activity) };
  const [student] = moodle.sample.students;
  await takeQuiz(moodle, quiz, student, 1);
  await takeQuiz(moodle, second, student, 4);
  const scores = () => [quiz, second].map(({ activity }) => moodle.grade(activity, student)?.score);
  await eventually(() => assert.deepEqual(scores(), [2.5, 10]));
});

test('a student cannot point a Canvas assignment at another quiz through its address', async () => {
  const [easy, hard] = [
    await draftQuiz(canvas, { questions: 1 }),
    await draftQuiz(canvas, { questions: 3 }),
  ];
  await assign(canvas, easy);
  await hard.post('/publish', { release: 'by-hand' });
  const [activity] = assignmentsOf(hard);
  const as = { person: canvas.sample.students[1], course: hard.course, activity };
  const claims = (token) =>
    (token['https://purl.imsglobal.org/spec/lti/claim/target_link_uri'] = quizUrl(easy.id));
  assert.match((await canvas.launch({ ...as, claims })).text, /not ready/);
  assert.match((await canvas.launch(as)).text, /Questions\s*3/);
  assert.match((await canvas.launch({ ...as, claims })).text, /Questions\s*3/);
});

test('a Canvas student who opens the link without its assignment, and so without its dates, is refused', async () => {
  const { course, activity } = await publishedQuiz(canvas);
  const as = { person: canvas.sample.students[2], course, activity };
  assert.equal((await canvas.launch(as)).status, 200);
  const claims = (token) =>
    delete token['https://purl.imsglobal.org/spec/lti-ags/claim/endpoint'].lineitem;
  assert.equal((await canvas.launch({ ...as, claims })).status, 403);
});

for (const kind of ['canvas', 'moodle']) {
  test(`a quiz is "Published" in ${kind} only once the form there is saved`, async () => {
    const lms = { canvas, moodle }[kind];
    const quiz = await draftQuiz(lms, { questions: 1 });
    const { person, course, id } = quiz;
    const status = async () =>
      textOf(await lms.launch({ person, course }), `[data-quiz="${id}"] td`);
    const picker = await lms.launch({ person, course, placement: 'assignment_selection' });
    const asked = await picker.submit(`[data-quiz="${id}"] form`);
    await asked.submit('#release', { release: 'by-hand' });
    assert.match(await status(), /^Not found in \w+ yet$/);
    assert.match(textOf(await quiz.open(), '#not-found-in-lms'), /publish it again/);
    await assign(lms, quiz);
    assert.equal(await status(), 'Published');
  });

  test(`a co-teacher's launch in ${kind} does not move the times that students see`, async () => {
    const lms = { canvas, moodle }[kind];
    const course = lms.addCourse();
    const [person, abroad, student] = ['Europe/Paris', 'Asia/Tokyo', undefined].map((timezone) =>
      Object.assign(lms.addPerson(), { timezone }),
    );
    for (const teacher of [person, abroad]) lms.enrol(course, teacher, 'teacher');
    lms.enrol(course, student, 'student');
    const settings = { closesAt: '2099-06-01T12:00' };
    const { activity } = await publishedQuiz(lms, { course, person, questions: 1, settings });
    const facts = async () =>
      textOf(await lms.launch({ person: student, course, activity }), '.facts');
    const seen = await facts();
    assert.match(seen, kind === 'moodle' ? /12:00/ : /10:00/);
    await lms.launch({ person: abroad, course });
    assert.equal(await facts(), seen);
  });
}
