// `npm run bench -- faults soak [minutes]`: the memory of a web process and a worker under steady load.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '#itemwise/domain/random';
import { QuizReports } from '#itemwise/store/reports';
import { WritingJobs } from '#itemwise/store/writing-jobs';
import { erase } from '#itemwise/workflows/privacy/erase';
import { startReplicaSet } from '../../tests/support/replica-set.js';
import { withInstall } from './install.js';
import { openCourse, requestWriting, shown, sitAtOnce, until } from './people.js';

const ROUND_MS = 30_000;
const CLASS_SIZE = 40;
const COURSES_KEPT = 4;
const WARM_UP_SHARE = 0.25;
/** In megabytes a minute. The heap's limit is a leak of about 2.5 kB for each student. */
const MOST_GROWTH = { heap: 0.2, rss: 1 };
const LECTURES = [
  'geology/lecture-1-minerals.pdf',
  'geology/lecture-2-igneous-rocks.docx',
  'geology/lecture-3-sedimentary-rocks.pptx',
];

const random = seededRandom(20);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median of the slopes between all pairs of samples, which one odd sample cannot move. */
const slopeOf = (points) =>
  median(points.flatMap(([x, y], at) => points.slice(0, at).map(([u, v]) => (y - v) / (x - u))));

async function readReports({ scope, quiz }) {
  shown(await quiz.post('/report/recalibrate'));
  await until(() => QuizReports.exists(scope));
  for (const path of ['/report', '/report.csv', '/grades']) shown(await quiz.open(path));
}

/** A calibration takes memory by the number of answers, so a steady load must not pile them up. */
function retire({ scope: { institutionId, courseId } }) {
  return erase({ kind: 'course', institutionId, id: courseId });
}

/** A new course with a new class. Meanwhile questions are written, and the last one is calibrated. */
async function round({ lms, model }, earlier) {
  const [last, oldest] = [earlier.at(-1), earlier.at(-COURSES_KEPT)];
  const course = await openCourse(lms, CLASS_SIZE);
  const { quiz, scope, students } = course;
  const write = async () => {
    await requestWriting(course, LECTURES[earlier.length % LECTURES.length], 3);
    await until(() => WritingJobs.exists({ ...scope, state: 'done' }));
  };
  const sit = async (student, place) => {
    await sleep((0.8 * ROUND_MS * place) / CLASS_SIZE);
    await sitAtOnce(student, random);
  };
  const look = async () => {
    if (last) await readReports(last);
    if (oldest) await retire(oldest);
  };
  await Promise.all([write(), look(), ...students.map(sit)]);
  await until(() => students.every(({ person }) => lms.grade(quiz.activity, person)));
  model.calls.length = 0;
  earlier.push(course);
}

async function measure(figure, install, minutes) {
  const processes = { web: install.webs[0], worker: install.workers[0] };
  const [samples, courses] = [[], []];
  const start = Date.now();
  const minute = () => (Date.now() - start) / 60_000;
  while (minute() < minutes) {
    await Promise.all([round(install, courses), sleep(ROUND_MS)]);
    const [web, worker] = [await processes.web.usage(), await processes.worker.usage()];
    samples.push({ minute: minute(), web, worker });
    const megabytes = [web.heap, web.rss, worker.heap, worker.rss].map((n) => (n / 1e6).toFixed(1));
    console.error(`${minute().toFixed(1)} min: heap and RSS of web, then worker: ${megabytes}`);
  }
  assert.equal(install.crashes(), 0);
  figure('students', samples.length * CLASS_SIZE);
  figure('uploads and writing jobs', samples.length);
  const warm = samples.filter((sample) => sample.minute > WARM_UP_SHARE * minutes);
  for (const name of Object.keys(processes)) {
    for (const [kind, atMost] of Object.entries(MOST_GROWTH)) {
      const points = warm.map((sample) => [sample.minute, sample[name][kind] / 1e6]);
      figure(`${name}, ${kind}`, median(points.map(([, size]) => size)), { unit: ' MB' });
      figure(`${name}, ${kind} growth`, slopeOf(points), { atMost, unit: ' MB a minute' });
    }
  }
}

export async function soak(figure, [minutes = 20]) {
  const mongodb = await startReplicaSet('soak', 1);
  await withInstall(mongodb, 1, (install) => measure(figure, install, Number(minutes)));
}
