import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needsShared, sharedPath } from '../support/shared.js';
import { AGS, LTI, post, practice, send } from './practice-tool.js';

const CAPTURES = 'lms/moodle-captures';
const CAPTURED_SITE = 'http://127.0.0.1:18480';
const options = needsShared(CAPTURES);

const capture = (name) => JSON.parse(readFileSync(sharedPath(`${CAPTURES}/moodle-${name}.json`)));

/** A value's keys and types, with each list reduced to the different shapes in it. */
function shape(value) {
  if (Array.isArray(value))
    return [...new Set(value.map((row) => JSON.stringify(shape(row))))].sort();
  if (value === null || typeof value !== 'object') return value === null ? 'null' : typeof value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, shape(value[key])]),
  );
}

const assertShape = (ours, theirs, name) => assert.deepEqual(shape(ours), shape(theirs), name);

/** The captured site: course 2, its people by id, and its columns 4 to 7 and 11. */
async function capturedSite(t) {
  const { request } = capture('registration');
  const { custom_parameters } = request['https://purl.imsglobal.org/spec/lti-tool-configuration'];
  const world = await practice('moodle', { customParameters: custom_parameters });
  t.after(world.close);
  const { lms, course, instructor, assistant, students } = world;
  const suspended = lms.addPerson();
  lms.enrol(course, suspended, 'student').suspended = true;
  const people = {
    ...students.slice(0, 10),
    3: instructor,
    4: assistant,
    10: suspended,
    11: lms.addPerson(),
  };

  const { title, text, url, custom, lineItem } = capture('deep-linking-content-item-sent');
  const customText = Object.fromEntries(Object.entries(custom).map(([k, v]) => [k, String(v)]));
  const quiz = lms.addActivity(course, {
    ...{ title, description: text, url, custom: customText },
    ...{ points: lineItem.scoreMaximum, ...lineItem },
  });
  const graded = (points) => lms.addActivity(course, { title: 'Quiz', points });
  const activities = { 4: quiz, 5: graded(10), 6: graded(100), 11: graded(40) };
  const columns = Object.fromEntries(
    Object.entries(activities).map(([n, a]) => [n, lms.column(a).id]),
  );
  const links = { 1: quiz.linkId, 2: course.activities[0].linkId, 3: activities[5].linkId };

  /** Sends a captured request, with the sandbox's ids in place of the captured ones. */
  async function replay({ request: { method, url, headers, body } }) {
    const address = url
      .replace(CAPTURED_SITE, lms.url)
      .replace(
        /(services\.php|CourseSection)\/(\d+)/,
        (_, at, id) => `${at}/${(id === '2' ? course : world.otherCourse).id}`,
      )
      .replace(/lineitems\/(\d+)/, (_, id) => `lineitems/${columns[id]}`)
      .replace(/user_id=(\d+)/, (_, id) => `user_id=${people[id].id}`)
      .replace('rlid=1', `rlid=${quiz.linkId}`);
    const sent = body && { ...body };
    if (body?.userId) sent.userId = people[body.userId]?.id ?? body.userId;
    if (body?.resourceLinkId) sent.resourceLinkId = links[body.resourceLinkId];
    const type = headers['Content-Type'] ?? headers.Accept;
    return world.service(method, address, { body: sent ?? undefined, type });
  }

  /** Replays cases in order and compares status, reason, media type, paging and the body's shape. */
  async function compare(cases, before = {}) {
    for (const one of cases) {
      before[one.case]?.();
      const [ours, theirs] = [await replay(one), one.response];
      const head = ({ status, statusText }, type, link) => [
        status,
        status >= 400 && statusText.replace(/\d+/g, 'N'),
        status !== 204 && type,
        link?.replace(/http:[^?]*/g, '').replace(/(rlid|from)=\d+/g, '$1'),
      ];
      const link = ours.headers.get('link');
      assert.deepEqual(
        head(
          ours,
          ours.headers.get('content-type'),
          link ? Buffer.from(link, 'latin1').toString() : undefined,
        ),
        head(theirs, theirs.headers['content-type'], theirs.headers.link),
        one.case,
      );
      assertShape(ours.body, theirs.body, one.case);
      if (ours.status === 201)
        columns[/lineitems\/(\d+)/.exec(theirs.body.id)[1]] = course.columns.at(-1).id;
      if (theirs.body[0]?.resultScore !== undefined && theirs.body.length === 1) {
        assert.equal(ours.body[0].resultScore, theirs.body[0].resultScore, one.case);
      }
    }
  }
  return { ...world, people, quiz, activities, compare, replay };
}

