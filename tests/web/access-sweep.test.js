// Tries every route in the app's own list as everyone who should not get in.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { routes } from '#itemwise/web/routes';
import { checkStaff } from '#itemwise/workflows/grades/roster';
import { sessionOf } from '../launch/tool.js';
import { busyQuiz } from '../support/busy-quiz.js';
import { answerFields, baseOf, postForm, typedQuestion } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
let lms, busy;
before(async () => {
  lms = await stack.addLms('canvas');
  busy = await busyQuiz(lms);
});

/** Enough for any form to be valid, so that only the access rule can refuse it. */
const FIELDS = {
  ...typedQuestion(9),
  ...{
    title: 'Intruded',
    version: 1,
    message: 'Intruded',
    rule: 'drop',
    minutes: 5,
    count: 1,
    material: 'x',
  },
  ...{
    points: 5,
    attempts: 1,
    countedAttempt: 'first',
    score: 'withheld',
    key: 'withheld',
    explanations: 'withheld',
  },
  ...{ timeMultiplier: 2, extraAttempts: 1 },
  ...answerFields('a'.repeat(24), 'b'.repeat(24)),
};
const PRIVATE = /Typed quiz|Question number|Sample Student|Two options/;

function snapshot() {
  const read = (name) =>
    database().collection(name).find({ institutionId: lms.institutionId }).toArray();
  return Promise.all(
    ['quizzes', 'attempts', 'itemVersions', 'audit', 'questionReports', 'writingJobs'].map(read),
  );
}

async function assertRefused(page, barred, statuses) {
  assert.ok(barred.length > 0);
  const before = await snapshot();
  for (const route of barred) {
    const url = baseOf(page) + busy.pathOf(route);
    const fields = { ...FIELDS, ...busy.params };
    const reply = await (route.method === 'get'
      ? page.browser.open(url)
      : postForm(page.browser, url, fields));
    assert.ok(
      statuses.includes(reply.status),
      `${route.method} ${route.path} gave ${reply.status}`,
    );
    assert.doesNotMatch(reply.html, PRIVATE, route.path);
  }
  assert.deepEqual(await snapshot(), before);
}

const matching = (pattern) => routes.filter(({ path }) => pattern.test(path));
const except = (pattern) => routes.filter(({ path }) => !pattern.test(path));

const BARRED = {
  student: except(/^\/(take|welcome|data(\/mine)?$)/),
  testStudent: except(/^\/(take|welcome|data(\/mine)?$)/),
  observer: except(/^\/(welcome|data(\/mine)?$)/),
  designer: matching(
    /^\/(take|admin|attempts|question-reports|data\/course|outcomes\/standard)|\/(grades|students|regrades?|history|question-reports|make-up)\b/,
  ),
  assistant: matching(/^\/(take|admin)/),
  teacher: matching(/^\/(take|admin)/),
};

for (const [role, barred] of Object.entries(BARRED)) {
  test(`${role}: ${barred.length} routes are refused`, async () => {
    const { course, activity } = busy.quiz;
    const person = lms.addPerson({ name: 'Sample Visitor' });
    lms.enrol(course, person, role);
    await assertRefused(await lms.launch({ person, course, activity }), barred, [403]);
  });
}

for (const [role, becomes] of [['assistant'], ['student'], ['teacher', 'student']]) {
  test(`once the roster shows that a ${role} ${becomes ? `became a ${becomes}` : 'left'}, their open page reaches no route`, async () => {
    const { course, activity } = busy.quiz;
    const person = lms.addPerson({ name: 'Sample Leaver' });
    lms.enrol(course, person, role);
    const page = await lms.launch({ person, course, activity });
    await checkStaff(sessionOf(page));
    assert.equal((await page.browser.open(page.url)).status, 200);
    lms.unenrol(course, person);
    if (becomes) lms.enrol(course, person, becomes);
    await checkStaff(sessionOf(page));
    await assertRefused(page, routes, [401]);
  });
}

test('an admin who is not enrolled and has no grant gets nothing', async () => {
  const person = lms.addPerson({ name: 'Sample Sub-account Admin', admin: true });
  await assertRefused(
    await lms.launch({ person, course: busy.quiz.course }),
    except(/^\/(welcome|data(\/mine)?$)/),
    [403],
  );
});

test("another student reaches nothing of this one's attempt", async () => {
  await assertRefused(busy.taking, matching(/:attemptId/), [403, 404]);
});

test('a teacher of another course, or of another institution, finds nothing', async () => {
  const elsewhere = await stack.addLms('canvas');
  for (const [site, course] of [
    [lms, lms.addCourse()],
    [elsewhere, elsewhere.sample.course],
  ]) {
    const person = site.addPerson({ name: 'Sample Outsider' });
    site.enrol(course, person, 'teacher');
    const home = await site.launch({ person, course });
    await assertRefused(
      home,
      matching(/:(quizId|attemptId|linkId|reportId|importId|resultsId)/),
      [403, 404],
    );
    assert.doesNotMatch((await home.browser.open(`${baseOf(home)}/bank`)).html, PRIVATE);
  }
});
