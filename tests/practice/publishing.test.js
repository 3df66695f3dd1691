import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Grades } from '#itemwise/store/grades';
import { Links } from '#itemwise/store/links';
import { inCourse } from '#itemwise/store/model';
import { PracticeSteps } from '#itemwise/store/practice-steps';
import { eventually } from '../support/eventually.js';
import { confirmObjectives } from '../support/objectives.js';
import { askedOn, drill, practise, publishedPractice } from '../support/practice.js';
import { all, courseApart, publishedQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const sites = { canvas: await stack.addLms('canvas'), moodle: await stack.addLms('moodle') };

for (const [kind, lms] of Object.entries(sites)) {
  const { instructor, students } = lms.sample;
  const [student] = students;

  test(`${kind}: practice makes no gradebook column`, async () => {
    const { course, open } = await publishedPractice(lms, { course: courseApart(lms) });
    await practise(await open(student), 2);
    assert.deepEqual(course.columns, []);
    const page = await open(instructor);
    assert.deepEqual([textOf(page, '#practice-state'), all(page, '.box.warn').length], ['Open', 0]);
  });

  test(`${kind}: credit counts answers, right or wrong, but not being shown one`, async () => {
    const credit = { questions: '4', points: '8' };
    const practice = await publishedPractice(lms, { course: courseApart(lms), credit });
    const gradeIs = (points) =>
      eventually(() => assert.equal(lms.grade(practice.activity, student)?.score, points));
    const shown = await (await practice.open(student)).submit('#show-me');
    const { page } = await practise(shown, 2, () => 'wrong');
    assert.match(textOf(page, '#credit'), /2 of 4 answers/);

    // They pause for longer than answers are gathered.
    const [scope, earlier] = [inCourse(practice.scope), new Date(Date.now() - 120_000)];
    await PracticeSteps.updateMany(scope, { answeredAt: earlier });
    await Grades.updateOne(scope, { dueAt: earlier }).orFail();
    await gradeIs(4);
    assert.match(textOf((await practise(page, 3)).page, '#credit'), /full credit/);
    await gradeIs(8);
    if (kind === 'canvas') assert.equal(lms.grade(practice.activity, student).attempts, 1);
  });

  test(`${kind}: a copied course has the questions and objectives, and nobody's answers`, async () => {
    const course = courseApart(lms);
    await publishedQuiz(lms, { course });
    const practice = await publishedPractice(lms, {
      course,
      async questions(home) {
        const [objectiveId] = await confirmObjectives(home, ['Explain tides']);
        return [drill(101, { tags: { objectiveId } })];
      },
    });
    await practise(await practice.open(student), 2);
    const copy = Object.assign(lms.copyCourse(course), { published: true });
    lms.enrol(copy, student, 'student');
    const activity = Object.assign(copy.activities.at(-1), { published: true });
    const page = await lms.launch({ person: student, course: copy, activity });
    assert.deepEqual([askedOn(page), textOf(page, '#asked')], ['Drill 101?', 'Question 1']);
    assert.match((await page.follow('#progress')).text, /Explain tides\s+Not started/);
  });

  test(`${kind}: a history that nothing bears out copies nothing, but the source's teacher can`, async () => {
    const { course } = await publishedPractice(lms, { course: courseApart(lms) });
    const copy = Object.assign(lms.copyCourse(course), { published: true, enrolments: [] });
    const stranger = lms.addPerson({ name: 'Sample Stranger' });
    for (const person of [stranger, instructor]) lms.enrol(copy, person, 'teacher');
    const open = (person) => lms.launch({ person, course: copy, activity: copy.activities.at(-1) });
    const refused = await open(stranger);
    assert.equal(textOf(refused, '#offered'), '0 questions in practice');
    assert.equal(all(refused, '#copy-practice').length, 0);
    assert.equal(textOf(await open(instructor), '#offered'), '3 questions in practice');
  });
}

test('questions written for practice are approved into it, and not offered as a graded quiz', async () => {
  const lms = sites.moodle;
  const { course, instructor: person } = lms.sample;
  const picker = await lms.launch({ person, course, placement: 'assignment_selection' });
  const form = await (await picker.follow('#choose-practice')).follow('#write-practice');
  const writing = await form.submit('#write-questions', { count: '3' });
  const review = await eventually(async () => {
    const page = await writing.browser.open(writing.url);
    assert.deepEqual([all(page, '#writing').length, all(page, '[data-item]').length], [0, 3]);
    return page;
  });
  assert.equal(all(review, '#approve-and-publish').length, 0);
  const approved = await review.submit('#approve-all');
  assert.equal(all(approved, '#publish').length, 0);
  assert.equal(
    textOf(await approved.follow('#to-practice'), '#offered'),
    '3 questions in practice',
  );
});

test("canvas: an assignment's picker, which would make a column, says where to go instead", async () => {
  const lms = sites.canvas;
  const { course, person } = await publishedPractice(lms, { course: courseApart(lms) });
  const picker = await lms.launch({ person, course, placement: 'assignment_selection' });
  const page = await picker.follow('nav [href$="/practice"]');
  assert.match(textOf(page, '#would-make-column'), /add it to a module/);
  assert.equal(all(page, '#publish-practice').length, 0);
  const credited = await page.submit('#practice-credit', { credited: 'on' });
  await (await credited.submit('#publish-practice')).submit('#save-and-publish');
  assert.deepEqual(
    course.columns.map(({ scoreMaximum }) => scoreMaximum),
    [5],
  );
});

test("canvas: a student cannot point a quiz's column at practice", async () => {
  const lms = sites.canvas;
  const credit = { questions: '1', points: '5' };
  const { course, scope } = await publishedPractice(lms, { course: courseApart(lms), credit });
  const url = `${stack.url}/lti/launch?quiz_id=practice`;
  const activity = lms.addActivity(course, { title: 'Midterm', points: 50, url });
  await practise(await lms.launch({ person: lms.sample.students[0], course, activity }), 1);
  assert.equal(await Links.countDocuments({ ...inCourse(scope), title: 'Midterm' }), 0);
});

test('moodle: where the site forces a column, the instructor is told why and nothing is sent', async (t) => {
  const lms = sites.moodle;
  lms.settings.acceptGrades = 'always';
  t.after(() => (lms.settings.acceptGrades = 'as-specified'));
  const { course, person, scope, open } = await publishedPractice(lms, {
    course: courseApart(lms),
  });
  assert.equal(course.columns.length, 1);
  assert.match(textOf(await open(person), '[data-has-column]'), /Accept grades/);
  await practise(await open(lms.sample.students[0]), 2);
  assert.equal(await Grades.countDocuments(inCourse(scope)), 0);
});

test('moodle: an import has no history, so its teacher chooses the course to copy from', async () => {
  const lms = sites.moodle;
  const [student] = lms.sample.students;
  const { course, person, scope } = await publishedPractice(lms, { course: courseApart(lms) });
  const into = lms.copyCourse(course, { into: courseApart(lms) });
  const open = (who) => lms.launch({ person: who, course: into, activity: into.activities.at(-1) });
  assert.match((await open(student)).text, /not ready yet/);
  await (await open(person)).submit(`#copy-practice [value="${scope.courseId}"]`);
  assert.match(askedOn(await open(student)), /Drill 10/);
});
