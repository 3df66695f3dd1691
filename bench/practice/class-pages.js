// What the pages about a whole class cost, with 1,000 students and 20 quizzes of 20 questions.
import assert from 'node:assert/strict';
import { newId } from '#itemwise/plumbing/ids';
import { estimateFrom, range } from '#itemwise/psychometrics/arithmetic';
import { Attempts } from '#itemwise/store/attempts';
import { setTags } from '#itemwise/store/item-details';
import { inCourse } from '#itemwise/store/model';
import { PracticeSteps } from '#itemwise/store/practice-steps';
import { noteCreditsChanged } from '#itemwise/store/quiz-credits';
import { readSession } from '#itemwise/web/session';
import { refreshOutcomes } from '#itemwise/workflows/outcomes/refresh';
import { seededRandom } from '#itemwise/domain/random';
import { confirmObjectives } from '../../tests/support/objectives.js';
import { baseOf, courseApart, publishedQuiz, takeQuiz } from '../../tests/support/quiz.js';
import { startStack } from '../../tests/support/stack.js';
import { watchCost } from '../cost.js';
import { addStudents, copyAttempt } from '../large-class.js';

const [STUDENTS, QUIZZES, QUESTIONS, OBJECTIVES, STEPS] = [1000, 20, 20, 12, 50];
const VIEWS = 7;

/** One student sits each quiz through its pages. The rest are copies with answers of their own. */
async function largeCourse(lms) {
  const [first] = lms.sample.students;
  const course = courseApart(lms, [first]);
  const home = await lms.launch({ person: lms.sample.instructor, course });
  const scope = inCourse(readSession(baseOf(home).split('/').at(-1)));
  const texts = range(OBJECTIVES).map((at) => `Explain the ideas of chapter ${at + 1}`);
  const objectiveIds = await confirmObjectives(home, texts);
  const random = seededRandom(17);
  const students = await addStudents(scope, STUDENTS - 1, random);
  let quiz;
  for (const week of range(QUIZZES)) {
    quiz = await publishedQuiz(lms, { course, questions: QUESTIONS });
    await takeQuiz(lms, quiz, first, QUESTIONS);
    await Attempts.updateMany(scope, { rescoreId: null });
    const real = await Attempts.findOne({ ...scope, quizId: quiz.id });
    for (const [at, { itemId }] of real.shown.entries())
      await setTags(scope, [itemId], { objectiveId: objectiveIds[(week + (at % 3)) % OBJECTIVES] });
    await copyAttempt(real, students, random);
  }
  await PracticeSteps.collection.insertMany(
    students.flatMap(({ personId }) =>
      range(STEPS).map(() => ({ ...scope, personId, id: newId(), answeredAt: new Date() })),
    ),
  );
  await refreshOutcomes(scope);
  return {
    base: baseOf(home),
    scope,
    quiz,
    objectiveIds,
    personIds: students.map(({ personId }) => personId),
  };
}

async function costOf(url) {
  const spent = watchCost();
  const reply = await fetch(url);
  await reply.arrayBuffer();
  assert.equal(reply.status, 200);
  return spent();
}

export async function run(figure) {
  const stack = await startStack({ worker: false });
  try {
    const { base, scope, quiz, objectiveIds, personIds } = await largeCourse(
      await stack.addLms('moodle'),
    );
    async function measure(label, path, atMost) {
      const costs = [];
      for (let view = 0; view < VIEWS; view++) costs.push(await costOf(base + path));
      const median = (name) => estimateFrom(costs.map((cost) => cost[name])).median;
      figure(`${label}, CPU`, median('cpu'), { atMost, unit: ' ms' });
      figure('  its first view', costs[0].cpu, { unit: ' ms' });
      figure('  longest block', median('block'), { atMost: 50, unit: ' ms' });
    }
    await measure('students page', '/students', 200);
    await measure(
      "a cell's answers",
      `/students/${personIds[0]}?objective=${objectiveIds[0]}`,
      300,
    );
    await measure('outcomes report', '/outcomes', 300);
    await measure('grades page', `/quizzes/${quiz.id}/grades`, 300);
    const latest = personIds.slice(0, 200);
    await noteCreditsChanged(latest.map((personId) => ({ ...scope, quizId: quiz.id, personId })));
    await measure('students page, just after 200 submissions', '/students', 200);
  } finally {
    await stack.close();
  }
}
