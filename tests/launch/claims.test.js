import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { readClaims } from '#itemwise/lms/launch/claims';
import { describeLaunch } from '#itemwise/lms/launch/describe';
import { quizUrl, reviewUrl } from '#itemwise/lms/tool';
import { Members, personIdOf } from '#itemwise/store/members';
import { needsShared, sharedPath } from '../support/shared.js';
import { assertRefused, connectLms, courseOf, sessionOf, startTool } from './tool.js';

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
await startTool();
const canvas = await connectLms('canvas');
const moodle = await connectLms('moodle');

function memberOf(page) {
  const { institutionId, courseId, personId } = sessionOf(page);
  return Members.findOne({ institutionId, courseId, personId });
}

function enrolled({ lms, course }, ...roles) {
  const person = lms.addPerson({ name: 'Sam Sample' });
  for (const role of roles) lms.enrol(course, person, role);
  return person;
}

const addQuiz = ({ lms, course }, details) =>
  lms.addActivity(course, { title: 'Quiz', custom: { quiz_id: 'q1' }, points: 10, ...details });

/** What the tool reads from the token that a launch would post. */
async function described({ lms }, options) {
  const { claims } = await lms.holdLaunch(options);
  return describeLaunch(lms.kind, readClaims(claims));
}

describe('roles', () => {
  for (const [site, enrolments, role] of [
    [canvas, ['teacher'], 'teacher'],
    [canvas, ['assistant'], 'assistant'],
    [canvas, ['designer'], 'designer'],
    [canvas, ['student'], 'student'],
    [canvas, ['testStudent'], 'test-student'],
    [canvas, ['observer'], 'observer'],
    [canvas, ['student', 'assistant'], 'assistant'],
    [moodle, ['teacher'], 'teacher'],
    [moodle, ['assistant'], 'teacher'],
    [moodle, ['student'], 'student'],
  ]) {
    test(`${enrolments.join(' and ')} in ${site.lms.kind} is ${role}`, async () => {
      const page = await site.lms.launch({
        person: enrolled(site, ...enrolments),
        activity: addQuiz(site),
      });
      const session = sessionOf(page);
      assert.deepEqual([session.role, session.isAdmin], [role, false]);
      assert.equal((await memberOf(page)).uncounted, !['student', 'observer'].includes(role));
    });
  }

  test('a student who teaches another course is a student here', async () => {
    const { lms, otherCourse } = canvas;
    const person = enrolled(canvas, 'student');
    lms.enrol(otherCourse, person, 'teacher');
    const held = await lms.holdLaunch({ person, activity: addQuiz(canvas) });
    assert.ok(held.claims[`${LTI}roles`].some((uri) => uri.endsWith('person#Instructor')));
    assert.equal(sessionOf(await held.send()).role, 'student');
  });

  test('an admin who is not enrolled has no role, and in the account menu no course', async () => {
    const { lms, admin: person, course } = canvas;
    const inCourse = sessionOf(await lms.launch({ person, course }));
    assert.deepEqual([inCourse.role, inCourse.isAdmin], ['none', true]);
    const inAccount = sessionOf(await lms.launch({ person, placement: 'account_navigation' }));
    assert.deepEqual([inAccount.courseId, inAccount.isAdmin], [null, true]);
  });

  test('a Moodle teacher who switches to student still never counts', async () => {
    const launch = { person: enrolled(moodle, 'teacher'), activity: addQuiz(moodle) };
    await moodle.lms.launch(launch);
    const page = await moodle.lms.launch({ ...launch, asStudent: true });
    assert.equal(sessionOf(page).role, 'student');
    assert.equal((await memberOf(page)).uncounted, true);
  });

  test('a masquerade is noticed, but Student View is not taken for one', async () => {
    const { lms, admin, instructor, students } = canvas;
    const activity = addQuiz(canvas);
    const masquerading = async (person, actor) =>
      sessionOf(await lms.launch({ person, actor, activity })).masquerading;
    assert.equal(await masquerading(students[0]), false);
    assert.equal(await masquerading(students[0], admin), true);
    assert.equal(await masquerading(enrolled(canvas, 'testStudent'), instructor), false);
  });
});

describe('Canvas variables', () => {
  for (const rawVariables of [false, true]) {
    const form = rawVariables ? 'numbers and null' : 'text';

    test(`give dates and attempts, or nothing when unexpanded, as ${form}`, async () => {
      const { lms, students } = canvas;
      lms.settings.rawVariables = rawVariables;
      const limits = async (details) =>
        sessionOf(await lms.launch({ person: students[0], activity: addQuiz(canvas, details) }))
          .link.limits;
      const none = { opensAt: null, dueAt: null, closesAt: null, attempts: null };
      assert.deepEqual(await limits({}), none);
      assert.deepEqual(await limits({ allowedAttempts: -1 }), none);
      const dueAt = '2031-03-09T10:00:00.000Z';
      assert.deepEqual(await limits({ dueAt, allowedAttempts: 2 }), {
        ...none,
        dueAt: new Date(dueAt),
        attempts: 2,
      });
    });
  }

  test('keep every digit of ids past 2^53', async () => {
    const { lms } = canvas;
    lms.settings.largeIds = true;
    const course = lms.addCourse();
    const person = enrolled({ lms, course }, 'teacher');
    assert.ok(Number(course.id) > 2 ** 53 && Number(person.id) > 2 ** 53);
    const page = await lms.launch({ person, course });
    assert.equal((await courseOf(page)).apiId, course.id);
    assert.equal((await memberOf(page)).apiId, person.id);
    const rounded = await lms.launch({ person, course, claims: (c) => (c.sub = 2 ** 60) });
    assertRefused(rounded, 400, /cannot read \(sub\)/);
  });

  test('give the course history without its markers', async () => {
    const { lms, instructor: person, course } = canvas;
    for (const [sent, history] of [
      ['a,b,truncated', ['a', 'b']],
      ['timed out', []],
      ['$Context.id.history', []],
    ]) {
      const claims = (c) => (c[`${LTI}custom`].context_history = sent);
      assert.deepEqual(
        (await courseOf(await lms.launch({ person, course, claims }))).history,
        history,
      );
    }
  });
});

