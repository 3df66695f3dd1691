// Export and erasure in a large institution: `npm run bench -- privacy [courses]`.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { database } from '#itemwise/plumbing/database';
import { range } from '#itemwise/psychometrics/arithmetic';
import { NOTICE_MS } from '#itemwise/store/erasures';
import { personFile } from '#itemwise/web/privacy/person-file';
import { erase } from '#itemwise/workflows/privacy/erase';
import { exportAll } from '#itemwise/workflows/privacy/export-all';
import { findCourseNamed, findPerson } from '#itemwise/workflows/privacy/find';
import { applyRetention } from '#itemwise/workflows/privacy/retention';
import { personOf, quizIdOf, storeSitting } from '../../tests/calibration/seed.js';
import { itemwise, scratchFolder } from '../../tests/support/cli.js';
import { openDatabase } from '../../tests/support/database.js';

const institutionId = 'bench';
const [STUDENTS, ITEMS, COURSES_EACH] = [50, 20, 10];
const insert = (name, records) => database().collection(name).insertMany(records);

/** What the product stores of an attempt beyond what calibration reads. */
const AS_RECEIVED = {
  lateChoices: [],
  history: {
    $map: { input: '$history', in: { $mergeObjects: ['$$this', { receivedAt: '$startedAt' }] } },
  },
};

async function storeCourse(number) {
  const course = { institutionId, courseId: `course ${number}` };
  const students = range(STUDENTS).map((at) => Math.floor(number / COURSES_EACH) * STUDENTS + at);
  const items = range(ITEMS).map((at) => number * ITEMS + at);
  const rows = students.map((student) => ({
    student,
    options: items.map((item) => (item * student) % 4),
  }));
  const id = quizIdOf(course, 'Quiz');
  const people = students.map((student) => ({ ...course, personId: personOf(student) }));
  const named = (at) => ({
    name: `Student ${students[at]}`,
    lmsId: `${students[at]}`,
    apiId: null,
  });
  await storeSitting(course, { quiz: 'Quiz', items, rows });
  await Promise.all([
    database()
      .collection('attempts')
      .updateMany(course, [{ $set: AS_RECEIVED }]),
    insert('links', [{ ...course, id, quizId: id, title: 'Assignment' }]),
    insert(
      'members',
      people.map((person, at) => ({ ...person, ...named(at), role: 'student' })),
    ),
    insert(
      'grades',
      people.map((person) => ({ ...person, linkId: id, state: 'delivered', ours: [] })),
    ),
  ]);
}

async function examined() {
  const { scanned, scannedObjects } = (await database().command({ serverStatus: 1 })).metrics
    .queryExecutor;
  return Math.max(scanned, scannedObjects);
}

/** Printed by the command's own process as it ends. */
const USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

async function exportInstitution(figure, env) {
  const out = join(scratchFolder(), 'institution.zip');
  const { status, stderr } = await itemwise(
    ['export', 'institution', institutionId, '--out', out],
    {
      ...env,
      NODE_OPTIONS: `--import="${USAGE}"`,
    },
  );
  if (status !== 0) throw new Error(stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  figure('export the institution, CPU', (userCPUTime + systemCPUTime) / 1e6, { unit: ' s' });
  figure('export the institution, peak memory', maxRSS / 1024, { atMost: 500, unit: ' MB' });
  figure('export the institution, zip', statSync(out).size / 2 ** 20, { unit: ' MB' });
}

export async function run(figure, [courses = '2000']) {
  const { env, close } = await openDatabase({ STUDENT_DATA_DAYS: '365' });
  async function timed(label, work, waitMs = 0) {
    const [before, began] = [await examined(), performance.now()];
    const result = await work();
    figure(label, performance.now() - began - waitMs, { atMost: 1000, unit: ' ms' });
    figure(`${label}, keys or records read`, (await examined()) - before, { atMost: 10_000 });
    return result;
  }
  try {
    await insert('institutions', [{ id: institutionId, name: 'Bench University' }]);
    for (const number of range(Number(courses))) await storeCourse(number);
    figure('responses', `${courses * STUDENTS * ITEMS}`);

    const person = await timed('find a person by name', () =>
      findPerson(institutionId, 'student 7'),
    );
    await timed('export them', async () => buffer(await personFile({ institutionId }, person.id)));
    await timed('erase them', () => erase(person), NOTICE_MS);
    const course = await timed('find a course by title', () =>
      findCourseNamed(institutionId, 'Course 11'),
    );
    await timed('export it', async () =>
      buffer(await exportAll({ institutionId, courseId: course.id })),
    );
    await timed('erase it', () => erase(course), NOTICE_MS);
    await database()
      .collection('courses')
      .updateOne({ courseId: 'course 12' }, { $set: { openedOn: new Date(0) } });
    await timed('retention, with one idle course', () => applyRetention(institutionId));

    await exportInstitution(figure, env);
    const began = performance.now();
    await erase({ kind: 'institution', institutionId, id: institutionId });
    figure('erase the institution', (performance.now() - began) / 1000, { unit: ' s' });
  } finally {
    await close();
  }
}
