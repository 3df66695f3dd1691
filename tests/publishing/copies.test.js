import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { eventually } from '../support/eventually.js';
import {
  all,
  assign,
  baseOf,
  postForm,
  publishedQuiz,
  regrade,
  startQuiz,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();

for (const kind of ['canvas', 'moodle']) {
  describe(`copies in ${kind}`, () => {
    let lms, quiz, student, stranger;
    before(async () => {
      lms = await stack.addLms(kind);
      [student] = lms.sample.students;
      stranger = lms.addPerson({ name: 'Sample Stranger' });
      quiz = await publishedQuiz(lms);
      await takeQuiz(lms, quiz, student, 4);
      await regrade(quiz, 1, { accept: ['wrong'] });
    });

    /** The copy of the quiz's assignment in a course, with the student and the stranger enrolled. */
    function enrolledIn(course) {
      lms.enrol(course, student, 'student');
      lms.enrol(course, stranger, 'teacher');
      const activity = course.activities.at(-1);
      course.published = activity.published = true;
      return { course, activity };
    }

    test('a copied course gets its own quiz, with the corrected key and without the attempts', async () => {
      const copy = enrolledIn(lms.copyCourse(quiz.course));
      assert.equal(textOf(await takeQuiz(lms, copy, student, 4), '#score'), '7.5 out of 10');
      await eventually(() => assert.equal(lms.grade(copy.activity, student)?.score, 7.5));
      const landing = await lms.launch({ person: stranger, ...copy });
      assert.equal(textOf(landing, '#students-done'), '1');
      assert.equal(
        (await landing.browser.open(`${baseOf(landing)}/quizzes/${quiz.id}`)).status,
        404,
      );
    });

    test('a credited question is not given away in the copy, and publishing it again adds nothing', async () => {
      const course = lms.addCourse();
      lms.enrol(course, quiz.person, 'teacher');
      lms.enrol(course, student, 'student');
      const source = await publishedQuiz(lms, { course });
      await takeQuiz(lms, source, student, 0);
      await regrade(source, 1, { rule: 'credit' });
      const copy = enrolledIn(lms.copyCourse(course));
      assert.match((await takeQuiz(lms, copy, student, 0)).text, /0 out of 10.*3 of 3 answered/s);
      if (kind === 'moodle') return;
      const review = await (await lms.launch({ person: stranger, ...copy })).follow('nav.tabs a');
      assert.match((await review.submit('#publish')).text, /already has an assignment/);
    });

    for (const first of ['menu', 'assignment']) {
      test(`opening a copied course's ${first} brings every quiz, and later edits stay behind`, async () => {
        const [course, { person }] = [lms.addCourse(), quiz];
        lms.enrol(course, person, 'teacher');
        const source = await publishedQuiz(lms, { course, questions: 1 });
        await publishedQuiz(lms, { course, questions: 1 });
        const copy = enrolledIn(lms.copyCourse(course));
        const home = () => lms.launch({ person: stranger, course: copy.course });
        if (first === 'menu') assert.equal(all(await home(), '[data-quiz]').length, 2);
        else await lms.launch({ person: student, ...copy });
        await source.set({ title: 'Edited afterwards' });
        const activity = copy.course.activities.find(({ url }) => url?.includes(source.id));
        const landing = await lms.launch({ person: stranger, course: copy.course, activity });
        assert.equal(textOf(landing, 'h1'), 'Typed quiz');
        assert.equal(all(await home(), '[data-quiz]').length, 2);
      });
    }

    test('a copy of a copy follows the nearer course, and leaves the first alone', async () => {
      const middle = enrolledIn(lms.copyCourse(quiz.course));
      const settings = await (
        await lms.launch({ person: stranger, ...middle })
      ).follow('a[href$=settings]');
      await settings.submit('#settings', { title: 'Renamed in the middle' });
      const last = enrolledIn(lms.copyCourse(middle.course));
      assert.equal(
        textOf(await lms.launch({ person: student, ...last }), 'h1'),
        'Renamed in the middle',
      );
      assert.equal(textOf(await quiz.open(), 'h1'), 'Typed quiz');
    });

    test('a pasted quiz id, even with a claimed history, opens nothing until its instructor allows it', async () => {
      const course = lms.addCourse({ title: 'Unrelated course' });
      lms.addActivity(course, { title: 'Pasted', custom: { quiz_id: quiz.id }, points: 10 });
      const pasted = enrolledIn(course);
      const claims = (token) => {
        const custom = token['https://purl.imsglobal.org/spec/lti/claim/custom'];
        custom[Object.keys(custom).find((name) => name.includes('history'))] =
          quiz.course.contextId;
      };
      const outsider = lms.addPerson({ name: 'Sample Outsider' });
      lms.enrol(course, outsider, 'teacher');
      const waiting = await lms.launch({ person: outsider, ...pasted, claims });
      assert.match(textOf(waiting, '#awaiting-copy'), /An instructor of that course/);
      assert.match((await lms.launch({ person: student, ...pasted })).text, /not ready/);

      const home = await lms.launch({ person: quiz.person, course: quiz.course });
      assert.match(home.text, /Unrelated course asks for a copy of Typed quiz/);
      const allow = home.document.querySelector('form[action$=allow]').getAttribute('action');
      const url = baseOf(waiting) + allow.slice(allow.indexOf('/copies'));
      assert.equal((await waiting.browser.go({ url, body: new URLSearchParams() })).status, 404);
      await home.submit('form[action$=allow]');
      assert.ok(textOf(await lms.launch({ person: student, ...pasted }), '#start-attempt'));
    });

    test('a copy of a quiz that had dates stays shut until its settings are saved', async () => {
      const course = lms.addCourse();
      lms.enrol(course, quiz.person, 'teacher');
      await publishedQuiz(lms, { course, settings: { opensAt: '2020-06-01T09:00' } });
      const copy = enrolledIn(lms.copyCourse(course));
      assert.match((await lms.launch({ person: student, ...copy })).text, /not ready/);
      const landing = await lms.launch({ person: stranger, ...copy });
      await (await landing.follow('#awaits-dates a')).submit('#settings');
      assert.ok(textOf(await lms.launch({ person: student, ...copy }), '#start-attempt'));
    });

    if (kind === 'moodle') {
      test('an import of an import offers the newer quiz first', async () => {
        const person = lms.addPerson({ name: 'Sample Successor' });
        const courses = ['First', 'Second', 'Third'].map((title) => lms.addCourse({ title }));
        for (const course of courses) lms.enrol(course, person, 'teacher');
        await publishedQuiz(lms, { course: courses[0], person });
        const importInto = (at) => {
          lms.copyCourse(courses[at - 1], { into: courses[at] });
          return lms.launch({ person, ...enrolledIn(courses[at]) });
        };
        const second = await (await importInto(1)).submit('#awaiting-copy form');
        await (await second.follow('a[href$=settings]')).submit('#settings', { title: 'Improved' });
        const third = await importInto(2);
        assert.deepEqual(
          all(third, '#awaiting-copy button').map(({ textContent }) => textContent),
          ['Copy it from Second', 'Copy it from First'],
        );
        assert.equal(textOf(await third.submit('#awaiting-copy form'), 'h1'), 'Improved');
      });

      test('an import waits until an instructor of the source course confirms it', async () => {
        const target = lms.addCourse();
        lms.enrol(target, quiz.person, 'teacher');
        lms.copyCourse(quiz.course, { into: target });
        const imported = enrolledIn(target);
        const home = await lms.launch({ person: quiz.person, course: target });
        assert.match(textOf(home, '#awaited'), /Typed quiz/);
        assert.match((await lms.launch({ person: student, ...imported })).text, /not ready/);
        const landing = await (
          await lms.launch({ person: quiz.person, ...imported })
        ).submit('#awaiting-copy form');
        assert.equal(textOf(landing, '#students-done'), '0');
        assert.equal(textOf(await takeQuiz(lms, imported, student, 0), '#score'), '2.5 out of 10');
      });

      test('a copy shows how its questions did, and finds their sources in its own course', async () => {
        const home = await lms.launch({ person: quiz.person, course: quiz.course });
        const writing = await (
          await home.follow('#new-quiz')
        ).submit('#write-questions', { count: '3' });
        const review = await eventually(async () =>
          (await home.browser.open(writing.url)).submit('#approve-all'),
        );
        const written = { ...quiz, id: /quizzes\/(\w+)/.exec(review.url)[1] };
        written.activity = await assign(lms, written);
        for (const taker of lms.sample.students.slice(0, 6)) {
          const attempt = await startQuiz(lms, written, taker);
          const [first] = all(attempt, 'input[type=radio]');
          await attempt.submit('#attempt', {
            [first.getAttribute('name')]: first.getAttribute('value'),
          });
        }
        await postForm(home.browser, `${review.url}/report/recalibrate`);

        const landing = await lms.launch({
          person: stranger,
          ...enrolledIn(lms.copyCourse(quiz.course)),
        });
        await eventually(async () =>
          assert.equal(
            all(await landing.follow('nav.tabs a[href$=report]'), '#inherited tbody tr').length,
            3,
          ),
        );
        const { url } = await (await landing.follow('nav.tabs a')).submit('#unread-sources form');
        await eventually(async () => {
          const page = await landing.browser.open(url);
          assert.equal(textOf(page, '#writing'), undefined);
          assert.doesNotMatch(page.text, /Not read in this course|Students cannot open/);
        });
      });
    }
  });
}
