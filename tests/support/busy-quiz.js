import assert from 'node:assert/strict';
import { seededRandom } from '#itemwise/domain/random';
import { Attempts } from '#itemwise/store/attempts';
import { QuestionReports } from '#itemwise/store/question-reports';
import { Quizzes } from '#itemwise/store/quizzes';
import { postFile, uploadBank } from './bank-files.js';
import { analysedResults } from '../past-results/upload.js';
import { eventually } from './eventually.js';
import { practiseFrom } from './practice.js';
import { all, baseOf, publishedQuiz, regrade, startQuiz, takeQuiz, typedQuestion } from './quiz.js';

const RICH = {
  ...typedQuestion(5),
  stem: 'ما هي قيمة التعبير؟\n\n```python\nprint(1 / x ** 2)\n```',
  option: ['\\(\\frac{1}{x^2}\\)', '\\(\\sqrt{x}\\)', '`x ** -1`'],
};

async function makePrompt(quiz) {
  const page = await quiz.open();
  const notes =
    'A delta forms where a river drops its load faster than the tides can carry it away.';
  await postFile(page, `${baseOf(page)}/materials/upload`, 'deltas.md', notes);
  const form = await quiz.open('/add');
  const tick = all(form, '[name=material]').find((box) =>
    box.closest('label').textContent.includes('deltas.md'),
  );
  await form.submit('#use-assistant', { material: tick.getAttribute('value') });
  await eventually(async () =>
    assert.equal(all(await quiz.open('/assistant'), '#prompt').length, 1),
  );
}

/** A quiz with something of everything, and a value for every parameter that a route can have. */
export async function busyQuiz(lms, prepare, practice) {
  const quiz = await publishedQuiz(lms, {
    settings: { minutes: '30', key: 'on-submit', explanations: 'on-submit' },
  });
  await quiz.post('/items/new', RICH);
  await makePrompt(quiz);
  await prepare?.(quiz);
  const [taker, ...others] = lms.sample.students.slice(0, 25);
  let result;
  // Some slip and some guess: a class in perfect order leaves discrimination without a bound.
  const random = seededRandom(5);
  for (const [n, student] of others.entries()) {
    const knows = [0, 1, 2, 3, 4].map((question) => question <= n % 5 !== random() < 0.2);
    result = await takeQuiz(lms, quiz, student, (question) =>
      knows[question] ? 'right' : 'wrong',
    );
  }
  const report = all(result, 'form[action$=report]')[0].getAttribute('action');
  await result.submit(`form[action="${report}"]`, { message: 'Two options seem right.' });
  await regrade(quiz, 2, { accept: ['right', 'wrong'] });
  await quiz.post('/report/recalibrate');
  await eventually(async () => {
    const page = await quiz.open('/report');
    assert.deepEqual([all(page, '#calibrating').length, all(page, '#reliability').length], [0, 1]);
  });
  const taking = await startQuiz(lms, quiz, taker);
  await practiseFrom(result, practice);

  const owned = { institutionId: lms.institutionId };
  const attempt = await Attempts.findOne({ ...owned, id: result.url.split('/').at(-1) });
  const [{ itemId, wordingId, order }] = attempt.shown;
  const params = {
    quizId: quiz.id,
    itemId,
    wordingId,
    optionId: order[0],
    attemptId: attempt.id,
    personId: attempt.personId,
    linkId: attempt.linkId,
    regradeId: (await Quizzes.findOne({ ...owned, id: quiz.id })).regrades[0].id,
    importId: /imports\/(\w+)/.exec((await uploadBank(await quiz.open())).url)[1],
    imageName: 'a.png',
    resultsId: (await analysedResults(await quiz.open())).url.split('/').at(-1),
    reportId: (await QuestionReports.findOne(owned)).id,
  };
  const pathOf = ({ path }) =>
    path.replace(/:(\w+)/g, (_, name) => params[name] ?? assert.fail(`busyQuiz has no ${name}`));
  return { quiz, params, pathOf, result, taking, studentBase: baseOf(result) };
}
