import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { AGS, LTI, NRPS, practice, score, send } from './practice-tool.js';

const SUBMISSION = 'https://canvas.instructure.com/lti/submission';
const ROLE = 'http://purl.imsglobal.org/vocab/lis/v2/';

const world = await practice('canvas', {
  customParameters: {
    course: '$Canvas.course.id',
    due: '$Canvas.assignment.dueAt.iso8601',
    actor: '$Canvas.masqueradingUser.id',
    studentView: '$com.instructure.User.student_view',
    unknown: '$ResourceLink.id.history',
  },
});
const { lms, tool, course, instructor, admin, students, claims, service } = world;
const [student] = students;
const launched = await claims({ person: instructor });
after(world.close);

const quiz = (more, where = course) =>
  lms.addActivity(where, { title: 'Quiz', points: 20, ...more });
const postScore = (activity, body) =>
  service('POST', `${lms.lineItemUrl(activity)}/scores`, { body, type: 'application/json' });
const results = async (activity) =>
  (await service('GET', `${lms.lineItemUrl(activity)}/results`)).body;

test('institution roles describe a person anywhere in the school', async () => {
  const person = lms.addPerson();
  lms.enrol(course, person, 'student');
  lms.enrol(world.otherCourse, person, 'assistant');
  const roles = (await claims({ person }))[`${LTI}roles`];
  assert.ok(roles.includes(`${ROLE}institution/person#Instructor`));
  assert.deepEqual(
    roles.filter((role) => role.includes('membership')),
    [`${ROLE}membership#Learner`],
  );
  const account = await claims({ person: admin, placement: 'account_navigation' });
  assert.deepEqual([account[AGS], account[NRPS]], [undefined, undefined]);
  assert.ok(!account[`${LTI}roles`].some((role) => role.includes('membership')));
});

test('empty variables arrive as their names, or raw in older versions', async (t) => {
  const request = { person: student, actor: admin, activity: quiz() };
  const common = { unknown: '$ResourceLink.id.history' };
  assert.deepEqual((await claims(request))[`${LTI}custom`], {
    ...{ course: course.id, actor: admin.id, studentView: 'false', ...common },
    due: '$Canvas.assignment.dueAt.iso8601',
  });
  t.after(() => (lms.settings.rawVariables = false));
  lms.settings.rawVariables = true;
  assert.deepEqual((await claims(request))[`${LTI}custom`], {
    ...{ course: Number(course.id), actor: Number(admin.id), studentView: false, ...common },
    due: null,
  });
});

test('a second school shares the issuer and key, with its own host and deployment', async () => {
  const school = await lms.addSchool();
  const second = lms.installTool({ ...tool.registration, school });
  const other = lms.addCourse({ school });
  const person = lms.addPerson({ school });
  lms.enrol(other, person, 'teacher');
  const token = await claims({ person, course: other });
  assert.deepEqual([token.iss, token.aud], [launched.iss, launched.aud]);
  assert.notEqual(token[`${LTI}deployment_id`], launched[`${LTI}deployment_id`]);
  assert.ok(second.apiBaseUrl !== lms.url && token[AGS].lineitems.startsWith(second.apiBaseUrl));
  assert.equal((await service('GET', token[AGS].lineitems)).status, 200);
  const uninstalled = lms.addCourse({ school: await lms.addSchool() });
  const reply = await postScore(quiz({}, uninstalled), score(student, 1));
  assert.match(`${reply.status} ${reply.text}`, /^401 .*not linked to a Tool/);
});

test('a client assertion must be fresh, addressed to the token URL and within scope', async () => {
  const now = Math.floor(Date.now() / 1000);
  for (const change of [
    { iat: now - 400 },
    { iat: now + 60 },
    { aud: new URL(world.install.tokenUrl).origin },
    { jti: undefined },
  ]) {
    assert.equal((await world.requestToken(change)).body.error, 'invalid_request');
  }
  assert.equal((await world.requestToken({}, ['other'])).body.error, 'invalid_scope');
  const { access_token } = (await world.requestToken({}, [launched[AGS].scope.at(-1)])).body;
  const headers = { authorization: `Bearer ${access_token}` };
  assert.equal((await send(launched[AGS].lineitems, { headers })).status, 401);
});

test('each refused score has its status and words', async () => {
  const concluded = Object.assign(lms.addCourse(), { concluded: true });
  const graded = quiz({ allowedAttempts: 1 });
  await postScore(graded, score(student, 5));
  const soon = new Date(Date.now() + 120_000).toISOString();
  const cases = [
    [quiz({}, concluded), score(student, 1), /^422 .*This course has concluded/],
    [quiz(), score(instructor, 1), /^422 .*not a student/],
    [quiz(), score(student, 1, { timestamp: undefined }), /^400 .*timestamp/],
    [quiz({ published: false }), score(student, 1), /^422 .*still unpublished/],
    [
      graded,
      score(student, 1, { timestamp: '2020-01-01T00:00:00Z' }),
      /^400 .*before last updated/,
    ],
    [quiz(), score(student, 1, { scoreMaximum: undefined }), /^422 /],
    [quiz(), score(student, -1), /^422 /],
    [quiz(), score(student, 1, { submission: { submittedAt: soon } }), /^400 .*in the future/],
    [graded, score(student, 1, { timestamp: soon }), /^422 .*maximum number of allowed attempts/],
  ];
  for (const [activity, body, expected] of cases) {
    const { status, text } = await postScore(activity, body);
    assert.match(`${status} ${text}`, expected);
  }
  assert.equal(lms.grade(graded, student).score, 10);
});

