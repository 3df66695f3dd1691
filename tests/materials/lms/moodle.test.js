import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { restrictionAt } from '#itemwise/domain/availability';
import { listMoodleCourse } from '#itemwise/lms/content/moodle/course';
import { MoodleService } from '#itemwise/lms/content/moodle/service';
import { testContentAccess } from '#itemwise/lms/content/check-access';
import { briefly } from '#itemwise/lms/content/transport';
import { needsShared, sharedPath } from '../../support/shared.js';
import {
  byTitle,
  callsDuring,
  fromNow,
  newCourse,
  pathsOf,
  prose,
  serve,
  useSite,
} from './site.js';

const site = useSite('moodle');
const CAPTURES = 'lms/moodle-captures';
const CAPTURED_AT = new Date(1798862142_000);
const part = (name, hidden) => ({ name, body: prose(), hidden });
const serviceAt = (baseUrl) => new MoodleService({ baseUrl, token: 'secret' }, briefly);

test('folders, books, labels and attachments are read, and a hidden chapter is not', async () => {
  const { section, add, rows, pull } = await newCourse(site.moodle);
  const week = section('Week 1');
  add('Readings', { kind: 'folder', section: week, parts: [part('a.txt'), part('more/b.txt')] });
  add('Handbook', { kind: 'book', section: week, parts: [part('Ice'), part('Marking', true)] });
  add('Welcome', { kind: 'label', section: week });
  add('Essay', { kind: 'assignment', section: week, parts: [part('brief.txt')] });
  add('Later essay', { kind: 'assignment', section: week, unlockAt: fromNow(86_400_000) });
  const row = byTitle(await rows());
  assert.deepEqual(row.Marking.marks, ['Hidden from students']);
  assert.match(row['Later essay'].reason, /withholds/);
  assert.deepEqual(
    pathsOf((await pull()).documents).map((path) => path.replace('Week 1/', '')),
    [
      'Readings/a.txt',
      'Readings/more/b.txt',
      'Handbook/Ice.html',
      'Welcome.html',
      'Essay.html',
      'Essay/brief.txt',
    ],
  );
});

test('sections that share a name stay apart', async () => {
  const { section, add, pull } = await newCourse(site.moodle);
  for (const name of ['a.txt', 'b.txt']) add(name, { section: section('New section') });
  assert.deepEqual(pathsOf((await pull()).documents), [
    'New section (1)/a.txt',
    'New section (2)/b.txt',
  ]);
});

test('an account that cannot see hidden material lists what is restricted without reading it', async () => {
  site.moodle.settings.serviceSeesHidden = false;
  const { add, rows } = await newCourse(site.moodle);
  add('Hidden.md', { hidden: true });
  add('Future.md', { unlockAt: fromNow(86_400_000) });
  const [only, ...others] = await rows();
  assert.deepEqual([only.title, only.id, others], ['Future.md', undefined, []]);
  assert.match(only.reason, /restricted/);
});

test('only the launching course is read, whatever an activity claims, and no token is in an address', async () => {
  const lms = site.moodle;
  const { course, teacher, add, pull } = await newCourse(lms);
  add('Lecture.md');
  const { id } = lms.sample.otherCourse;
  const activity = lms.addActivity(course, {
    title: 'Tool',
    custom: { canvas_course_id: id, course_id: id },
  });
  await lms.launch({ person: teacher, activity });
  const calls = await callsDuring(lms, /webservice/, pull);
  const asked = calls.flatMap(
    ({ body }) => body.courseid ?? body['courseids[0]'] ?? body.value ?? [],
  );
  assert.deepEqual([...new Set(asked)], [course.id]);
  assert.ok(calls.every(({ url }) => !url.includes(lms.installed.serviceToken)));
});

test('each missing set-up step is named, by the connection test and on the page', async () => {
  const lms = site.moodle;
  const { course, add, open, pull } = await newCourse(lms);
  add('Lecture.md');
  const access = { lms: 'moodle', baseUrl: lms.url, token: lms.installed.serviceToken };
  const missing = () => testContentAccess(access, course.id);
  assert.equal(await missing(), null);

  lms.settings.downloadFiles = false;
  assert.match(await missing(), /Can download files/);
  await assert.rejects(pull(), /Can download files/);
  lms.settings.downloadFiles = true;

  const steps = [
    [() => (course.serviceAccess = false), /may not read this course/],
    [() => lms.settings.serviceFunctions.splice(1, 1), /core_course_get_contents/],
    [() => (lms.settings.serviceAuthorised = false), /authorised on the external service/],
    [() => (lms.settings.webServices = false), /enable web services/],
  ];
  for (const [undo, message] of steps) {
    undo();
    assert.match(await missing(), message);
    assert.match((await open('/materials')).text, message);
  }
});

test('an expired token is named both before and after Moodle deletes it', async () => {
  const { open } = await newCourse(site.moodle);
  site.moodle.webServiceToken().expired = true;
  assert.match((await open('/materials')).text, /token has not expired/);
  assert.match((await open('/materials')).text, /must create a new one/);
});

