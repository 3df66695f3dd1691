// `npm run bench -- faults sizing`: the CPU time and storage behind docs/scaling.md.
import pLimit from 'p-limit';
import { seededRandom } from '#itemwise/domain/random';
import { database } from '#itemwise/plumbing/database';
import { QuizReports } from '#itemwise/store/reports';
import { WritingJobs } from '#itemwise/store/writing-jobs';
import { startReplicaSet } from '../../tests/support/replica-set.js';
import { withInstall } from './install.js';
import { gradesSettled } from './outcome.js';
import { answerAll, openCourse, QUESTIONS, requestWriting, until } from './people.js';

const CLASS_SIZE = 500;
const ROUNDS = 3;
const AT_ONCE = 16;
const random = seededRandom(50);

/** Gives a function that runs a step and resolves to the CPU time of each part during it. */
function meterOf({ webs: [web], workers: [worker] }, mongodb) {
  const ofServer = async (server) => {
    const { user_time_us, system_time_us } = (await server.command({ serverStatus: 1 })).extra_info;
    return (user_time_us + system_time_us) / 1000;
  };
  const read = async () => {
    const primary = await mongodb.primary();
    return {
      web: (await web.usage()).cpuMs,
      worker: (await worker.usage()).cpuMs,
      primary: await ofServer(primary),
    };
  };
  return async (step) => {
    const before = await read();
    await step();
    return Object.entries(await read()).map(([part, ms]) => [part, ms - before[part]]);
  };
}

/** One class goes through each step together. */
async function measureClass({ lms }, meter) {
  const course = await openCourse(lms, CLASS_SIZE);
  const everyone = (step) => pLimit(AT_ONCE).map(course.students, step);
  const costs = {
    launch: await meter(() => everyone(async (one) => (one.overview = await one.launch()))),
    start: await meter(() => everyone((one) => one.start(one.overview))),
    save: await meter(() => everyone((one) => answerAll(one, random))),
    'submission and its grade': await meter(async () => {
      await everyone((one) => one.submit());
      await until(() => gradesSettled(course.scope));
    }),
  };
  console.error(`${process.uptime().toFixed(0)} s: a class of ${CLASS_SIZE} is done`);
  return { course, costs };
}

async function reportStorage(figure, mongodb) {
  await (await mongodb.primary()).command({ fsync: 1 });
  for (const name of ['attempts', 'grades', 'members']) {
    const [{ storageStats: stats }] = await database()
      .collection(name)
      .aggregate([{ $collStats: { storageStats: {} } }])
      .toArray();
    const { count, size, totalIndexSize, freeStorageSize, storageSize } = stats;
    figure(`${name}, bytes each`, size / count);
    figure(`${name}, bytes each on disk`, (storageSize - freeStorageSize) / count);
    figure(`${name}, index bytes each`, totalIndexSize / count);
  }
  const others = ['courses', 'links', 'quizzes', 'itemVersions', 'modelCalls', 'writingJobs'];
  for (const name of [...others, 'quizReports', 'itemReports', 'materials', 'documents']) {
    const [{ bytes }] = await database()
      .collection(name)
      .aggregate([{ $group: { _id: null, bytes: { $sum: { $bsonSize: '$$ROOT' } } } }])
      .toArray();
    figure(`${name}, bytes a course of one quiz and one lecture`, bytes / ROUNDS);
  }
}

async function measure(figure, install, mongodb) {
  const meter = meterOf(install, mongodb);
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await measureClass(install, meter));
  const [, ...warm] = rounds;
  for (const [step, parts] of Object.entries(rounds[0].costs)) {
    const count = warm.length * CLASS_SIZE * (step === 'save' ? QUESTIONS : 1);
    for (const [at, [part]] of parts.entries()) {
      if (part === 'worker' && !step.endsWith('grade')) continue;
      const total = warm.reduce((sum, { costs }) => sum + costs[step][at][1], 0);
      figure(`CPU for a ${step}, ${part}`, total / count, { unit: ' ms' });
    }
  }
  for (const { course } of rounds) {
    await requestWriting(course, 'geology/lecture-1-minerals.pdf', QUESTIONS);
    await until(() => WritingJobs.exists({ ...course.scope, state: 'done' }));
  }
  await rounds[0].course.quiz.post('/report/recalibrate');
  await until(() => QuizReports.exists(rounds.at(-1).course.scope));
  await reportStorage(figure, mongodb);
}

export async function sizing(figure) {
  const mongodb = await startReplicaSet('sizing', 3);
  await withInstall(mongodb, 1, (install) => measure(figure, install, mongodb));
}