test('launches have the claims that Moodle sends', options, async (t) => {
  const { lms, tool, install, course, instructor, assistant, admin, people, quiz, claims } =
    await capturedSite(t);
  const same = async (name, request) => {
    const [ours, theirs] = [
      await claims({ person: instructor, ...request }),
      capture(`id-token-${name}`),
    ];
    delete theirs[`${LTI}custom`].view;
    assertShape(ours, theirs, name);
    const values = (token) => [
      ...['roles', 'message_type'].map((claim) => token[LTI + claim]),
      ...[
        'clash',
        'membership_role',
        'person_address_timezone',
        'resourcelink_id_history',
        'num',
      ].map((key) => token[`${LTI}custom`][key]),
      token.exp - token.iat,
      token[AGS].lineitem === '',
      token[`${LTI}resource_link`]?.description,
    ];
    assert.deepEqual(values(ours), values(theirs), name);
  };
  people[5].timezone = 'America/New_York';
  await same('resource-link-student', { person: people[5], activity: quiz });
  assertShape({ ...tool.login }, capture('login-initiation-resource-link').params);
  await same('resource-link-teacher', { activity: quiz });
  await same('resource-link-non-editing-teacher', { person: assistant, activity: quiz });
  await same('resource-link-admin', { person: admin, activity: quiz });
  await same('resource-link-teacher-switched-to-student', { activity: quiz, asStudent: true });
  await same('submission-review', { activity: quiz, reviewOf: people[5] });
  await same('after-duplicate-activity', { activity: lms.duplicateActivity(quiz) });
  await same('after-course-restore', { activity: lms.copyCourse(course).activities[1] });
  await same('resource-link-ungraded', {});
  await same('deep-linking-teacher-tool-already-used', { placement: 'assignment_selection' });
  Object.assign(lms.column(quiz), { coupled: false, activityId: course.activities[0].id });
  await same('resource-link-ungraded-with-attached-line-item', {});
  const activity = course.activities.at(-1);
  install.tool.privacyLevel = 'anonymous';
  await same('resource-link-no-name-or-email', { activity });
  install.tool.privacyLevel = 'public';
  course.activities = [];
  await same('deep-linking-teacher', { placement: 'assignment_selection' });
});

test('keys, tokens and registration have the captured shapes', options, async (t) => {
  const { lms, tool, install, requestToken } = await capturedSite(t);
  assertShape((await send(install.jwksUrl)).body, capture('jwks'));
  assertShape((await requestToken()).body, capture('access-token'));

  tool.app.get('/register', (request, response) => response.json(request.query));
  const invitation = JSON.parse((await lms.register(`${tool.url}/register`)).html);
  const configuration = (await send(invitation.openid_configuration)).body;
  assertShape(configuration, capture('openid-configuration'));
  const { request, response } = capture('registration');
  const headers = {
    authorization: `Bearer ${invitation.registration_token}`,
    'content-type': 'application/json',
  };
  const reply = await send(configuration.registration_endpoint, {
    method: 'POST',
    headers,
    body: JSON.stringify(request),
  });
  assertShape(reply.body, response);

  lms.settings.keysetReachable = false;
  const blocked = await requestToken();
  const expected = capture('access-token-error-keyset-unreachable');
  assert.deepEqual(
    [blocked.status, blocked.headers.get('content-type')],
    [expected.status, expected.contentType],
  );
  assert.match(blocked.text, /fix_jwks_alg/);
});