test('the token reaches neither an outside address nor the target of a redirect', async (t) => {
  const elsewhere = await serve(t, () => ({
    headers: { 'content-disposition': 'inline' },
    body: 'notes',
  }));
  const moodle = await serve(t, () => ({
    status: 307,
    headers: { location: `${elsewhere.url}/stored` },
  }));
  const service = serviceAt(`${moodle.url}/site`);
  for (const url of [
    `${elsewhere.url}/site/webservice/pluginfile.php/1`,
    `${moodle.url}/site/webservice/pluginfile.php/../../../blog`,
  ]) {
    await assert.rejects(service.download(url, 'a.txt', 100), /outside Moodle/);
  }
  assert.equal(
    String(await service.download(`${moodle.url}/site/webservice/pluginfile.php/1`, 'a.txt', 100)),
    'notes',
  );
  assert.equal(moodle.calls.length, 1);
  assert.equal(elsewhere.calls.length, 1);
  assert.doesNotMatch(JSON.stringify(elsewhere.calls), /secret/);
});

test('a subsection is as restricted as the section that holds it', async (t) => {
  const label = { id: 2, modname: 'label', name: 'Inner', description: 'Some words.' };
  const group = JSON.stringify({ op: '&', c: [{ type: 'group', id: 1 }] });
  const sections = [
    {
      id: 1,
      section: 1,
      name: 'Outer',
      availability: group,
      modules: [{ id: 1, instance: 7, modname: 'subsection', name: 'Part' }],
    },
    { id: 2, section: 2, name: 'Part', component: 'mod_subsection', itemid: 7, modules: [label] },
  ];
  const moodle = await serve(t, ({ form }) => ({
    body: form.courseid ? sections : { courses: [] },
  }));
  const { entries } = await listMoodleCourse(serviceAt(moodle.url), { lmsId: '2' }, 100);
  assert.deepEqual(
    entries.map(({ section, place, availability }) => [section, ...place, availability.locked]),
    [['Outer', 'Part', 'Inner.html', true]],
  );
});

const captured = (name) =>
  JSON.parse(readFileSync(sharedPath(`${CAPTURES}/moodle-ws-${name}.json`), 'utf8'));

/** Serves captured replies from an address of its own. */
async function replay(t, choose) {
  const moodle = await serve(t, (call) => {
    const { request, response } = choose(call);
    const { status, headers, body } = response;
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const disposition = headers['content-disposition']?.split(';')[0];
    return {
      status,
      headers: {
        'content-type': headers['content-type'],
        ...(disposition && { 'content-disposition': disposition }),
      },
      body: text.replaceAll(new URL(request.url).origin, moodle.url),
    };
  });
  return moodle;
}

async function listCaptured(t, name) {
  const cases = [
    ...captured(name),
    ...captured('other-content').slice(1),
    ...captured('downloads'),
  ];
  const moodle = await replay(t, ({ url, form }) =>
    cases.find(
      ({ request }) => request.url.endsWith(url) && request.form?.wsfunction === form.wsfunction,
    ),
  );
  const { entries } = await listMoodleCourse(serviceAt(moodle.url), { lmsId: '2' }, 1000);
  return entries;
}

for (const name of ['teacher', 'with-hidden', 'reader']) {
  test(
    `captured contents (${name}): only what students see counts as open`,
    needsShared(CAPTURES),
    async (t) => {
      const entries = await listCaptured(t, `course-contents-${name}`);
      const restrictionOf = ({ availability }) => restrictionAt(CAPTURED_AT, availability);
      const open = entries.filter((entry) => restrictionOf(entry) === null);
      assert.deepEqual(
        open.map(({ title }) => title),
        [
          'Lecture 1',
          'a.txt',
          'b.txt',
          'data.json',
          'Mitosis page',
          'Mendel',
          'Essay',
          'rubric.txt',
          'Inline text about DNA.',
          'Link',
          'Course summary',
        ],
      );
      assert.equal(entries.length - open.length, name === 'reader' ? 2 : 5);
      const read = async (title) => String(await byTitle(open)[title].source.read());
      assert.match(await read('Lecture 1'), /^%PDF/);
      assert.match(await read('Mitosis page'), /<h1>Mitosis page<\/h1>.*four phases/);
      assert.match(await read('Mendel'), /Peas/);
      assert.match(await read('data.json'), /course content/);
      assert.equal(await read('rubric.txt'), 'rubric');
      assert.ok(byTitle(open).Link.source.refusal);
    },
  );
}

test('each captured error is put in words', needsShared(CAPTURES), async (t) => {
  const expected = {
    'web services off': /enable web services/,
    'user not authorised on the service': /authorised on the external service/,
    'no access to the course': /may not read this course/,
    'course hidden from students': /viewhiddencourses/,
    'unknown course': /does not know this course/,
    'expired token': /token has not expired/,
    'expired token, second call': /create a new one/,
    'missing parameter': /invalidparameter/,
    'site info': /Can download files/,
    'file download not enabled on the service': /Can download files/,
    'missing file': /no longer has/,
    'hidden file, without capability': /keeps this file/,
  };
  const cases = [...captured('setup-errors'), ...captured('downloads')];
  for (const [name, message] of Object.entries(expected)) {
    const capture = cases.find((one) => one.case === name);
    const { url } = await replay(t, () => capture);
    if (capture.request.url.includes('pluginfile')) {
      await assert.rejects(
        serviceAt(url).download(`${url}/webservice/pluginfile.php/1`, 'a.pdf', 1000),
        message,
      );
    } else {
      assert.match(
        await testContentAccess({ lms: 'moodle', baseUrl: url, token: 'secret' }),
        message,
      );
    }
  }
});
