import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { Attempts } from '#itemwise/store/attempts';
import { Grades } from '#itemwise/store/grades';
import { Quizzes } from '#itemwise/store/quizzes';
import { gradesOutlook } from '#itemwise/workflows/grades/outlook';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import {
  all,
  choicesOn,
  gradeRow,
  publishedQuiz,
  regrade,
  startQuiz,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();

const reaches = (quiz, person, state) =>
  eventually(async () => {
    const row = await gradeRow(quiz, person);
    assert.equal(row.state, state, row.text);
    return row;
  });

/** Waits until every change to the quiz's grades has been acted on. */
const settled = ({ id }) =>
  eventually(async () => {
    const { institutionId, courseId, rescoreId } = await Quizzes.collection.findOne({ id });
    assert.equal(rescoreId, null);
    assert.equal(await Grades.exists({ institutionId, courseId, state: 'sending' }), null);
  });

for (const kind of ['canvas', 'moodle']) {
  describe(`grades in ${kind}`, { concurrency: true }, () => {
    let lms;
    before(async () => (lms = await stack.addLms(kind)));

    /** A course, a quiz out of 10 and a student of their own, so that tests can run together. */
    async function arrange(settings) {
      const course = lms.addCourse();
      lms.enrol(course, lms.sample.instructor, 'teacher');
      const [student] = lms.addStudents(course, 1);
      const quiz = await publishedQuiz(lms, { course, settings });
      return { course, quiz, student, grade: () => lms.grade(quiz.activity, student) };
    }

    const overview = ({ course, activity }, person) => lms.launch({ person, course, activity });

    test('a score of zero arrives as zero', async () => {
      const { quiz, student, grade } = await arrange();
      await takeQuiz(lms, quiz, student, 0);
      await reaches(quiz, student, 'delivered');
      assert.equal(grade().score, 0);
    });

    test('a regrade and its undoing reach the gradebook, using no attempt and making nothing late', async () => {
      const { quiz, student, grade } = await arrange();
      await takeQuiz(lms, quiz, student, 3);
      quiz.activity.dueAt = new Date().toISOString();
      await eventually(() => assert.equal(grade()?.score, 7.5));
      const preview = await regrade(quiz, 4, { accept: ['wrong'] });
      assert.match(preview.text, /1 grade up, 0 down/);
      await eventually(() => assert.equal(grade().score, 10));
      await (await preview.browser.open(preview.url)).submit('form[action$=undo]');
      await eventually(() => assert.equal(grade().score, 7.5));
      if (kind === 'canvas') assert.deepEqual([grade().attempts, grade().late], [1, false]);
    });

    test("a teacher's edit is shown, survives a regrade, and is replaced only when asked", async () => {
      const { quiz, student, grade } = await arrange();
      await takeQuiz(lms, quiz, student, 2);
      await reaches(quiz, student, 'delivered');
      lms.setGrade(quiz.activity, student, 9);
      await quiz.post('/grades/collect');
      assert.match((await reaches(quiz, student, 'edited')).text, /It has 9\./);
      await regrade(quiz, 3, { rule: 'credit' });
      await eventually(async () =>
        assert.match((await gradeRow(quiz, student)).text, /Replace it with 7\.5/),
      );
      const { sheet, selector } = await reaches(quiz, student, 'edited');
      assert.equal(grade().score, 9);

      await sheet.submit(`${selector} form`);
      if (kind === 'canvas') return eventually(() => assert.equal(grade().score, 7.5));
      // Moodle answers 200 and keeps its override, which only reading it back reveals.
      assert.match((await reaches(quiz, student, 'refused')).text, /overridden/);
    });

    test("a teacher's edit that a regrade happens to match stays theirs", async () => {
      const { quiz, student, grade } = await arrange();
      await takeQuiz(lms, quiz, student, 2);
      await reaches(quiz, student, 'delivered');
      lms.setGrade(quiz.activity, student, 7.5);
      await regrade(quiz, 3, { rule: 'credit' });
      await eventually(async () =>
        assert.match((await quiz.open('/grades/export')).html, /7\.5,10,7\.5/),
      );
      await regrade(quiz, 4, { rule: 'credit' });
      await reaches(quiz, student, 'edited');
      assert.equal(grade().score, 7.5);
    });

    test('a grade that went missing from the gradebook is sent again', async () => {
      const { quiz, student, grade } = await arrange();
      await takeQuiz(lms, quiz, student, 4);
      await reaches(quiz, student, 'delivered');
      delete lms.column(quiz.activity).grades[student.id];
      await quiz.post('/grades/collect');
      await eventually(() => assert.equal(grade()?.score, 10));
    });

    test('a cleared or excused grade stays so through collection and regrade, until asked', async () => {
      const { quiz, student, grade } = await arrange();
      await takeQuiz(lms, quiz, student, 2);
      await reaches(quiz, student, 'delivered');
      lms.setGrade(quiz.activity, student, kind === 'canvas' ? 'excused' : null);
      await quiz.post('/grades/collect');
      await reaches(quiz, student, 'cleared');
      await regrade(quiz, 3, { rule: 'credit' });
      await settled(quiz);
      const { sheet, selector } = await reaches(quiz, student, 'cleared');
      assert.deepEqual([grade().score, Boolean(grade().excused)], [null, kind === 'canvas']);
      await sheet.submit(`${selector} form`);
      await eventually(() => assert.equal(grade().score, 7.5));
    });

    test('a grade typed before the first submission stands, also after a regrade', async () => {
      const { quiz, student, grade } = await arrange();
      lms.setGrade(quiz.activity, student, 9);
      await takeQuiz(lms, quiz, student, 1);
      assert.match((await reaches(quiz, student, 'edited')).text, /It has 9\./);
      await regrade(quiz, 3, { rule: 'credit' });
      await settled(quiz);
      assert.equal(grade().score, 9);
    });

    test("a student is told that the teacher's grade counts, but not what it is", async () => {
      const { quiz, student } = await arrange();
      lms.setGrade(quiz.activity, student, 9.37);
      await takeQuiz(lms, quiz, student, 1);
      await reaches(quiz, student, 'edited');
      const landing = await overview(quiz, student);
      assert.equal(textOf(landing, '#grade'), undefined);
      for (const page of [landing, await landing.follow('tbody a')]) {
        assert.match(textOf(page, '#grade-replaced'), /That one counts/);
        assert.doesNotMatch(page.html, /9\.37/);
      }
    });

    test('reports and replies are counted where each side lands, and keep their lines', async () => {
      const { course, quiz, student } = await arrange();
      const result = await takeQuiz(lms, quiz, student, 1);
      await result.submit('form[action$=report]', { message: 'One\nTwo' });
      const home = () => lms.launch({ person: quiz.person, course });
      assert.match(textOf(await home(), '[data-reported]'), /1 report from students/);
      assert.match(
        textOf(await quiz.open('/settings'), 'a[href$=question-reports]'),
        /1 to answer/,
      );
      const reports = await (await home()).follow('[data-reported] a');
      assert.match(textOf(reports, '.as-typed'), /^One\r?\nTwo$/);
      await reports.submit('form[action$=reply]', { message: 'Thank you.' });
      assert.equal(textOf(await home(), '[data-reported]'), undefined);
      assert.equal(textOf(await overview(quiz, student), '[data-replies]'), '1 answered report');
    });

    test("new points for the assignment rescale our grades, and leave a teacher's", async () => {
      const { course, quiz, student, grade } = await arrange();
      const [other] = lms.addStudents(course, 1);
      for (const person of [student, other]) await takeQuiz(lms, quiz, person, 3);
      for (const person of [student, other]) await reaches(quiz, person, 'delivered');
      lms.setGrade(quiz.activity, other, 9);
      // Back to the quiz's own points, Canvas reports the score that we sent while it holds another.
      for (const points of [20, 10]) {
        lms.setPoints(quiz.activity, points);
        await quiz.post('/grades/collect');
        await eventually(() => assert.equal(grade().score, 0.75 * points));
        await reaches(quiz, student, 'delivered');
        await reaches(quiz, other, 'edited');
      }
      assert.equal(lms.grade(quiz.activity, other).score, 9);
    });

    async function withEssay(settings) {
      const world = await arrange(settings);
      const { quiz, student } = world;
      const [{ itemId, wordingId }] = await addQuestions(lms, quiz, [sampleQuestions().essay]);
      const sit = async (essay) => {
        const attempt = await startQuiz(lms, quiz, student);
        const name = all(attempt, '#attempt textarea')[0].getAttribute('name');
        return attempt.submit('#attempt', { ...choicesOn(attempt, () => 'right'), [name]: essay });
      };
      const mark = async (number, credit) => {
        const which = { institutionId: lms.institutionId, quizId: quiz.id, number };
        const { answeredAt } = (await Attempts.findOne(which)).answers[itemId];
        const given = { itemId, answeredAt, credit, comment: '', by: 'teacher', at: new Date() };
        await Attempts.updateOne(which, { $push: { marks: given }, rescoreId: wordingId });
      };
      return { ...world, sit, mark };
    }

    test('while an essay awaits marking the LMS is told so, and gets no low grade', async () => {
      const { quiz, student, grade, sit, mark } = await withEssay();
      const result = await sit('The sun and moon line up.');
      assert.match(textOf(result, '#receipt'), /marking is pending/);
      for (const page of [result, await overview(quiz, student)]) {
        assert.match(page.text, /arking is pending/);
        assert.doesNotMatch(page.text, /out of 10/);
      }
      const { text } = await reaches(quiz, student, 'held');
      assert.match(text, /To mark.*Marking is pending/);
      assert.doesNotMatch((await quiz.open('/grades/export')).html, /,5,10/);
      const column = new URL(lms.lineItemUrl(quiz.activity)).pathname;
      const posts = lms.requests.filter(({ url }) => url.startsWith(`${column}/scores`));
      assert.deepEqual(
        posts.map(({ body }) => JSON.parse(body)).map((it) => [it.gradingProgress, it.scoreGiven]),
        [['PendingManual', undefined]],
      );
      await mark(1, 0.5);
      await reaches(quiz, student, 'delivered');
      assert.equal(textOf(await overview(quiz, student), '#grade'), '7.5 out of 10');
      assert.equal(grade().score, 7.5);
      if (kind === 'canvas')
        assert.deepEqual([grade().attempts, grade().awaitsMarking], [1, false]);
    });

    test('a second attempt that awaits marking leaves the first grade in the gradebook', async () => {
      const { quiz, student, grade, sit, mark } = await withEssay({ attempts: '2' });
      await sit('');
      await reaches(quiz, student, 'delivered');
      await sit('The wind.');
      await reaches(quiz, student, 'held');
      assert.deepEqual([grade().score, Boolean(grade().awaitsMarking)], [5, kind === 'canvas']);
      await mark(2, 0);
      await reaches(quiz, student, 'delivered');
      assert.deepEqual([grade().score, Boolean(grade().awaitsMarking)], [5, false]);
    });

    test('the grades file gives each id in a column of its own', async () => {
      const { course, quiz, student } = await arrange();
      const [absent] = lms.addStudents(course, 1);
      await takeQuiz(lms, quiz, student, 3);
      await eventually(async () => assert.ok((await gradeRow(quiz, absent)).text));
      const lines = (await quiz.open('/grades/export')).html.trim().split(/\r?\n/);
      const ids = lines.map((line) => line.split(',')).map((cells) => [cells.at(-1), cells[2]]);
      assert.deepEqual(Object.fromEntries(ids), {
        lti_id: 'lms_id',
        [student.sub]: student.id,
        [absent.sub]: kind === 'canvas' ? '' : absent.id,
      });
    });

    test('a withheld score stays out of the gradebook until it is released', async () => {
      const { quiz, student, grade } = await arrange({ score: 'withheld' });
      assert.equal(textOf(await takeQuiz(lms, quiz, student, 4), '#score'), undefined);
      await reaches(quiz, student, 'held');
      assert.equal(grade(), undefined);
      await quiz.set({ score: 'on-submit' });
      await eventually(() => assert.equal(grade()?.score, 10));
    });

    test('of two attempts the highest counts', async () => {
      const { quiz, student, grade } = await arrange({ attempts: '3' });
      for (const [right, score] of [
        [1, 2.5],
        [3, 7.5],
        [2, 7.5],
      ]) {
        await takeQuiz(lms, quiz, student, right);
        await eventually(() => assert.equal(grade()?.score, score));
      }
      await quiz.set({ countedAttempt: 'latest' });
      await eventually(() => assert.equal(grade().score, 5));
    });

    const refusals = {
      'not enrolled': ({ course, student }) => {
        lms.unenrol(course, student);
        return () => lms.enrol(course, student, 'student');
      },
      ...(kind === 'canvas'
        ? {
            unpublished: ({ quiz }) => flip(quiz.activity, 'published'),
            concluded: ({ course }) => flip(course, 'concluded'),
          }
        : { locked: ({ quiz }) => flip(lms.column(quiz.activity), 'locked') }),
    };
    for (const [reason, cause] of Object.entries(refusals)) {
      test(`"${reason}" is said in words, and the grade arrives once it is put right`, async () => {
        const world = await arrange({ score: 'withheld' });
        const { quiz, student, grade } = world;
        await takeQuiz(lms, quiz, student, 4);
        const putRight = cause(world);
        await quiz.set({ score: 'on-submit' });
        assert.match((await reaches(quiz, student, 'refused')).text, new RegExp(reason));
        putRight();
        await quiz.post('/grades/collect');
        await eventually(() => assert.equal(grade()?.score, 10));
        if (kind === 'canvas') assert.equal(grade().attempts, 1);
      });
    }

    test('a roster of 500 shows who has not started', async () => {
      const { course, quiz, student } = await arrange();
      lms.addStudents(course, 499);
      await takeQuiz(lms, quiz, student, 1);
      await eventually(async () =>
        assert.equal(textOf(await quiz.open('/grades'), '[data-count=not-started]'), '499'),
      );
    });

    test('exported names cannot run as formulas', async () => {
      const { quiz, student } = await arrange();
      student.name = '=HYPERLINK("x")';
      await takeQuiz(lms, quiz, student, 3);
      assert.match(
        (await quiz.open('/grades/export')).html,
        /"'=HYPERLINK\(""x""\)",\d+,1,[^,]+,7\.5,10/,
      );
    });
  });
}

describe('grades in a school of their own', () => {
  test("Student View's grade arrives, though Canvas reports no result for it", async () => {
    const lms = await stack.addLms('canvas');
    const quiz = await publishedQuiz(lms);
    const person = lms.addPerson();
    lms.enrol(quiz.course, person, 'testStudent');
    await takeQuiz(lms, quiz, person, 3);
    await reaches(quiz, person, 'delivered');
    await regrade(quiz, 4, { rule: 'credit' });
    await settled(quiz);
    assert.equal((await gradeRow(quiz, person)).state, 'delivered');
    assert.equal(lms.grade(quiz.activity, person).score, 10);
  });

  test('a first post gives way to a typed grade that an older Canvas does not report', async () => {
    const lms = await stack.addLms('canvas');
    lms.settings.resultsForTypedGrades = false;
    const [quiz, [student]] = [await publishedQuiz(lms), lms.sample.students];
    const grade = lms.setGrade(quiz.activity, student, 9);
    await takeQuiz(lms, quiz, student, 1);
    await eventually(() => assert.equal(grade.attempts, 1));
    assert.equal(grade.score, 9);
  });

  test("a hung LMS holds up no other school's grade", async () => {
    const [hung, sound] = [await stack.addLms('canvas'), await stack.addLms('canvas')];
    const [stuck, quiz] = [await publishedQuiz(hung), await publishedQuiz(sound)];
    hung.injectFaults({ share: 1, kinds: ['timeout'], match: /results/ });
    for (const student of hung.sample.students.slice(0, 9)) await takeQuiz(hung, stuck, student, 1);
    const calls = () => hung.requests.filter(({ fault }) => fault).length;
    await eventually(() => assert.equal(calls(), 8));
    await takeQuiz(sound, quiz, sound.sample.students[0], 4);
    await eventually(() =>
      assert.equal(sound.grade(quiz.activity, sound.sample.students[0])?.score, 10),
    );
    assert.equal(calls(), 8, 'it arrived before any call to the hung LMS gave up');
    hung.injectFaults(null);
  });

  test('a notice says what will really become of changed grades', async () => {
    const lms = await stack.addLms('moodle');
    const quiz = await publishedQuiz(lms, { settings: { score: 'withheld' } });
    const stored = await Quizzes.collection.findOne({ id: quiz.id });
    const outlook = () => gradesOutlook(stored, quiz.id);
    const students = lms.sample.students.slice(0, 2);
    assert.match(await outlook(), /no grade to send/);
    for (const student of students) await takeQuiz(lms, quiz, student, 2);
    await regrade(quiz, 3, { rule: 'credit' });
    const undo = await (await quiz.open('/grades')).follow('tr:nth-child(3) [data-regrade]');
    assert.match(
      (await undo.submit('form[action$=undo]')).text,
      /Nothing goes to the gradebook until you release/,
    );
    lms.setGrade(quiz.activity, students[0], 9);
    await quiz.set({ score: 'on-submit' });
    await reaches(quiz, students[0], 'edited');
    assert.match(
      await outlook(),
      /on their way to the gradebook, except for 1 where an instructor/,
    );
  });
});

function flip(record, field) {
  const toggle = () => (record[field] = !record[field]);
  toggle();
  return toggle;
}