for (const site of [canvas, moodle]) {
  const { lms, course, instructor } = site;

  test(`${lms.kind}: a person with no name or e-mail gets in`, async () => {
    const person = lms.addPerson({ name: undefined, email: undefined });
    lms.enrol(course, person, 'student');
    const held = await lms.holdLaunch({ person, activity: addQuiz(site) });
    assert.deepEqual([held.claims.name, held.claims.email], [undefined, undefined]);
    assert.equal((await memberOf(await held.send())).name, null);
  });

  test(`${lms.kind}: the quiz comes from a custom parameter, or else the signed link`, async () => {
    const named = async (custom) => {
      const activity = addQuiz(site, { url: quizUrl('q1'), custom });
      const { link } = (await described(site, { person: instructor, activity })).target;
      return [link.quizId, link.fromAddress];
    };
    assert.deepEqual(await named({}), ['q1', true]);
    assert.deepEqual(await named({ quiz_id: 'q2' }), ['q2', false]);
  });

  test(`${lms.kind}: a link cannot point the course's content at another course`, async () => {
    const activity = addQuiz(site, { custom: { canvas_course_id: site.otherCourse.id } });
    assert.equal(
      (await courseOf(await lms.launch({ person: instructor, activity }))).apiId,
      course.id,
    );
  });
}

test("Moodle's submission review is let in, and names the student", async () => {
  const { lms, instructor: person, students } = moodle;
  const options = { person, activity: addQuiz(moodle), reviewOf: students[1] };
  assert.equal(sessionOf(await lms.launch(options)).role, 'teacher');
  assert.equal((await described(moodle, options)).target.reviewOf, students[1].sub);
});

test("Canvas's grader view has no link, and opens a student's work for graders only", async () => {
  const { lms, instructor, institution, installed, students } = canvas;
  const [, student] = students;
  const activity = addQuiz(canvas);
  lms.setGrade(activity, student, 5);
  lms.column(activity).grades[student.id].reviewUrl = reviewUrl('q/../2', student.sub);
  const options = { activity, reviewOf: student };
  assert.deepEqual((await described(canvas, { person: instructor, ...options })).target, {
    kind: 'review',
    quizId: 'q/../2',
    reviewOf: student.sub,
  });
  const landing = async (person) => {
    const page = await lms.launch({ person, ...options });
    assert.equal(sessionOf(page).link, null);
    return page.url.replace(/^.*?\/s\/[^/]+/, '');
  };
  const personId = personIdOf(institution.id, installed.issuer, student.sub);
  assert.equal(await landing(instructor), `/quizzes/q%2F..%2F2/students/${personId}`);
  assert.equal(await landing(enrolled(canvas, 'designer')), '/quizzes');
  assert.equal(await landing(student), '/welcome');
});

test("a quiz's address opened in Canvas outside any assignment opens no quiz", async () => {
  const { lms, course, students } = canvas;
  const claims = (c) => (c[`${LTI}target_link_uri`] = quizUrl('q1'));
  assert.equal(sessionOf(await lms.launch({ person: students[0], course, claims })).link, null);
});

const CAPTURES = 'lms/moodle-captures';

test('launches captured from a real Moodle are read', needsShared(CAPTURES), () => {
  const read = (name) => {
    const file = sharedPath(`${CAPTURES}/moodle-id-token-${name}.json`);
    const claims = readClaims(JSON.parse(readFileSync(file, 'utf8')));
    return { ...describeLaunch('moodle', claims), picker: claims.picker };
  };
  const roles = ['student', 'teacher', 'manager', 'admin', 'teacher-switched-to-student'].map(
    (who) => read(`resource-link-${who}`).role,
  );
  assert.deepEqual(roles, ['student', 'teacher', 'teacher', 'teacher', 'student']);
  assert.equal(read('resource-link-admin').isAdmin, true);
  assert.equal(read('resource-link-manager').isAdmin, false);
  assert.equal(read('resource-link-no-name-or-email').person.name, null);
  assert.equal(read('submission-review').target.reviewOf, '5');
  assert.match(read('deep-linking-teacher').picker.deep_link_return_url, /contentitem_return/);
  assert.equal(read('deep-linking-teacher').course.rosterUrl, null);
  assert.equal(read('resource-link-ungraded-with-attached-line-item').course.apiId, '2');
});
