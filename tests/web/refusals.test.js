import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import request from 'supertest';
import { Attempts } from '#itemwise/store/attempts';
import {
  answerFields,
  all,
  baseOf,
  publishedQuiz,
  startQuiz,
  typedQuestion,
} from '../support/quiz.js';
import { cookieHeaderFor } from '../support/same-browser.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
let lms, quiz, student;

const pathOf = (page) => new URL(baseOf(page)).pathname;
const tool = () => request.agent(stack.url).use((sent) => sent.set(cookieHeaderFor(sent.url)));

/** The LMS's last post of a launch, with the cookies that the login left in the browser. */
const finish = ({ action, browser, fields }) =>
  tool()
    .post(new URL(action).pathname)
    .set('cookie', browser.jar.getCookieStringSync(action))
    .type('form')
    .send(fields);

before(async () => {
  lms = await stack.addLms('canvas');
  quiz = await publishedQuiz(lms);
  student = await startQuiz(lms, quiz, lms.sample.students[0]);
});

test("a student is refused an instructor's pages and actions", async () => {
  for (const page of ['', '/key', '/report', '/grades', '/settings']) {
    const reply = await tool()
      .get(`${pathOf(student)}/quizzes/${quiz.id}${page}`)
      .expect(403);
    assert.doesNotMatch(reply.text, /right 1|Explanation/);
  }
  await tool()
    .post(`${pathOf(student)}/quizzes/${quiz.id}/items/new`)
    .type('form')
    .send(typedQuestion(9))
    .expect(403);
  await tool()
    .get(`${pathOf(student)}/admin`)
    .expect(403);
  assert.equal(all(await quiz.open(), '[data-item]').length, 4);
});

test("another course's instructor cannot find the quiz", async () => {
  const elsewhere = await lms.launch({
    person: lms.sample.instructor,
    course: lms.sample.otherCourse,
  });
  for (const page of ['', '/key', '/report', '/grades']) {
    await tool()
      .get(`${pathOf(elsewhere)}/quizzes/${quiz.id}${page}`)
      .expect(404);
  }
  await tool()
    .post(`${pathOf(elsewhere)}/quizzes/${quiz.id}/close`)
    .expect(404);
});

test("a student cannot read, answer or submit another's attempt", async () => {
  const other = pathOf(await startQuiz(lms, quiz, lms.sample.students[1]));
  const id = student.url.split('/').at(-1);
  const {
    shown: [{ itemId, order }],
  } = await Attempts.findOne({ institutionId: lms.institutionId, id });
  await tool().get(`${other}/take/${id}`).expect(404);
  await tool()
    .post(`${other}/take/${id}/answer`)
    .type('form')
    .send(answerFields(itemId, order[0], 1))
    .expect(404);
  await tool().post(`${other}/take/${id}`).expect(404);
  const after = await Attempts.findOne({ institutionId: lms.institutionId, id });
  assert.deepEqual([after.answers, after.submittedAt], [{}, null]);
});

test('an altered or expired page address asks for a new launch', async (t) => {
  const path = pathOf(student);
  const altered = path.slice(0, 40) + (path[40] === 'A' ? 'B' : 'A') + path.slice(41);
  await tool()
    .get(`${altered}/take`)
    .expect(401, /not valid/);
  await tool().get(`${path}/take`).expect(200);
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 9 * 3600_000 });
  await tool()
    .get(`${path}/take`)
    .expect(401, /has expired/);
});

test('a forged, expired or replayed launch opens nothing', async () => {
  const as = { person: lms.sample.instructor, course: quiz.course };
  await finish(await lms.holdLaunch({ ...as, forged: true })).expect(401);
  await finish(await lms.holdLaunch({ ...as, clockOffset: -2 * 3600 })).expect(401);
  const held = await lms.holdLaunch(as);
  await finish(held)
    .expect(303)
    .expect('location', /^\/s\//);
  await finish(held).expect(401);
});

test('in a frame or a window, the address works only with the cookie of that browser', async () => {
  for (const place of ['iframe', 'document']) {
    const held = await lms.holdLaunch({ person: lms.sample.instructor, course: quiz.course });
    const { headers } = await finish(held).set('sec-fetch-dest', place);
    const line = headers['set-cookie'].findLast((one) => one.startsWith('itemwise-browser'));
    assert.match(line, /HttpOnly; Secure; Partitioned; SameSite=None$/);
    const open = () => request(stack.url).get(headers.location);
    await open().expect(401, /only in the browser and the frame that opened it/);
    await open()
      .set({ cookie: line.split(';')[0] })
      .expect(200);
  }
});

test('a browser keeps one cookie for each person, however often they launch', async () => {
  const [browser, { instructor, students }] = [lms.browser(), lms.sample];
  for (const person of [instructor, students[0], instructor, instructor])
    assert.equal((await lms.launch({ person, course: quiz.course, browser })).status, 200);
  const kept = browser.jar.getCookiesSync(stack.url).filter(({ key }) => key.includes('browser'));
  assert.equal(new Set(kept.map(({ value }) => value)).size, 2);
  assert.equal(kept.length, 2);
});

test('markup in a question stays text, and maths becomes MathML', async () => {
  const stem =
    '<img src=x onerror=alert(1)> ![x](http://localhost/x.png) [x](javascript:alert(1)) \\(x^2\\)';
  const page = await quiz.post('/items/new', { ...typedQuestion(5), stem });
  const shown = all(page, '.stem').at(-1);
  assert.deepEqual(
    [...shown.children].map(({ localName }) => localName),
    ['math'],
  );
  assert.match(shown.textContent, /<img src=x/);
});
