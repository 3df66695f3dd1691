// Canvas can limit an assistant to their own sections, and its roster lists the whole course regardless.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { Attempts } from '#itemwise/store/attempts';
import { inCourse } from '#itemwise/store/model';
import { QuestionReports } from '#itemwise/store/question-reports';
import { Quizzes } from '#itemwise/store/quizzes';
import { routes } from '#itemwise/web/routes';
import { collectGrades } from '#itemwise/workflows/grades/collect';
import { sessionOf } from '../launch/tool.js';
import { all, baseOf, postForm, publishedQuiz, regrade, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const { course } = lms.sample;
const LAB = '9001';
const [assistant, mine, absent] = ['Lab Assistant', 'Lab Member', 'Lab Absentee'].map((name) =>
  lms.addPerson({ name }),
);
const limit = Object.assign(lms.enrol(course, assistant, 'assistant'), {
  sectionId: LAB,
  sectionOnly: true,
});
for (const person of [mine, absent]) lms.enrol(course, person, 'student').sectionId = LAB;

const owned = { institutionId: lms.institutionId };
const quiz = await publishedQuiz(lms, { questions: 2 });
const theirs = await takeQuiz(lms, quiz, lms.sample.students[0], 0);
await theirs.submit('form[action$=report]', { message: 'Two options seem right.' });
await regrade(quiz, 2, { accept: ['right', 'wrong'] });
const {
  id: attemptId,
  personId,
  linkId,
  shown: [{ itemId, wordingId }],
} = await Attempts.findOne(owned);
const params = {
  ...{ quizId: quiz.id, attemptId, personId, linkId, itemId, wordingId },
  reportId: (await QuestionReports.findOne(owned)).id,
  regradeId: (await Quizzes.findOne({ ...owned, id: quiz.id })).regrades[0].id,
};
const pathOf = ({ path }) => path.replace(/:(\w+)/g, (_, name) => params[name] ?? 'x');
await quiz.post(`/students/${personId}`, { timeMultiplier: 2, extraAttempts: 1 });

const own = await takeQuiz(lms, quiz, mine, 0);
await own.submit('form[action$=report]', { message: 'From the lab.' });
const page = await lms.launch({ person: assistant, course, activity: quiz.activity });
await collectGrades(inCourse(sessionOf(page)));

const open = (path) => page.browser.open(`${baseOf(page)}/quizzes/${quiz.id}${path}`);
const OTHERS = /Sample Student|Two options seem right/;

test("no page or download names another section's student", async () => {
  const query = '?names=yes&rule=credit';
  const naming = new Set();
  for (const route of routes.filter(({ method }) => method === 'get')) {
    const whole = await fetch(quiz.base + pathOf(route) + query);
    if (OTHERS.test(await whole.text())) naming.add(route.path.split('/')[3]);
    for (const asked of ['', query]) {
      const reply = await page.browser.open(baseOf(page) + pathOf(route) + asked);
      assert.doesNotMatch(reply.html, OTHERS, route.path);
      assert.ok(reply.status < 500, route.path);
    }
  }
  for (const part of ['grades', 'students', 'history', 'question-reports', 'matrix.csv', 'regrade'])
    assert.ok(naming.has(part), `The teacher's ${part} names nobody, so it was not tested.`);
});

test('their own students are all there, whether or not they have launched', async () => {
  for (const path of ['/grades', '/grades/export'])
    assert.match((await open(path)).html, /Lab Absentee[^]*Lab Member/);
  assert.match((await open('/question-reports')).text, /From the lab/);
  const matrix = await open('/matrix.csv');
  assert.equal(matrix.html.trim().split('\n').length, 2);
  const student = await open(`/students/${sessionOf(own).personId}`);
  await student.submit('form[action$=reopen]');
  const attempt = await Attempts.findOne({
    institutionId: lms.institutionId,
    id: own.url.split('/').at(-1),
  });
  assert.equal(attempt.submittedAt, null);
});

test("no action reaches another section's student, or all students", async () => {
  const { institutionId } = lms;
  const read = (name) =>
    database()
      .collection(name)
      .find({ institutionId }, { projection: { rescoreId: 0 } })
      .toArray();
  const snapshot = () => Promise.all(['quizzes', 'attempts', 'audit', 'questionReports'].map(read));
  const before = await snapshot();
  const fields = {
    rule: 'drop',
    apply: 'x',
    category: 'x',
    minutes: 5,
    message: 'Intruded',
    timeMultiplier: 3,
    extraAttempts: 2,
  };
  const reaching = /:(personId|attemptId|reportId)|\/regrades?\/|\/grades\/send|^\/data\/course/;
  for (const route of routes.filter(
    ({ method, path }) => method === 'post' && reaching.test(path),
  )) {
    const named = route.path.includes('/grades/') && { linkId, personId };
    const reply = await postForm(page.browser, baseOf(page) + pathOf(route), {
      ...fields,
      ...named,
    });
    assert.equal(reply.status, 403, route.path);
  }
  assert.deepEqual(await snapshot(), before);
});

test("editing a link's values lifts no limit, and lifting it in Canvas reaches an open page", async () => {
  const { activity } = quiz;
  activity.custom = { ...activity.custom, canvas_section_restricted: 'false' };
  await lms.launch({ person: assistant, course, activity });
  assert.equal(all(await open('/grades'), '[data-student]').length, 2);
  limit.sectionOnly = false;
  await collectGrades(inCourse(sessionOf(page)));
  assert.match((await open('/grades')).text, OTHERS);
});
