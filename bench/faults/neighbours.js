// `npm run bench -- faults neighbours`: one school's LMS hangs, and another's grades must not wait.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { startLocalSandbox } from '#itemwise/cli/local-sandbox';
import { seededRandom } from '#itemwise/domain/random';
import { Grades } from '#itemwise/store/grades';
import { publishedQuiz, takeQuiz } from '../../tests/support/quiz.js';
import { startReplicaSet } from '../../tests/support/replica-set.js';
import { INSTITUTION, withInstall } from './install.js';
import { until } from './people.js';

const TIMED = 21;
const GIVE_UP_MS = 70_000;
const random = seededRandom(8);

async function quizFor(lms, size) {
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  return [await publishedQuiz(lms, { course }), lms.addStudents(course, size)];
}

/** The median time from a submission to its score in the gradebook. */
async function timeGrades(lms) {
  const [quiz, students] = await quizFor(lms, TIMED);
  const times = [];
  for (const student of students) {
    // Or each submission would fall at the same point between the worker's sweeps.
    await sleep(1000 * random());
    await takeQuiz(lms, quiz, student, 4);
    const start = performance.now();
    const elapsed = () => performance.now() - start;
    while (lms.grade(quiz.activity, student)?.score !== 10 && elapsed() < GIVE_UP_MS)
      await sleep(5);
    times.push(elapsed());
  }
  return times.sort((one, other) => one - other)[(TIMED - 1) / 2];
}

async function measure(figure, hung, sound, owed) {
  const usual = await timeGrades(sound);
  const [quiz, students] = await quizFor(hung, owed);
  hung.injectFaults({ share: 1, kinds: ['timeout'] });
  await pLimit(8).map(students, (student) => takeQuiz(hung, quiz, student, 2));
  const waiting = () => Grades.countDocuments({ institutionId: INSTITUTION, state: 'sending' });
  await until(async () => (await waiting()) === owed);
  const beside = await timeGrades(sound);
  figure('grades still owed to the hung LMS', await waiting(), { atLeast: owed });
  figure("another school's grade, usually", usual, { unit: ' ms' });
  figure("another school's grade, beside the hung LMS", beside, { unit: ' ms' });
  figure('times its usual time', beside / usual, { atMost: 2 });
}

export async function neighbours(figure, [owed = '1000']) {
  await withInstall(await startReplicaSet('neighbours', 3), 1, async ({ lms }) => {
    const sound = await startLocalSandbox({ lms: 'canvas', institutionId: 'neighbour' });
    await measure(figure, lms, sound, Number(owed)).finally(() => sound.close());
  });
}
