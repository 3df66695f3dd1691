import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { eventually } from '../support/eventually.js';
import { gradeRow, publishedQuiz, regrade, takeQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();

const reaches = (quiz, person, state) =>
  eventually(async () => {
    const row = await gradeRow(quiz, person);
    assert.equal(row.state, state, row.text);
    return row;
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

function flip(record, field) {
  const toggle = () => (record[field] = !record[field]);
  toggle();
  return toggle;
}
