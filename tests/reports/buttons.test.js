import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { mean, range, variance } from '#itemwise/psychometrics/arithmetic';
import { parametersOf } from '#itemwise/store/item-parameters';
import { Quizzes } from '#itemwise/store/quizzes';
import { QuizReports } from '#itemwise/store/reports';
import { drawItems } from '#itemwise/workflows/taking/start';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { all, assign, baseOf, choicesOn, draftQuiz, startQuiz, textOf } from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack();
const STUDENTS = 32;
let lms, quiz;

async function recalibrated() {
  await quiz.post('/report/recalibrate');
  return eventually(async () => {
    const page = await quiz.open('/report');
    assert.deepEqual([all(page, '#calibrating').length, all(page, '#reliability').length], [0, 1]);
    return page;
  });
}

const adviceOn = (page, question) =>
  all(page, '#advice li').find(({ textContent }) =>
    textContent.trim().startsWith(`Question ${question}`),
  );
const press = (page, line) =>
  page.follow(`a[href="${line.querySelector('a.button').getAttribute('href')}"]`);

// Questions 1 to 7 sort the class. The able split over question 8 and over a word, and agree on a
// number that is not the key. Everyone gets question 9.
before(async () => {
  lms = await stack.addLms('canvas');
  quiz = await draftQuiz(lms, { questions: 9 });
  const { numeric, text } = sampleQuestions();
  const [number, word] = await addQuestions(lms, quiz, [numeric, text]);
  quiz.activity = await assign(lms, quiz);
  for (const rank of range(STUDENTS)) {
    const isAble = rank >= 10;
    const pick = (n) => {
      if (n === 9) return 'right';
      if (n === 8) return isAble ? ['right', 'wrong'][rank % 2] : ['worse', 'worst'][rank % 2];
      return rank > 3 * n !== ((rank + 3 * n) % 11 === 0)
        ? 'right'
        : ['wrong', 'worse', 'worst'][(rank + n) % 3];
    };
    const attempt = await startQuiz(lms, quiz, lms.sample.students[rank]);
    await attempt.submit('#attempt', {
      ...choicesOn(attempt, pick),
      [`answer-${number.itemId}`]: isAble ? ['1473', '1473 m/s', '1472'][rank % 3] : `${rank}`,
      [`answer-${word.itemId}`]: isAble ? ['perigee', '<b>Periapsis'][rank % 2] : `guess ${rank}`,
    });
  }
});

test('a number that able students agree on replaces the key, and a second answer joins it', async () => {
  const report = await recalibrated();
  assert.match(adviceOn(report, 10).textContent, /key looks wrong: 22 of 32 answered “1473”/);
  assert.match(adviceOn(report, 11).textContent, /marks “<b>periapsis” wrong/);
  for (const [question, label] of [
    [10, /the regrade/],
    [11, /accepting both/],
    [8, /accepting both/],
  ]) {
    const line = adviceOn(report, question);
    assert.match(line.querySelector('a.button').textContent, label);
    await (await press(report, line)).submit('#apply');
  }
  assert.match(adviceOn(await quiz.open('/report'), 10).textContent.trim(), /Regraded$/);
  const corrected = await recalibrated();
  assert.equal(all(corrected, '[data-kind="wrong-key"], [data-kind="poor-distractor"]').length, 0);
  const rows = parse((await quiz.open('/report.csv')).html, { bom: true, columns: true });
  assert.deepEqual(
    [7, 9, 10].map((at) => STUDENTS * rows[at].p),
    [22, 22, 22],
  );
});

test('no table rates the discrimination of a question that everyone got right', async () => {
  const home = await lms.launch({ person: lms.sample.admin, placement: 'account_navigation' });
  const admin = (path) => home.browser.open(`${baseOf(home)}/admin${path}`);
  const rows = parse((await quiz.open('/report.csv')).html, { bom: true, columns: true });
  const [all, half] = [9, 5].map((n) => rows.find(({ question }) => question === `Question ${n}`));
  assert.deepEqual([all.band === '', half.band === ''], [true, false]);
  await eventually(async () => assert.match((await admin('?text=number+9')).text, /cannot tell/));
  const ranked = textOf(await admin('?order=sharpest'), '#items');
  assert.deepEqual([/number 5/.test(ranked), /number 9/.test(ranked)], [true, false]);
});

test('a warning’s button leads to the setting that mends it', async () => {
  const filter = { institutionId: lms.institutionId, quizId: quiz.id };
  const stored = JSON.parse((await QuizReports.findOne(filter).lean()).reportJson);
  stored.statistics.warnings = ['speeded', 'guessing', 'uneven-draw'].map((kind) => ({
    kind,
    message: kind,
  }));
  await QuizReports.updateOne(filter, { reportJson: JSON.stringify(stored) });
  const report = await quiz.open('/report');
  const opened = (kind) => report.follow(`#advice li[data-kind="${kind}"] a.button`);
  assert.equal(all(await opened('speeded'), '[name=minutes]').length, 1);
  assert.ok(all(await opened('uneven-draw'), '[name^=draw]').length > 0);
  assert.equal(all(report, '#advice li[data-kind="guessing"] a.button').length, 0);
});

test('once calibrated, attempts draw evenly, and a seeded deal is as it was', async () => {
  const stored = await Quizzes.findOne({ institutionId: lms.institutionId, id: quiz.id }).lean();
  const pooled = { ...stored, sections: [{ ...stored.sections[0], draw: 4 }] };
  const known = await parametersOf(lms.institutionId, await drawItems(stored));
  const luck = async (seeded) => {
    const draws = await Promise.all(range(150).map(() => drawItems(pooled, seeded)));
    return variance(
      draws.map((drawn) => mean(drawn.map(({ wordingId }) => known.get(wordingId).b.median))),
    );
  };
  assert.ok((await luck()) < (await luck(Math.random)) / 1.5);
});