test('line items and the roster answer each captured request alike', options, async (t) => {
  const { lms, install, course, otherCourse, activities, compare } = await capturedSite(t);
  lms.removeActivity(activities[11]);
  const skipped = /token|results? after PUT|score after PUT/;
  await compare(capture('ags-lineitems').filter((one) => !skipped.test(one.case)));
  course.enrolments = course.enrolments.filter((_, n) => n < 5 || n >= 60);
  otherCourse.enrolments.length = 1;
  await compare(capture('nrps'), {
    'nrps privacy off': () => (install.tool.privacyLevel = 'anonymous'),
    'nrps for a course before first use': () => (install.tool.privacyLevel = 'public'),
  });
});

test('scores and results answer each captured request alike', options, async (t) => {
  const { lms, course, people, quiz, activities, compare, replay } = await capturedSite(t);
  t.mock.timers.enable({ apis: ['Date'], now: Date.parse('2027-01-02T04:08:10Z') });
  const at = (time) => () => t.mock.timers.setTime(Date.parse(`2027-01-02T${time}Z`));
  await compare(
    capture('ags-lineitems').filter((one) => one.case === 'create standalone with dates'),
  );
  const standalone = course.columns.at(-1);

  await compare(capture('ags-scores'), {
    'first score, stamped 100 s ago': at('04:08:12'),
    zero: at('04:01:51'),
    'activity deleted': () => lms.removeActivity(activities[11]),
    'hidden course': () => (course.published = false),
  });
  await compare(capture('ags-results').filter((one) => one.case !== 'limit=2 without type_id'));
  await compare(capture('ags-override'), {
    'result after teacher override to 19': () => lms.setGrade(quiz, people[5], 19),
    'tool score on a locked grade': () => (lms.grade(quiz, people[6]).locked = true),
    'tool score on a locked column': () => (lms.column(quiz).locked = true),
    'standalone after teacher edit to 100': () => lms.setGrade(standalone, people[5], 100),
  });
  lms.column(activities[6]).textOnly = true;
  await compare(capture('ags-scores-lost-on-over-100-multi-item'));

  lms.expireTokens();
  const expired = capture('ags-lineitems').find((one) => one.case === 'expired or unknown token');
  assertShape((await replay(expired)).body, expired.response.body);
});

/** A course laid out as the captured one is. */
function capturedContent(lms) {
  const course = lms.addCourse({ title: 'Biology 101 & Lab' });
  const section = lms.addSection(course, { name: 'One' });
  const unlockAt = '2100-01-01T00:00:00Z';
  const part = (name, more) => ({ name, body: 'text', ...more });
  const contents = [
    part('Lecture 1 – cells.pdf'),
    part('answers.txt', { hidden: true }),
    part('future.txt', { unlockAt }),
    part('Readings', { kind: 'folder', parts: ['a.txt', 'week2/b.txt'].map((name) => part(name)) }),
    part('Page', { kind: 'page' }),
    part('Book', { kind: 'book', parts: [part('Mendel'), part('Hidden', { hidden: true })] }),
    part('Essay', { kind: 'assignment', parts: [part('rubric.txt')] }),
    part('Later essay', { kind: 'assignment', unlockAt }),
    part('Label', { kind: 'label' }),
    part('Link', { kind: 'url', body: 'https://example.com/reading' }),
  ];
  for (const content of contents) lms.addContent(course, { ...content, section });
  lms.addContent(course, {
    ...part('sec.txt'),
    section: lms.addSection(course, { name: 'Two', hidden: true }),
  });
  course.activities = [];
  return course;
}

async function webService(t) {
  const { lms, install, close } = await practice('moodle');
  t.after(close);
  const course = capturedContent(lms);
  const call = (form) =>
    post(`${lms.url}/webservice/rest/server.php`, {
      wstoken: install.serviceToken,
      moodlewsrestformat: 'json',
      ...form,
    });
  const contents = async () =>
    (await call({ wsfunction: 'core_course_get_contents', courseid: course.id })).body;
  return { lms, course, call, contents, token: install.serviceToken };
}

/** Every field that the sandbox sends is one that Moodle sends, with the same type. */
function assertWithin(ours, theirs, path) {
  if (ours === null || typeof ours !== 'object') return assertShape(ours, theirs, path);
  for (const [key, value] of Object.entries(ours))
    assertWithin(value, theirs?.[key], `${path}.${key}`);
}