test('every post uses an attempt and is late, unless it says otherwise', async () => {
  const activity = quiz({ dueAt: '2020-01-02T00:00:00Z' });
  const facts = () =>
    (({ score, attempts, late }) => [score, attempts, late])(lms.grade(activity, student));
  const first = score(student, 0, { submission: { submittedAt: '2020-01-01T00:00:00Z' } });
  await postScore(activity, first);
  assert.deepEqual(facts(), [0, 1, false]);
  await postScore(activity, first);
  assert.deepEqual(facts(), [0, 2, false]);
  await postScore(activity, score(student, 12, { [SUBMISSION]: { new_submission: false } }));
  assert.deepEqual(facts(), [24, 2, false]);
  await postScore(activity, score(student, 5, { gradingProgress: 'Pending' }));
  assert.deepEqual(facts(), [null, 3, true]);
});

test("a teacher's edit shows in the result, unflagged, and the next post overwrites it", async () => {
  const activity = quiz();
  await postScore(activity, score(student, 8));
  lms.setGrade(activity, student, 19);
  lms.settings.resultsForTypedGrades = false;
  lms.setGrade(activity, students[1], 4);
  lms.settings.resultsForTypedGrades = true;
  const [row, ...others] = await results(activity);
  assert.deepEqual(
    [row.userId, row.resultScore, row.resultMaximum, others],
    [student.sub, 9.5, 10, []],
  );
  await postScore(
    activity,
    score(student, 2, { [SUBMISSION]: { prioritize_non_tool_grade: true } }),
  );
  assert.deepEqual(
    [lms.grade(activity, student).score, (await results(activity))[0].resultScore],
    [19, 1],
  );
  await postScore(activity, score(student, 2));
  assert.equal(lms.grade(activity, student).score, 4);
});

test('excusing blanks the result until a score undoes it, and new points keep raw scores', async () => {
  const activity = quiz();
  const facts = async () => {
    const { score, excused } = lms.grade(activity, student);
    return [score, excused, (await results(activity))[0].resultScore];
  };
  await postScore(activity, score(student, 8));
  lms.setGrade(activity, student, 'excused');
  assert.deepEqual(await facts(), [null, true, undefined]);
  await postScore(activity, score(student, 8));
  assert.deepEqual(await facts(), [16, false, 8]);
  lms.setPoints(activity, 40);
  assert.deepEqual(await facts(), [16, false, 2]);
});

test('a line item makes an assignment each time, with a link only to an installed tool', async () => {
  const create = (url, more) =>
    service('POST', launched[AGS].lineitems, {
      type: 'application/json',
      body: {
        ...{ label: 'Made', scoreMaximum: 7.5, resourceId: 'made', ...more },
        [`${SUBMISSION}_type`]: { type: 'external_tool', external_tool_url: url },
      },
    });
  const linked = await create(`${tool.url}/launch?quiz=1`);
  assert.deepEqual(
    [linked.status, linked.body.resourceLinkId],
    [201, course.activities.at(-1).linkId],
  );
  const bare = await create('https://other.invalid/');
  assert.deepEqual([bare.status, bare.body.resourceLinkId], [201, undefined]);
  assert.equal(
    (await create(tool.url, { resourceLinkId: launched[`${LTI}resource_link`].id })).status,
    404,
  );
  assert.equal(
    (await service('GET', `${launched[AGS].lineitems}?resource_id=made`)).body.length,
    2,
  );
  assert.equal((await service('DELETE', bare.body.id)).status, 204);
  const gone = await service('GET', bare.body.id);
  assert.deepEqual([gone.status, gone.text], [404, '']);
  assert.equal((await service('DELETE', lms.lineItemUrl(quiz()))).status, 401);
});

test('a roster of 500 comes in pages of 50 whatever the limit', async () => {
  const large = lms.addCourse();
  lms.addStudents(large, 500);
  let url = `${(await claims({ person: admin, course: large }))[NRPS].context_memberships_url}?limit=200`;
  const pages = [];
  while (url) {
    const { body, headers } = await service('GET', url);
    pages.push(body.members.map(({ user_id }) => user_id));
    url = /<([^>]+)>; rel="next"/.exec(headers.get('link'))?.[1];
  }
  assert.deepEqual([pages.length, new Set(pages.flat()).size], [10, 500]);
});

test('faults follow their seed, and a lost reply has had its effect', async (t) => {
  t.after(() => lms.injectFaults(null));
  const outcomes = async (seed) => {
    lms.injectFaults({ share: 0.5, seed, hangMs: 5 });
    const seen = [];
    for (let call = 0; call < 30; call++) {
      seen.push(
        await service('GET', launched[AGS].lineitems).then(
          ({ status }) => status,
          () => 'cut',
        ),
      );
    }
    return seen;
  };
  const first = await outcomes(7);
  assert.deepEqual(new Set(first), new Set([200, 429, 500, 'cut']));
  assert.deepEqual(await outcomes(7), first);

  const activity = quiz();
  lms.injectFaults({ share: 1, kinds: ['lost'], match: /scores/, times: 1 });
  await assert.rejects(postScore(activity, score(student, 5)));
  assert.deepEqual([lms.requests.at(-1).fault, lms.grade(activity, student).attempts], ['lost', 1]);
  assert.equal((await postScore(activity, score(student, 5))).status, 200);
});
