import assert from 'node:assert/strict';
import { Grades } from '#itemwise/store/grades';
import { Institutions } from '#itemwise/store/institutions';
import { Members } from '#itemwise/store/members';
import { QuestionReports } from '#itemwise/store/question-reports';
import { Quizzes } from '#itemwise/store/quizzes';
import { QuizReports } from '#itemwise/store/reports';
import { approve } from '../materials/lms/site.js';
import { eventually } from '../support/eventually.js';
import { practiseFrom } from '../support/practice.js';
import {
  all,
  baseOf,
  choicesOn,
  postForm,
  publishedQuiz,
  regrade,
  startQuiz,
  takeQuiz,
} from '../support/quiz.js';

let made = 0;

/** Somebody whose name, address and ids occur nowhere else. */
export function newPerson(lms, course, role, details = {}) {
  const word = `${role}${++made}x`;
  const person = lms.addPerson({ name: `Zoë ${word}`, email: `${word}@example.com`, ...details });
  person.id = String(7_654_321_000 + made);
  if (lms.kind === 'moodle') person.sub = person.id;
  lms.enrol(course, person, role);
  return person;
}

export const memberOf = ({ institutionId }, person) =>
  Members.findOne({ institutionId, lmsId: person.sub });

export const gradesSettled = ({ institutionId }, count) =>
  eventually(async () => {
    const states = await Grades.distinct('state', { institutionId, dueAt: { $ne: null } });
    assert.deepEqual(states, []);
    assert.ok((await Grades.countDocuments({ institutionId, state: 'delivered' })) >= count);
  });

/**
 * A course in which one teacher, also an administrator, and the first student have each left every
 * kind of record that can name them. The teacher's quiz is also copied into a colleague's course.
 */
export async function usedCourse(
  lms,
  { size = 6, course = lms.addCourse({ title: `Tides ${++made} lab` }) } = {},
) {
  const { institutionId } = lms;
  const teacher = newPerson(lms, course, 'teacher', { admin: true });
  const colleague = newPerson(lms, course, 'teacher');
  const students = Array.from({ length: size }, () => newPerson(lms, course, 'student'));
  const [student] = students;
  const quiz = await publishedQuiz(lms, { course, person: teacher });
  const home = await lms.launch({ person: teacher, course });
  const post = async (path, fields) => {
    const page = await postForm(home.browser, baseOf(home) + path, fields);
    assert.equal(page.status, 200, `${path}: ${page.text}`);
    return page;
  };

  const results = [];
  for (const [n, one] of students.entries())
    results.push(await takeQuiz(lms, quiz, one, 4 - (n % 5)));
  for (const [n, result] of results.slice(0, 2).entries()) {
    const action = all(result, 'form[action$=report]')[0].getAttribute('action');
    await result.submit(`form[action="${action}"]`, { message: `Doubt ${n} about this.` });
    const { personId } = await memberOf(lms, students[n]);
    const { id } = await QuestionReports.findOne({ institutionId, personId });
    await post(`/question-reports/${id}/reply`, { message: `Reply ${n} to that.` });
    const granted = { timeMultiplier: 1.5 + n, closesAt: '', extraAttempts: 1 + n };
    await post(`/quizzes/${quiz.id}/students/${personId}`, granted);
  }
  await practiseFrom(results[0]);
  await regrade(quiz, 2, { accept: ['right', 'worse'] });
  const started = await startQuiz(lms, quiz, student);
  const taking = await started.submit(
    '[formaction$=save]',
    choicesOn(started, (n) => n === 1 && 'worst'),
  );

  if (lms.kind === 'canvas')
    await approve(await home.browser.open(`${baseOf(home)}/materials`), teacher);
  await post('/news/digest', { address: teacher.email });
  const { personId: teacherId, courseId } = await memberOf(lms, teacher);
  await Institutions.updateOne({ id: institutionId }, { $addToSet: { reportViewers: teacherId } });

  const copy = { course: lms.copyCourse(course) };
  copy.activity = copy.course.activities.at(-1);
  copy.course.title = `Currents ${++made} lab`;
  copy.course.published = copy.activity.published = true;
  copy.course.enrolments = [];
  lms.enrol(copy.course, colleague, 'teacher');
  for (const one of students.slice(0, 2)) {
    lms.enrol(copy.course, one, 'student');
    await takeQuiz(lms, copy, one, 3);
  }

  await gradesSettled(lms, size + 2);
  await post(`/quizzes/${quiz.id}/report/recalibrate`);
  const { poolingJson } = await eventually(() =>
    QuizReports.findOne({ institutionId, courseId }).orFail(),
  );
  await post(`/admin/reviews/${JSON.parse(poolingJson).wordingIds[0]}`, { status: 'sound' });
  assert.equal(await Quizzes.countDocuments({ institutionId, 'regrades.by': teacherId }), 1);
  return {
    course,
    courseId,
    quiz,
    copy,
    teacher,
    colleague,
    students,
    student,
    taking,
    home,
    post,
  };
}
