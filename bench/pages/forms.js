// Every form whose work grows with the course, sent to a web process of its own.
import assert from 'node:assert/strict';
import { versionKey } from '#itemwise/domain/item';
import { range } from '#itemwise/psychometrics/arithmetic';
import { Attempts } from '#itemwise/store/attempts';
import { storeSelection } from '#itemwise/store/bank-selections';
import { loadVersions } from '#itemwise/store/items';
import { Links } from '#itemwise/store/links';
import { Materials } from '#itemwise/store/materials';
import { loadQuiz } from '#itemwise/store/quizzes';
import { refText } from '#itemwise/web/bank/view';
import { routes } from '#itemwise/web/routes';
import { listBank } from '#itemwise/workflows/bank/listing';
import { madeUpCourse } from '../../tests/authoring/model/fixtures.js';
import { zip } from '../../tests/materials/fixtures.js';
import { uploadResults } from '../../tests/past-results/upload.js';
import { choiceOf } from '../../tests/support/practice.js';
import { all, baseOf, choicesOn, typedQuestion } from '../../tests/support/quiz.js';
import { report, resultsSheet, SIZE } from './large-course.js';
import { startServer } from './web-process.js';

/** These change a record or two, queue a job, or do part of a measured form's work. */
const SMALL = `/take/:attemptId/flags /take/:attemptId/save /take/:attemptId/items/:itemId/report
  /quizzes/weekly/next /copies/:linkId/refuse /quizzes/new/empty /quizzes/:quizId/assistant
  /quizzes/:quizId/assistant/rest /quizzes/:quizId/cancel /quizzes/:quizId/sources
  /quizzes/:quizId/items/:itemId/options/:optionId/replace /quizzes/:quizId/items/:itemId/remove
  /objectives /objectives/confirm /objectives/paste /objectives/read /objectives/upload
  /objectives/propose /objectives/propose/cancel /objectives/copy /objectives/tag
  /objectives/tag/cancel /bank/offers/remove /bank/rate/cancel /bank/pretest /admin/pretest
  /quizzes/:quizId/make-up/:personId/take-back /quizzes/:quizId/publish /practice/publish
  /practice/open /practice/close /quizzes/:quizId/grades/collect /quizzes/:quizId/grades/send
  /quizzes/:quizId/marking/:itemId/:attemptId /attempts/:attemptId/reopen
  /attempts/:attemptId/submit /attempts/:attemptId/accept-late /question-reports/:reportId/reply
  /materials/disconnect /quizzes/:quizId/report/recalibrate /results/:resultsId/delete
  /outcomes/standard /news/seen /news/digest /admin/reviews/:wordingId /admin/pretest/:quizId`;

const POSTS = routes.filter(({ method }) => method === 'post').map(({ path }) => path);
const routeOf = (url) =>
  POSTS.find((path) => new RegExp(`/s/[^/]+${path.replace(/:\w+/g, '[^/]+')}(\\?|$)`).test(url));

