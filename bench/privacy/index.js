// Export and erasure in a large institution: `npm run bench -- privacy [courses]`.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { database } from '#itemwise/plumbing/database';
import { NOTICE_MS } from '#itemwise/store/erasures';
import { personFile } from '#itemwise/web/privacy/person-file';
import { erase } from '#itemwise/workflows/privacy/erase';
import { exportAll } from '#itemwise/workflows/privacy/export-all';
import { findCourseNamed, findPerson } from '#itemwise/workflows/privacy/find';
import { applyRetention } from '#itemwise/workflows/privacy/retention';
import { scratchFolder } from '../../tests/support/cli.js';
import { openDatabase } from '../../tests/support/database.js';
import { institutionId, storeCampus, usageOf } from './campus.js';

async function examined() {
  const { scanned, scannedObjects } = (await database().command({ serverStatus: 1 })).metrics
    .queryExecutor;
  return Math.max(scanned, scannedObjects);
}

async function exportInstitution(figure, env) {
  const out = join(scratchFolder(), 'institution.zip');
  const { cpu, megabytes } = await usageOf(
    ['export', 'institution', institutionId, '--out', out],
    env,
  );
  figure('export the institution, CPU', cpu, { unit: ' s' });
  figure('export the institution, peak memory', megabytes, { atMost: 500, unit: ' MB' });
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
    figure('responses', `${await storeCampus(Number(courses))}`);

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
