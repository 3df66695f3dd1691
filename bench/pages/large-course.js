// One course that is ten times the usual size in every way, for forms and jobs to work on.
import assert from 'node:assert/strict';
import { seededRandom } from '#itemwise/domain/random';
import { Attempts } from '#itemwise/store/attempts';
import { Members } from '#itemwise/store/members';
import { inCourse } from '#itemwise/store/model';
import { loadQuiz, Quizzes } from '#itemwise/store/quizzes';
import { loadRows } from '#itemwise/workflows/bank/bank';
import { listBank } from '#itemwise/workflows/bank/listing';
import { uploadsOf } from '#itemwise/workflows/materials/uploads';
import { createQuiz } from '#itemwise/workflows/quizzes/drafts';
import { addItems } from '#itemwise/workflows/quizzes/entries';
import { simulateChoices } from '../../tests/reports/analysis/classes.js';
import { assign, baseOf, postForm, takeQuiz } from '../../tests/support/quiz.js';
import { copyAttempt } from '../large-class.js';
import { pagesAt } from './course.js';

export const SIZE = { students: 1000, questions: 20, bank: 3000, files: 500 };
const [EXAM_QUESTIONS, EXAM_STUDENTS] = [200, 100];
const LONGEST_BLOCK = { atMost: 50, unit: ' ms' };

export function report(figure, label, { block, cpu }) {
  figure(`block, ${label} (CPU ${cpu.toFixed(0)} ms)`, block, LONGEST_BLOCK);
}

/** A scanner's sheet, on which every key is A. */
export function resultsSheet(students, items) {
  const names = Array.from({ length: items }, (_, at) => `Q${at + 1}`);
  const rows = simulateChoices(4, { students, items }).map((chosen, at) => [
    `55500${at}`,
    ...chosen.map((choice) => 'ABCD'[choice]),
  ]);
  return [['Student ID', ...names], ['Key', ...names.map(() => 'A')], ...rows].join('\n');
}

/** The instructor's ways into a course. */
async function enter(lms, course) {
  const home = await lms.launch({ person: lms.sample.instructor, course });
  const base = baseOf(home);
  const checked = (page) => (page.status === 200 ? page : assert.fail(page.text));
  return {
    ...{ home, base, scope: inCourse(lms.instructorIn(course)) },
    open: async (path) => checked(await home.browser.open(base + path)),
    post: async (path, fields) => checked(await postForm(home.browser, base + path, fields)),
  };
}

/** `quiz` has the most students and `exam` the most questions. `next` is the teacher's empty course. */
async function withExam(stack, lms) {
  const { course, instructor: person, students } = lms.sample;
  const own = await enter(lms, course);
  const { scope } = own;
  const quiz = await Quizzes.findOne(scope).sort('createdAt');
  const unused = await listBank(scope, [scope.courseId], { use: 'exam', usedIn: 'none' });
  const { id } = await createQuiz(scope, 'Final exam');
  const questions = await loadRows(scope, unused.slice(0, EXAM_QUESTIONS));
  await addItems(await loadQuiz(scope, id), questions, true);
  const activity = await assign(lms, { id, course, person });
  await takeQuiz(lms, { course, activity }, students[1], () => 'right');
  const sat = await Attempts.findOne({ ...scope, quizId: id });
  const copies = await Members.find({ ...scope, name: /^Student / }).limit(EXAM_STUDENTS);
  const random = seededRandom(19);
  const sitters = copies.map(({ personId }) => ({ personId, skill: random() }));
  await copyAttempt(sat, sitters, random);
  const empty = lms.addCourse();
  lms.enrol(empty, person, 'teacher');
  return {
    ...{ ...own, env: stack.env, lms, quiz, next: await enter(lms, empty) },
    exam: { ...(await loadQuiz(scope, id)), course, activity },
    spare: unused.slice(EXAM_QUESTIONS),
    uploads: (await uploadsOf(scope)).map((upload) => upload.id),
  };
}

export async function largeCourse(stack) {
  const lms = await stack.addLms('moodle');
  await pagesAt(lms, SIZE);
  return withExam(stack, lms);
}
