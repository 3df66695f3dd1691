import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { Attempts } from '#itemwise/store/attempts';
import { Courses } from '#itemwise/store/courses';
import { Grades } from '#itemwise/store/grades';
import { Members } from '#itemwise/store/members';
import { QuestionReports } from '#itemwise/store/question-reports';
import { QuizReports } from '#itemwise/store/reports';
import { erase } from '#itemwise/workflows/privacy/erase';
import { eventually } from '../support/eventually.js';
import { baseOf, gradeRow, publishedQuiz, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { collectionsHolding, everything, jobsEnded, runNightAgain } from './search.js';
import { gradesSettled, memberOf, usedCourse } from './used-course.js';

const stack = await useStack();
const bystander = await stack.addLms('moodle');
const theirQuiz = await publishedQuiz(bystander);
await takeQuiz(bystander, theirQuiz, bystander.sample.students[0], 3);

await gradesSettled(bystander, 1);
await runNightAgain(bystander);
const others = () => everything({ institutionId: bystander.institutionId });
const othersBefore = await others();

async function tracesOf({ institutionId }, person) {
  const { personId } = await memberOf({ institutionId }, person);
  const derived = [Attempts, QuestionReports].map((records) =>
    records.distinct('id', { institutionId, personId }),
  );
  const texts = [person.name, person.email, person.id, person.sub, personId];
  const subject = { kind: 'person', institutionId, id: personId };
  return { subject, texts: [...texts, ...(await Promise.all(derived)).flat()] };
}

function testErasure(lms) {
  const { kind, institutionId } = lms;
  describe(`in ${kind}`, { concurrency: 1 }, () => {
    let used;
    const gradebook = () => structuredClone(lms.column(used.quiz.activity).grades);
    const asColleague = async (path) => {
      const home = await lms.launch({ person: used.colleague, course: used.course });
      return home.browser.open(`${baseOf(home)}/quizzes/${used.quiz.id}${path}`);
    };
    before(async () => {
      used = await usedCourse(lms);
      await runNightAgain(lms);
    });

    test('nothing is found of a student, also after a night on which the LMS lists them', async () => {
      const { subject, texts } = await tracesOf(lms, used.student);
      const expected = [
        'attempts',
        'audit',
        'grades',
        'members',
        'practiceSteps',
        'questionReports',
        'quizCredits',
        'quizzes',
      ];
      assert.deepEqual(await collectionsHolding(texts), expected);
      const classmates = () =>
        everything({
          institutionId,
          personId: { $exists: true, $ne: subject.id },
          studentId: { $ne: subject.id },
        });
      const [grades, records] = [gradebook(), await classmates()];

      await erase(subject);
      assert.deepEqual(await collectionsHolding(texts), []);
      assert.deepEqual(await classmates(), records);
      assert.equal((await used.taking.submit('#attempt')).status, 401);

      lms.requests.length = 0;
      await runNightAgain(lms);
      assert.ok(lms.requests.some(({ url }) => /names_and_roles|memberships/.test(url)));
      assert.ok(lms.requests.some(({ url }) => /results/.test(url)));
      assert.deepEqual(await collectionsHolding(texts), []);
      assert.deepEqual(gradebook(), grades);
      assert.equal(
        (await QuizReports.findOne({ institutionId, quizId: used.quiz.id })).students,
        5,
      );
    });

    test('their own launch starts afresh in that course alone, and lowers no grade unasked', async () => {
      const { quiz, student, course } = used;
      if (kind === 'canvas') {
        const acting = await lms.launch({
          person: student,
          course,
          activity: quiz.activity,
          actor: lms.sample.admin,
        });
        assert.equal(acting.status, 403);
        assert.equal(await memberOf(lms, student), null);
      }
      assert.equal(textOf(await takeQuiz(lms, quiz, student, 1), '#score'), '2.5 out of 10');
      await eventually(async () => assert.equal((await gradeRow(quiz, student)).state, 'edited'));
      assert.equal(lms.grade(quiz.activity, student).score, 10);
      await runNightAgain(lms);
      assert.equal(await Members.countDocuments({ institutionId, lmsId: student.sub }), 1);
      assert.equal((await used.taking.browser.open(used.taking.url)).status, 401);
    });

    test("nothing is found of a teacher, and their students' grades stand", async () => {
      const { subject, texts } = await tracesOf(lms, used.teacher);
      assert.deepEqual(await collectionsHolding(texts), [
        ...['audit', ...(kind === 'canvas' ? ['canvasGrants'] : []), 'institutions'],
        ...['itemReviews', 'itemVersions', 'members', 'picker_tickets', 'quizzes'],
      ]);
      const sheet = async () => (await asColleague('/grades/export')).html;
      const [grades, before] = [gradebook(), await sheet()];
      await jobsEnded();

      await erase(subject);
      assert.deepEqual(await collectionsHolding(texts), []);
      if (kind === 'canvas')
        assert.ok(
          lms.requests.some(({ method, url }) => method === 'DELETE' && /oauth2/.test(url)),
        );
      assert.equal((await used.quiz.open()).status, 401);
      await runNightAgain(lms);
      assert.deepEqual(await collectionsHolding(texts), []);
      assert.deepEqual([gradebook(), await sheet()], [grades, before]);
      assert.match((await asColleague('/history')).text, /Someone whose data was erased/);
    });

    test('an erased course leaves its copy working, and only its staff start it again', async () => {
      const { course, courseId, quiz, copy, students } = used;
      await erase({ kind: 'course', institutionId, id: courseId });
      const student = { person: students[1], course, activity: quiz.activity };
      assert.match((await lms.launch(student)).text, /have been erased/);
      await runNightAgain(lms);
      assert.deepEqual(await collectionsHolding([courseId, course.title]), []);
      assert.match((await lms.launch({ ...student, ...copy })).text, /7\.5 out of 10/);
      assert.equal(await Grades.countDocuments({ institutionId }), 1);

      assert.match(
        (await lms.launch({ person: used.colleague, course })).text,
        /have no quiz here yet/,
      );
      assert.match((await lms.launch(student)).text, /not ready yet/);
    });

    test('an erased institution refuses launches, and no other was touched', async () => {
      const courseIds = await Courses.distinct('courseId', { institutionId });
      await erase({ kind: 'institution', institutionId, id: institutionId });
      const launch = await lms.launch({ person: used.colleague, course: used.course });
      assert.equal(launch.status, 403);
      assert.deepEqual(await collectionsHolding([institutionId, lms.url, ...courseIds]), []);
      assert.deepEqual(await others(), othersBefore);
    });
  });
}

const sites = [await stack.addLms('canvas'), await stack.addLms('moodle')];
describe('erasure', { concurrency: true }, () => sites.forEach(testErasure));
