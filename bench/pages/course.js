// The tests' busy quiz, which has an example for every route, in a course of a given size.
import assert from 'node:assert/strict';
import { seededRandom } from '#itemwise/domain/random';
import { startWorker } from '#itemwise/jobs/worker';
import { range } from '#itemwise/psychometrics/arithmetic';
import { Attempts } from '#itemwise/store/attempts';
import { inCourse } from '#itemwise/store/model';
import { jobsOf } from '#itemwise/store/queue';
import { loadQuiz } from '#itemwise/store/quizzes';
import { refreshOutcomes } from '#itemwise/workflows/outcomes/refresh';
import { createQuiz } from '#itemwise/workflows/quizzes/drafts';
import { addItems } from '#itemwise/workflows/quizzes/entries';
import { madeUpCourse } from '../../tests/authoring/model/fixtures.js';
import { zip } from '../../tests/materials/fixtures.js';
import { addressesIn, getRoutes } from '../../tests/security/visitors.js';
import { busyQuiz } from '../../tests/support/busy-quiz.js';
import { eventually } from '../../tests/support/eventually.js';
import { confirmObjectives } from '../../tests/support/objectives.js';
import { addToBank, drill } from '../../tests/support/practice.js';
import { all, assign, baseOf, startQuiz, takeQuiz } from '../../tests/support/quiz.js';
import { upload } from '../../tests/support/upload.js';
import { addStudents, copyAttempt } from '../large-class.js';
import { openPages } from './open-pages.js';

const [EARLIER_QUIZZES, QUESTIONS_EACH, OBJECTIVES, PASSAGES] = [9, 20, 12, 20];
/** The busy quiz's own. */
const TYPED = 5;
/** The rest of the class are copies. */
const LAUNCHED = 27;
const CALIBRATION_MS = 600_000;

/** Gives `ask(count, use)`: new questions on the files' sentences. One in four has a formula. */
function questionsOn(documents, objectiveIds) {
  const sentences = documents.flatMap(({ passages }) =>
    passages.map(({ text }) => text.split('.')[0]),
  );
  let made = 1000;
  return (count, use) =>
    range(count).map(() => {
      const n = made++;
      const tags = {
        use,
        objectiveId: objectiveIds[n % OBJECTIVES],
        judgedDifficulty: 1 + (n % 10),
      };
      const formula = n % 4 === 0 ? ` Take \\(x = \\frac{${n}}{y^2}\\).` : '';
      return { ...drill(n, { tags }), stem: `${sentences[n % sentences.length]}.${formula} Why?` };
    });
}

async function uploadFiles(base, documents) {
  const textOf = ({ passages }) =>
    passages.map(({ locator, text }) => `# ${locator}\n\n${text}`).join('\n\n');
  const files = Object.fromEntries(documents.map((one) => [one.path, textOf(one)]));
  const reply = await upload(`${base}/materials/upload`, [['course.zip', zip(files)]]);
  assert.equal(reply.status, 200);
}

async function fill(lms, size) {
  const { course, instructor: person, students } = lms.sample;
  for (const student of students.splice(LAUNCHED)) lms.unenrol(course, student);
  const scope = inCourse(lms.instructorIn(course));
  const documents = madeUpCourse({ files: size.files, passages: PASSAGES });
  const busy = await busyQuiz(lms);
  const texts = range(OBJECTIVES).map((at) => `Explain the ideas of chapter ${at + 1}`);
  const ask = questionsOn(documents, await confirmObjectives(await busy.quiz.open(), texts));
  const more = await addToBank(scope, ask(size.questions - TYPED, 'exam'));
  await addItems(await loadQuiz(scope, busy.quiz.id), more, true);
  // The examples of an attempt must be of the longer quiz.
  const result = await takeQuiz(lms, busy.quiz, students.at(-1), () => 'right');
  const attempt = await Attempts.findOne({ ...scope, id: result.url.split('/').at(-1) });
  Object.assign(busy.params, { attemptId: attempt.id, personId: attempt.personId });
  busy.studentBase = baseOf(result);
  busy.taking = await startQuiz(lms, busy.quiz, students.at(-2));
  await uploadFiles(busy.quiz.base, documents);
  const spare = size.bank - size.questions - EARLIER_QUIZZES * QUESTIONS_EACH;
  await addToBank(scope, [...ask(spare / 2, 'exam'), ...ask(spare / 2, 'practice')]);

  const random = seededRandom(19);
  const copies = await addStudents(scope, size.students - students.length, random);
  await copyAttempt(attempt, copies, random);
  await busy.quiz.post('/report/recalibrate');
  await eventually(async () => {
    assert.equal(all(await busy.quiz.open('/report'), '#calibrating').length, 0);
  }, CALIBRATION_MS);

  for (const week of range(EARLIER_QUIZZES)) {
    const quiz = await createQuiz(scope, `Week ${week + 1}`);
    await addItems(quiz, await addToBank(scope, ask(QUESTIONS_EACH, 'exam')), true);
    const activity = await assign(lms, { id: quiz.id, course, person });
    await takeQuiz(lms, { course, activity }, students[1], () => 'right');
    await copyAttempt(await Attempts.findOne({ ...scope, quizId: quiz.id }), copies, random);
  }
  await refreshOutcomes(scope);
  const blueprint = await busy.quiz.post('/forms', { role: 'make-up' });
  // Pages are measured once the worker has done what saving the questions gave it.
  await eventually(async () => {
    assert.deepEqual(
      (await jobsOf(scope.institutionId)).filter(({ pending }) => pending),
      [],
    );
  }, CALIBRATION_MS);
  return { ...busy, scope, makeUpId: /quizzes\/(\w+)\/blueprint/.exec(blueprint.url)[1] };
}

/** Gives the address of every route that can be opened, and of an attempt that is under way. */
export async function pagesAt(lms, size) {
  const stopWorker = await startWorker();
  const busy = await fill(lms, size).finally(stopWorker);
  const urlOf = await addressesIn(lms, busy);
  const exampleOf = (route) =>
    route.path.endsWith('/make-up')
      ? urlOf(route).replace(busy.quiz.id, busy.makeUpId)
      : urlOf(route);
  return [
    { path: '/take/:attemptId, under way', url: busy.taking.url },
    ...getRoutes.map((route) => ({ path: route.path, url: exampleOf(route) })),
    ...(await openPages(busy.scope, busy.quiz.base)),
  ];
}