test(
  'course contents have the captured shape, with and without hidden material',
  options,
  async (t) => {
    const { lms, course, call, contents } = await webService(t);
    const modulesOf = (sections) => sections.flatMap(({ modules }) => modules);
    for (const [name, seesHidden] of [
      ['with-hidden', true],
      ['reader', false],
    ]) {
      lms.settings.serviceSeesHidden = seesHidden;
      const [ours, theirs] = [
        await contents(),
        capture(`ws-course-contents-${name}`)[0].response.body,
      ];
      assertShape({ ...ours[0], modules: [] }, theirs[0]);
      const outline = ({ modname, visible, uservisible, contents }) => [
        modname,
        visible,
        uservisible,
        !contents,
      ];
      assert.deepEqual(modulesOf(ours).map(outline), modulesOf(theirs).map(outline), name);
      for (const [index, module] of modulesOf(ours).entries()) {
        assertShape(
          { ...module, dates: [] },
          { ...modulesOf(theirs)[index], dates: [] },
          `${name}: ${module.name}`,
        );
      }
    }

    const [unenrolled, listed, , summary] = capture('ws-other-content');
    for (const { request, response } of [unenrolled, listed, summary]) {
      const form = { ...request.form, wstoken: lms.webServiceToken().value };
      form['value' in form ? 'value' : 'courseids[0]'] = course.id;
      const { body } = await call(form);
      assertWithin(body, response.body, request.form.wsfunction);
      assert.deepEqual(
        body.courses.map(({ fullname }) => fullname),
        response.body.courses.map(({ fullname }) => fullname),
      );
    }
  },
);

test(
  'web service and download errors come as captured, mostly with status 200',
  options,
  async (t) => {
    const { lms, course, call, contents, token } = await webService(t);
    const captured = [...capture('ws-setup-errors'), ...capture('ws-downloads')];
    const modules = (await contents())[1].modules;
    const [pdf, hidden, , folder, page] = modules.map((module) => module.contents?.[0].fileurl);
    const read = (form) =>
      call({ wsfunction: 'core_course_get_contents', courseid: course.id, ...form });
    const download = (url, fields) => post(url, { token, ...fields });
    const cases = [
      ['pdf', () => download(pdf)],
      ['page', () => download(page)],
      ['pdf, token in query', () => send(`${pdf}&token=${token}`)],
      [
        'pdf, token as Bearer header',
        () => send(pdf, { headers: { authorization: `Bearer ${token}` } }),
      ],
      ['missing file', () => download(folder.replace('a.txt', 'zz.txt'))],
      ['hidden file, with capability', () => download(hidden)],
      ['hidden file, without capability', () => download(hidden), { serviceSeesHidden: false }],
      ['file download not enabled on the service', () => download(pdf), { downloadFiles: false }],
      ['web services off', read, { webServices: false }],
      ['user not authorised on the service', read, { serviceAuthorised: false }],
      ['function not in the service', read, { serviceFunctions: [] }],
      ['bad token', () => read({ wstoken: 'wrong' })],
      ['unknown course', () => read({ courseid: '99999' })],
      ['missing parameter', () => read({ courseid: '' })],
      ['format omitted', () => read({ moodlewsrestformat: '' })],
      ['no access to the course', () => ((course.serviceAccess = false), read())],
      ['expired token', () => ((lms.webServiceToken().expired = true), read())],
      ['expired token, second call', read],
    ];
    const usual = { ...lms.settings };
    for (const [name, run, settings] of cases) {
      Object.assign(lms.settings, usual, settings);
      const [ours, theirs] = [await run(), captured.find((one) => one.case === name).response];
      const outcome = ({ status, body }, disposition) => [
        status,
        body.errorcode,
        body.exception,
        disposition,
      ];
      assert.deepEqual(
        outcome(ours, ours.headers.has('content-disposition')),
        outcome(theirs, 'content-disposition' in theirs.headers),
        name,
      );
      assertShape(ours.body, theirs.body, name);
    }
  },
);