/** Each way to send gives the path that the reply leads to. */
function senderTo(server, base, onSent) {
  async function post(url, form) {
    const request = new Request(url, { method: 'POST', body: form });
    const [headers, body] = [Object.fromEntries(request.headers), await request.bytes()];
    const reply = await server.view(url, { method: 'POST', headers, body, follow: false });
    assert.ok(reply.status < 400, `${routeOf(url)} gave ${reply.status}`);
    onSent(routeOf(url), reply);
    return reply.headers.location?.replace(/^.*\/s\/[^/]+|[?#].*/g, '');
  }
  const pairs = (fields) =>
    Object.entries(fields).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return {
    send: (path, fields = {}, from = base) => post(from + path, new URLSearchParams(pairs(fields))),
    submit(page, selector, fields) {
      const form = all(page, selector)[0] ?? assert.fail(`No ${selector} in: ${page.text}`);
      const { url, body } = page.submission(form, fields);
      return post(url, body);
    },
    upload(path, name, content) {
      const form = new FormData();
      form.append('files', new Blob([content]), name);
      return post(base + path, form);
    },
  };
}

const ticksOn = async (scope, rows) => ({ view: `ticks=${await storeSelection(scope, rows)}` });
const wholeBank = ({ scope }) => listBank(scope, [scope.courseId], {});
const sentencesOf = (documents) =>
  documents.flatMap(({ passages }) => passages.flatMap(({ text }) => text.split('. ')));

/** Questions in the Aiken format, which nobody has asked yet. */
function aiken(count, skipped) {
  const stems = sentencesOf(madeUpCourse({ files: 120 })).slice(skipped, skipped + count);
  const options = (n) => ['A', 'B', 'C', 'D'].map((letter) => `${letter}. ${letter} of ${n}`);
  return stems.map((stem, n) => [`${stem}?`, ...options(n), 'ANSWER: A\n'].join('\n')).join('\n');
}

const CASES = {
  async '200 questions taken'({ lms, exam }, { submit, send }) {
    const { course, activity } = exam;
    const start = await lms.launch({ person: lms.sample.students[2], course, activity });
    const [base, path] = [baseOf(start), await submit(start, '#start-attempt')];
    const attempt = await start.browser.open(base + path);
    const choices = choicesOn(attempt, () => 'right');
    const [[name, option]] = Object.entries(choices);
    const kind = name.replace('answer', 'kind');
    await send(`${path}/answer`, { [kind]: 'single', [name]: option }, base);
    await submit(attempt, '#attempt', choices);
    const practice = await start.browser.open(`${base}/take/practice`);
    await submit(practice, '#practise', choiceOf(practice, 'right'));
  },

  async '200 questions edited'({ scope, exam, open }, { submit, send }) {
    const path = `/quizzes/${exam.id}`;
    const [first, second, third] = exam.entries.map(({ itemId }) => `/items/${itemId}`);
    for (const action of ['withdraw', 'approve'])
      await send(`${path}/${action}`, { all: 'on', seen: exam.entries.map(versionKey) });
    await submit(await open(`${path}/arrange`), '#arrange');
    await submit(await open(`${path}/settings`), '#settings', { minutes: '90' });
    await send(`${await send(`${path}/duplicate`)}/delete`);
    await send(`${path}${first}/reject`);
    await send(`${path}/items/new`, typedQuestion(1));
    await send('/bank/items/new', typedQuestion(2));
    await submit(await open(path + second), '#item', { stem: 'Which is it now?' });
    await submit(await open(`/bank${third}`), '#item', { stem: 'And which is this?' });
    const of = await storeSelection(scope, [{ ...scope, ...exam.entries[2] }]);
    const updates = await open(`/bank/updates?of=${of}`);
    await submit(updates, '#update', { update: all(updates, '[name=update]')[0].value });
    await send(`${path}${second}/replace`);
  },

  async '1,000 students'({ scope, quiz, open, post }, { submit, send }) {
    const path = `/quizzes/${quiz.id}`;
    const [item] = await loadVersions(quiz, quiz.entries.slice(-1));
    const regrade = `${path}/regrade/${item.wordingId}`;
    await submit(await post(regrade, { rule: 'credit' }), '#apply');
    await send(`${path}/regrades/${(await loadQuiz(scope, quiz.id)).regrades.at(-1).id}/undo`);
    await send(`${regrade}/accept`, { category: item.body.options[1].id });
    const submitted = { ...scope, quizId: quiz.id, submittedAt: { $ne: null } };
    const { personId, answers, startedAt } = await Attempts.findOne(submitted).sort('-_id');
    const [[itemId, answer]] = Object.entries(answers);
    const late = { ...answer, itemId, answeredAt: startedAt, receivedAt: new Date() };
    await Attempts.updateMany(submitted, { lateAnswers: [late] });
    await send(`${path}/grades/late`, { attempt: await Attempts.distinct('id', submitted) });
    await send(`${path}/students/${personId}`, { timeMultiplier: 2, extraAttempts: 1 });
    const makeUp = (await send(`${path}/forms`, { role: 'make-up' })).replace('/blueprint', '');
    const version = await post(`${path}/forms`, { role: 'version' });
    for (const form of [makeUp, /\/quizzes\/\w+/.exec(version.url)[0]]) {
      const { entries } = await loadQuiz(scope, form.split('/')[2]);
      await post(`${form}/approve`, { all: 'on', seen: entries.map(versionKey) });
    }
    await send(`${path}/versions`, { deals: 'on', asItIs: 'on' });
    await submit(await open(`${makeUp}/make-up`), '#give', {
      personId: (await Attempts.distinct('personId', submitted)).slice(0, 100),
      ...{ closesAt: '2099-01-01T00:00', asItIs: 'on' },
    });
    await send(`${path}/close`);
    await send('/practice/credit', { credited: 'on', questions: 20, points: 5 });
    await send('/data/course');
  },

  async '200 questions from the bank'({ spare, open, post }, { submit, send }) {
    const exam = { title: 'Built', questions: '200', also: 'make-up' };
    const path = (await send('/bank/exams', exam)).replace('/blueprint', '');
    const blueprint = await open(`${path}/blueprint`);
    await submit(blueprint, '#blueprint', { questions: '190' });
    await send(`${path}/fill`);
    const swaps = await (await open(`${path}/blueprint`)).follow('[href$="/swap"]');
    await submit(swaps, '.chosen form');
    const item = spare.slice(0, 200).map(refText);
    await send('/bank/assemble', { title: 'Short', item });
    await send('/bank/add', { into: 'new', item });
    const { url } = await post('/quizzes/new/empty', { title: 'Reused' });
    await send(`${/\/quizzes\/\w+/.exec(url)[0]}/reuse`, { item });
  },

  async '3,000 ticks'(course, { send }) {
    const ticks = await ticksOn(course.scope, await wholeBank(course));
    await send('/bank/show', { tick: 'all' });
    await send('/bank/tag', { ...ticks, 'set-objectiveId': 'none' });
    await send('/bank/rate');
    await send('/objectives/tag/model');
    for (const action of ['suggested', 'withdraw', 'approve', 'retire', 'restore'])
      await send(`/bank/${action}`, ticks);
  },

  async 'to another course'(course, { send, submit }) {
    const { scope, exam, next } = course;
    await send('/practice/copy', { from: scope.courseId }, next.base);
    const link = await Links.findOne({ ...scope, quizId: exam.id });
    const waiting = { id: 'waiting', quizId: null, awaitsCourseId: scope.courseId };
    await Links.create({ ...link, ...next.scope, ...waiting });
    await send('/copies/waiting/allow');
    const rows = await wholeBank(course);
    await send('/bank/copy', await ticksOn(next.scope, rows.slice(0, rows.length / 2)), next.base);
    await send('/bank/share', { ...(await ticksOn(scope, rows)), to: next.scope.courseId });
    await submit(await next.open('/bank/offers'), '[action$="/accept"]');
  },

  async '500 files'({ lms, scope, uploads, open, post }, { send, submit, upload }) {
    const textOf = ({ passages }) => passages.map(({ text }) => text).join('\n\n# Next\n\n');
    const documents = madeUpCourse({ files: SIZE.files, passages: 20 });
    const files = Object.fromEntries(documents.map((one) => [one.path, textOf(one)]));
    await upload('/materials/upload', 'more.zip', zip(files));
    assert.equal(await Materials.countDocuments({ ...scope, upload: 'more.zip' }), SIZE.files);
    await send('/materials/remove', { upload: 'more.zip' });
    const brief = { title: 'Written', material: uploads, count: 20 };
    const path = await send('/quizzes/new', brief);
    await post(`${path}/cancel`);
    await send(`${path}/add`, brief);
    const { course } = lms.sample;
    for (const at of range(14)) {
      const section = lms.addSection(course, { name: `Unit ${at + 1}` });
      lms.addContent(course, { name: `unit-${at}.md`, body: textOf(documents[at]), section });
    }
    const weekly = await open('/quizzes/weekly');
    const week = all(weekly, '[name=week]:not([disabled])').map(({ value }) => value);
    await submit(weekly, 'form[action$="/weekly"]', { week });
  },

  async '1,000 by 200 results'({ home }, { submit, upload }) {
    const sheet = resultsSheet(SIZE.students, 200);
    await upload('/results', 'Final.csv', sheet);
    await submit(await uploadResults(home, { 'Final.csv': sheet }), '#confirm');
  },

  async '200 questions imported'(_, { send }) {
    const preview = await send('/bank/import/pasted', { text: aiken(200, 5000) });
    await send(preview, { into: 'new', title: 'Imported' });
  },

  async '5,000 questions imported'(_, { send, upload }) {
    const preview = await upload('/bank/import', 'bank.txt', aiken(5000, 0));
    await send(preview, { into: 'bank', approve: 'on' });
    await send(`${preview}/undo`);
  },
};

export async function measureForms(figure, course) {
  const server = await startServer(course.env);
  const known = new Set(SMALL.split(/\s+/));
  try {
    for (const [name, send] of Object.entries(CASES)) {
      const sender = senderTo(server, course.base, (path, cost) => {
        known.add(path);
        report(figure, `${name}, POST ${path}`, cost);
      });
      await send(course, sender);
    }
  } finally {
    server.stop();
  }
  const missed = POSTS.filter((path) => !known.has(path));
  figure(['forms left out', ...missed].join(' '), missed.length, { atMost: 0 });
}
