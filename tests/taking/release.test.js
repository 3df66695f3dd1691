import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Quizzes } from '#itemwise/store/quizzes';
import { unzip } from '../privacy/unzip.js';
import { sessionOf } from '../launch/tool.js';
import { addQuestions, questionOf } from '../support/kinds.js';
import {
  all,
  assign,
  baseOf,
  courseApart,
  draftQuiz,
  publishedQuiz,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('canvas');
const [ada, ben] = lms.sample.students;
const AT_ONCE = { key: 'on-submit', explanations: 'on-submit' };

const reload = (page) => page.browser.open(page.url);
const cardsOn = (page) =>
  all(page, 'article').map(({ textContent }) => textContent.replace(/\s+/g, ' '));

async function downloadOf(page) {
  const files = await unzip(
    Buffer.from(await (await fetch(`${baseOf(page)}/data/mine`)).arrayBuffer()),
  );
  return `${files['data.html']} ${files['data.json']}`;
}

test('by default the questions are hidden until the quiz closes, and can still be reported', async () => {
  const quiz = await publishedQuiz(lms, { course: courseApart(lms), questions: 2 });
  const submitted = await takeQuiz(lms, quiz, ada, 1);
  const result = await submitted.submit('form[action$=report]', { message: 'Two seem right.' });
  assert.match(cardsOn(result)[0], /Answered.*You reported: Two seem right/);
  assert.match((await quiz.open('/question-reports')).text, /Two seem right/);
  const words = /Question number|(right|wrong) \d/;
  assert.doesNotMatch(result.html, words);
  const download = await downloadOf(result);
  assert.match(download, /Two seem right/);
  assert.doesNotMatch(download, words);

  await quiz.set({ questions: 'on-submit' });
  assert.match(cardsOn(await reload(result))[0], /Question number 1/);
  assert.doesNotMatch((await reload(result)).html, /Explanation 1/);
  await quiz.set({ questions: 'after-close' });
  await quiz.post('/close');
  assert.match(cardsOn(await reload(result))[0], /Question number 1.*Explanation 1/);
  assert.match(await downloadOf(result), /Question number 1/);
});

describe('a question that another quiz also asks', () => {
  test('is held until that quiz releases it, on the page and in the download', async () => {
    const course = courseApart(lms);
    const practice = await publishedQuiz(lms, { course, questions: 2, settings: AT_ONCE });
    const exam = await draftQuiz(lms, { course, questions: 1 });
    const result = await takeQuiz(lms, practice, ada, 2);
    assert.match(cardsOn(result)[0], /Explanation 1/, 'A draft holds nothing.');

    exam.activity = await assign(lms, exam);
    const [first, second] = cardsOn(await reload(result));
    assert.match(first, /This question is held back/);
    assert.match(second, /Right.*Explanation 2/);
    for (const text of [(await reload(result)).html, await downloadOf(result)])
      assert.doesNotMatch(text, /Question number 1|right 1|Explanation 1|Rationale 1/);
    assert.match(textOf(await practice.open('/settings'), '[data-held-by]'), /same as 1 question/);

    await exam.set({ questions: 'on-submit' });
    assert.match(cardsOn(await reload(result))[0], /This question is held back/);
    await takeQuiz(lms, exam, ada, 1);
    const [shown] = cardsOn(await reload(result));
    assert.match(shown, /Question number 1.*Its right answer is held back/);
    assert.doesNotMatch(shown, /Right|Explanation/);

    await exam.post('/close');
    assert.match(cardsOn(await reload(result))[0], /Right.*Explanation 1/);
    assert.equal(textOf(await practice.open('/settings'), '[data-held-by]'), undefined);
  });

  test('is held when it is asked there as another kind', async () => {
    const course = courseApart(lms);
    const practice = await publishedQuiz(lms, { course, questions: 2, settings: AT_ONCE });
    const exam = await draftQuiz(lms, { course, questions: 0 });
    const key = { answers: [{ text: 'right 2', credit: 1 }], exact: false };
    await addQuestions(lms, exam, [questionOf('text', 'Question number 2:', {}, key)]);
    await assign(lms, exam);
    const held = cardsOn(await takeQuiz(lms, practice, ada, 2)).map((card) =>
      /held back/.test(card),
    );
    assert.deepEqual(held, [false, true]);
  });

  test('in another course is held from those who have still to sit it there', async () => {
    const practice = await publishedQuiz(lms, {
      course: courseApart(lms),
      questions: 1,
      settings: AT_ONCE,
    });
    const exam = await draftQuiz(lms, { course: courseApart(lms, [ada]), questions: 0 });
    const { entries } = await Quizzes.findOne({
      institutionId: lms.institutionId,
      id: practice.id,
    });
    const bank = await (await exam.open()).follow('a[href*="bank?quiz"]');
    const boxes = all(bank, '[name=item]').map((box) => box.getAttribute('value'));
    const added = await bank.submit('#reuse', {
      item: boxes.filter((one) => one.includes(entries[0].itemId)),
    });
    if (added.document.querySelector('#approve-all')) await added.submit('#approve-all');
    exam.activity = await assign(lms, exam);
    await lms.launch({ person: ada, course: exam.course, activity: exam.activity });

    const result = await takeQuiz(lms, practice, ada, 1);
    assert.match(cardsOn(result)[0], /held back/);
    assert.match(cardsOn(await takeQuiz(lms, practice, ben, 1))[0], /Explanation 1/);
    await takeQuiz(lms, exam, ada, 1);
    assert.match(cardsOn(await reload(result))[0], /Explanation 1/);
  });
});

test('Reopen says whether the student has seen the keys, even once they are taken back', async () => {
  const quiz = await publishedQuiz(lms, { course: courseApart(lms), questions: 1 });
  const result = await takeQuiz(lms, quiz, ada, 0);
  const warning = async () =>
    textOf(
      await quiz.open(`/students/${sessionOf(result).personId}`),
      '[data-attempt-of] [data-keys-seen]',
    );
  assert.equal(await warning(), undefined);
  await quiz.post('/close');
  assert.match(await warning(), /may have seen them/);
  await reload(result);
  await quiz.set({ key: 'withheld' });
  assert.match(await warning(), /saw the right answers on \d/);
});

describe('publishing', () => {
  const settingsOf = async ({ id }) =>
    (await Quizzes.findOne({ institutionId: lms.institutionId, id })).settings;

  async function publish(fields) {
    const quiz = await draftQuiz(lms, { course: courseApart(lms), questions: 1 });
    const asked = await (await quiz.open()).submit('#publish');
    assert.equal(quiz.course.activities.length, 0);
    const page = await asked.submit('#release', fields);
    return Object.assign(quiz, { page, activity: quiz.course.activities.at(-1) });
  }
  const told = async (quiz) => textOf(await takeQuiz(lms, quiz, ada, 1), '#when-shown');

  test('asks when answers are released, and one more click sets a closing time', async () => {
    const quiz = await publish();
    const days = ((await settingsOf(quiz)).closesAt - Date.now()) / 86_400_000;
    assert.ok(days > 6.9 && days < 8.1, String(days));
    assert.match(await told(quiz), /right answers are shown here after the quiz closes on \d+ \w+/);
  });

  test('can leave the closing to the instructor, and then tells everyone so', async () => {
    const quiz = await publish({ release: 'by-hand' });
    assert.match(await told(quiz), /when your instructor closes the quiz. No date is set/);
    const { person, course, activity } = quiz;
    assert.match(
      textOf(await lms.launch({ person, course, activity }), '#no-closing-time'),
      /no closing time/,
    );
  });

  test('can release them as each student finishes', async () => {
    const quiz = await publish({ release: 'on-submit' });
    assert.match(cardsOn(await takeQuiz(lms, quiz, ada, 1))[0], /Explanation 1/);
  });

  test('refuses a closing time that has passed, and keeps what was typed', async () => {
    const { page, activity } = await publish({ closesAt: '2020-01-01T10:00' });
    assert.match(textOf(page, '[role=alert]'), /still to come/);
    assert.equal(
      page.document.querySelector('[name=closesAt]').getAttribute('value'),
      '2020-01-01T10:00',
    );
    assert.equal(activity, undefined);
  });

  test('asks nothing if the settings already say', async () => {
    const quiz = await draftQuiz(lms, {
      course: courseApart(lms),
      settings: { closesAt: '2099-01-01T10:00' },
    });
    await (await quiz.open()).submit('#publish');
    assert.equal(quiz.course.activities.length, 1);
  });
});
