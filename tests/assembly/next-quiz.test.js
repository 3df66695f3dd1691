// What one quiz's answers do for the instructor, the admin and the next quiz.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { SMTPServer } from 'smtp-server';
import { Quizzes } from '#itemwise/store/quizzes';
import { ItemReports } from '#itemwise/store/reports';
import { writingExamples } from '#itemwise/workflows/authoring/examples';
import { sendDueDigests } from '#itemwise/workflows/reports/digest';
import { eventually } from '../support/eventually.js';
import {
  all,
  assign,
  baseOf,
  draftQuiz,
  publishedQuiz,
  regrade,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { sitByAbility } from '../support/simulated-answers.js';
import { useStack } from '../support/stack.js';

const mails = [];
const smtp = new SMTPServer({
  disabledCommands: ['AUTH', 'STARTTLS'],
  disableReverseLookup: true,
  onData: async (stream, { envelope }, done) => {
    mails.push({
      to: envelope.rcptTo.map(({ address }) => address),
      text: String(Buffer.concat(await stream.toArray())),
    });
    done();
  },
});
await once(smtp.listen(0, '127.0.0.1'), 'listening');
after(() => smtp.close());
const stack = await useStack({
  env: { SMTP_URL: `smtp://127.0.0.1:${smtp.server.address().port}` },
});
const lms = await stack.addLms('moodle');
const { instructor, admin, students, otherCourse } = lms.sample;

const USELESS = 4;
const quiz = await publishedQuiz(lms, { questions: 10 });
const home = () => lms.launch({ person: instructor, course: quiz.course });
const bank = async (path) => (await quiz.open()).browser.open(`${quiz.base}/bank${path}`);
const adminPage = async (path) => {
  const landing = await lms.launch({ person: admin, course: quiz.course });
  return landing.browser.open(`${baseOf(landing)}/admin${path}`);
};
const build = async (fields) => (await bank('/assemble')).submit('#blueprint', fields);
const numbersOn = (page) =>
  all(page, '[data-item]').map((item) => Number(/number (\d+)/.exec(item.textContent)[1]));

test('before any answers, the hardest come first, with no promise of reliability', async () => {
  for (const [n, judgedDifficulty] of [
    [3, '9'],
    [6, '8'],
    [8, '1'],
  ]) {
    const id = all(await quiz.open(), '[data-item]')[n - 1].getAttribute('data-item');
    await (await quiz.open(`/items/${id}`)).submit('#item', { judgedDifficulty });
  }
  const page = await build({ questions: '2', hardestFirst: 'on' });
  assert.deepEqual(numbersOn(page).sort(), [3, 6]);
  assert.match(textOf(page, '#forecast'), /None yet/);
});

test('the next launch says what changed, until it is dismissed', async () => {
  await (await home()).submit('#digest', { address: 'teacher@example.test' });
  await sitByAbility(lms, quiz, students, (n) => (n === USELESS ? -0.3 : 2));
  await quiz.post('/report/recalibrate');
  await eventually(async () =>
    assert.match(textOf(await home(), '#news'), /First report, on 60 students/),
  );
  await (await home()).submit('#news form');
  assert.equal(textOf(await home(), '#news'), undefined);
});

test('the digest goes once, to whoever opted in, and names no student or question', async () => {
  const daysOn = (days) => new Date(Date.now() + days * 24 * 3600_000);
  await Promise.all([sendDueDigests(daysOn(1)), sendDueDigests(daysOn(1))]);
  await sendDueDigests(daysOn(2));
  assert.deepEqual(
    mails.map(({ to }) => to),
    [['teacher@example.test']],
  );
  assert.match(mails[0].text, /Typed quiz\s+First report/);
  assert.doesNotMatch(mails[0].text, /Sample Student|Question/);
});

test('the best questions become good examples and the worst a bad one', async () => {
  const { best, worst } = await writingExamples(
    await ItemReports.findOne({ institutionId: lms.institutionId }),
  );
  assert.deepEqual(
    worst.map(({ stem }) => stem),
    [`Question number ${USELESS}?`],
  );
  assert.equal(best.length, 5);
  assert.ok(best.every(({ stem }) => stem !== worst[0].stem));
});

test('shortening drops the useless question, counts who would move, and makes a new quiz', async () => {
  await quiz.set({ points: '40', minutes: '25' });
  const page = await quiz.open('/shorten?length=7');
  assert.equal(numbersOn(page).includes(USELESS), false);
  assert.match(
    textOf(page, '#shortened'),
    /With these questions, \d+ of 60 students would have changed group/,
  );
  const [, before, after] = /report's (0\.\d+) to about (0\.\d+)/.exec(textOf(page, '#shortened'));
  const { document: report } = await quiz.open('/report');
  assert.equal(
    before,
    Number(report.querySelector('#reliability').getAttribute('data-value')).toFixed(2),
  );
  assert.ok(Math.abs(after - before) < 0.1, `from ${before} to ${after}`);
  const short = await page.submit('#make-quiz');
  assert.deepEqual(numbersOn(short), numbersOn(page));
  const { document } = await short.follow('a[href$=settings]');
  assert.deepEqual(
    ['points', 'minutes'].map((name) =>
      document.querySelector(`[name=${name}]`).getAttribute('value'),
    ),
    ['40', '25'],
  );
  assert.equal(numbersOn(await quiz.open()).length, 10);
});

test('a shorter quiz keeps its questions in their pools, with their marks', async () => {
  const stored = (title) => Quizzes.findOne({ institutionId: lms.institutionId, title }).lean();
  const { id, sections, entries } = await stored('Typed quiz');
  const store = ($set) => Quizzes.updateOne({ institutionId: lms.institutionId, id }, { $set });
  const pool = { id: 'pool', title: 'Either one', draw: 1 };
  const pooled = entries.map((one, at) =>
    at < 5 ? one : { ...one, sectionId: 'pool', points: 3 },
  );
  await store({ sections: [...sections, pool], entries: pooled });
  const page = await quiz.open('/shorten?length=7');
  assert.match(textOf(page, '#shortened'), /now draws 6 questions, and would get \d of these/);
  await page.submit('#make-quiz', { title: 'Pooled' });
  await store({ sections, entries });

  const short = await stored('Pooled');
  const placeOf = ({ itemId, sectionId, points }) => [itemId, sectionId, points];
  const kept = pooled.filter((one) => short.entries.some(({ itemId }) => itemId === one.itemId));
  assert.deepEqual(short.sections, [...sections, pool]);
  assert.equal(kept.length, 7);
  assert.deepEqual(short.entries.map(placeOf), kept.map(placeOf));
});

test('with answers, a higher aim takes more questions, and shows the predicted reliability', async () => {
  const [low, high] = [
    await build({ questions: '9', reliability: '0.5' }),
    await build({ questions: '9', reliability: '0.7' }),
  ];
  assert.ok(numbersOn(low).length < numbersOn(high).length, textOf(high, '#forecast'));
  assert.ok(Number(/Reliability(0\.\d+)/.exec(textOf(high, '#forecast'))[1]) >= 0.7);
});

test('a question that the admin confirms as faulty leaves the queue and the bank', async () => {
  const queue = await eventually(async () => {
    const page = await adminPage('?flag=any&review=open');
    assert.equal(numbersOn(page)[0], USELESS);
    return page;
  });
  assert.deepEqual(all(queue, 'button[value=faulty]'), []);
  const judging = await queue.follow('[data-judge]');
  assert.equal(textOf(judging, '.option.good > div'), `right ${USELESS}`);
  const counts = all(judging, '.choices td.figure').map(({ textContent }) => Number(textContent));
  assert.equal(
    counts.reduce((sum, count) => sum + count),
    students.length,
  );
  assert.equal(numbersOn(await judging.submit('button[value=faulty]')).includes(USELESS), false);
  assert.deepEqual(numbersOn(await adminPage('?review=faulty')), [USELESS]);
  assert.deepEqual(
    numbersOn(await bank('')).toSorted((a, b) => a - b),
    [1, 2, 3, 5, 6, 7, 8, 9, 10],
  );
  assert.match((await quiz.open()).text, /confirmed that this question is faulty/);
});

test('its instructor is told on landing, "Approve all" skips it, and a new key clears it', async () => {
  const assignment = () =>
    lms.launch({ person: instructor, course: quiz.course, activity: quiz.activity });
  for (const page of [await home(), await assignment()])
    assert.match(textOf(page, '[data-faulty]'), /question 4 of Typed quiz.*Edit it.*Regrade it/s);

  const review = await quiz.open();
  const seen = all(review, '[data-item]').map((card) =>
    card.querySelector('[name=seen]').getAttribute('value'),
  );
  await quiz.post('/withdraw', { seen });
  assert.match(
    textOf(await (await quiz.open()).submit('#approve-all'), '#next-step'),
    /9 of 10.*Held back/s,
  );
  // As from a page that was opened before the verdict.
  assert.match(textOf(await quiz.post('/approve', { seen, all: 'yes' }), '#next-step'), /9 of 10/);
  assert.equal(textOf(await home(), '[data-faulty]'), undefined);
  await quiz.post('/approve', { seen: seen[USELESS - 1] });
  assert.ok(textOf(await home(), '[data-faulty]'));

  await regrade(quiz, USELESS, { accept: ['wrong'] });
  assert.equal(textOf(await home(), '[data-faulty]'), undefined);
  assert.doesNotMatch((await quiz.open()).text, /faulty/);
  assert.ok(numbersOn(await bank('')).includes(USELESS));
});

test('the admin sees grades that were refused, by course and cause, and no student', async () => {
  const late = await publishedQuiz(lms, { questions: 1, settings: { score: 'withheld' } });
  await takeQuiz(lms, late, students[0], 1);
  lms.removeActivity(late.activity);
  await late.set({ score: 'on-submit' });
  await eventually(async () => {
    const page = await adminPage('/operations');
    assert.match(textOf(page, '#deliveries'), /Geology.*Not accepted.*no longer exists/s);
    assert.doesNotMatch(page.text, /Sample Student/);
  });
});

async function pretestIn(course) {
  const landing = await lms.launch({ person: instructor, course });
  const review = await (
    await landing.browser.open(`${baseOf(landing)}/bank`)
  ).submit('form[action$=pretest]');
  return { review, id: review.url.split('/').at(-1), course, person: instructor };
}

test('two courses get the same pre-test, whose keys no setting releases and no quiz can reuse', async () => {
  const [one, other] = [await pretestIn(quiz.course), await pretestIn(otherCourse)];
  const itemsOf = ({ review }) =>
    all(review, '[data-item]').map((item) => item.getAttribute('data-item'));
  assert.equal(itemsOf(one).length, 10);
  assert.deepEqual(itemsOf(one), itemsOf(other));
  assert.equal((await pretestIn(quiz.course)).id, one.id);
  await (await one.review.follow('a[href$=settings]')).submit('#settings', { key: 'on-submit' });
  const result = await takeQuiz(lms, { ...one, activity: await assign(lms, one) }, students[0], 0);
  assert.match(result.text, /their right answers are not shown again/);
  assert.deepEqual(all(result, '.option.good'), []);
  assert.doesNotMatch((await bank('?words=recipe')).text, /rice/);
});

test("a deleted pre-test's questions stay out of the bank", async () => {
  await (await pretestIn(otherCourse)).review.submit('form[action$=delete]');
  assert.doesNotMatch((await bank('?words=recipe')).text, /rice/);
});

test("an admin's own quiz takes the pre-test's place", async () => {
  const own = await draftQuiz(lms, { person: admin, questions: 3 });
  await (await own.open('/settings')).submit('form[action*="admin/pretest"]');
  assert.deepEqual(numbersOn((await pretestIn(otherCourse)).review), [1, 2, 3]);
  assert.equal((await own.post('/delete')).status, 409);
});
