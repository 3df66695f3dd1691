import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { range } from '#itemwise/psychometrics/arithmetic';
import { ItemVersions } from '#itemwise/store/items';
import { loadQuiz, Quizzes } from '#itemwise/store/quizzes';
import { calibrateInstitution } from '#itemwise/workflows/calibration/calibrate';
import { loadReport } from '#itemwise/workflows/reports/load';
import { newsSince } from '#itemwise/workflows/reports/news';
import { searchItems } from '#itemwise/workflows/reports/search';
import { storeReports } from '#itemwise/workflows/reports/store-reports';
import { summariseInstitution } from '#itemwise/workflows/reports/summarise';
import { analysisOf } from './analysis/analysed.js';
import { personOf, quizIdOf, sittingsOf, storeSitting, wordingOf } from '../calibration/seed.js';
import { scratchFolder } from '../support/cli.js';
import { all, baseOf, textOf } from '../support/quiz.js';
import { simulation } from '../support/simulate.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
let lms, open;

// A quiz given in two terms, whose first item leaks between them, and three harder ones by people.
const world = simulation(2);
const repeated = world.addItems(10, { meanB: 0, sdB: 0.4 });
world.sit('autumn', world.addStudents(100), repeated);
world.truth.b[0] -= 2.5;
world.sit('spring', world.addStudents(100), repeated);
for (const name of ['one (hard)', 'two', 'three'])
  world.sit(name, world.addStudents(25), world.addItems(12, { meanB: 1 }));
world.sit('tiny', world.addStudents(3), world.addItems(4));
const sittings = [...sittingsOf(world.finish())];

const courseOf = (quiz) => ({ institutionId: lms.institutionId, courseId: `course ${quiz}` });
const reportOn = async (quiz) =>
  loadReport(await loadQuiz(courseOf(quiz), quizIdOf(courseOf(quiz), quiz)));

before(async () => {
  lms = await stack.addLms('canvas');
  for (const sitting of sittings) await storeSitting(courseOf(sitting.quiz), sitting);
  const { institutionId } = lms;
  await Quizzes.updateOne(courseOf('spring'), { publishedAt: new Date('2020-06-01') });
  const byPeople = { institutionId, wordingId: { $in: range(36).map((at) => wordingOf(10 + at)) } };
  await ItemVersions.updateMany(byPeople, { author: { kind: 'person', personId: 'p' } });
  await calibrateInstitution({ institutionId });
  const home = await lms.launch({ person: lms.sample.admin, placement: 'account_navigation' });
  open = (path) => home.browser.open(baseOf(home) + path);
});

test('the table of questions is paged, filtered and ordered, and leaves out tiny classes', async () => {
  const first = await open('/admin?order=hardest');
  const second = await first.follow('[rel="next"]');
  const rows = [first, second].flatMap((page) => all(page, '#items [data-item]'));
  const difficulties = rows.map((row) => parseFloat(row.children[3].textContent.replace('−', '-')));
  assert.equal(rows.length, 56);
  assert.deepEqual(
    difficulties,
    difficulties.toSorted((one, other) => other - one),
  );
  const count = async (query) => all(await open(`/admin?${query}`), '#items [data-item]').length;
  assert.deepEqual(
    [await count('author=human'), await count('text=E+(h'), await count('text=.*')],
    [36, 12, 0],
  );
  assert.equal((await open('/admin?order=random')).status, 400);
  assert.equal(
    all(await open('/admin/quizzes?text=course+t&order=newest'), '[data-quiz]').length,
    3,
  );
});

test('a search for words reads only the questions that have them', async () => {
  const search = { text: '(HAR', flag: '', author: '', review: '', order: 'urgent' };
  await database().command({ profile: 2 });
  const rows = await searchItems(lms.institutionId, search, { skip: 0, limit: 50 });
  await database().command({ profile: 0 });
  const { docsExamined } = await database()
    .collection('system.profile')
    .findOne({ 'command.find': 'itemReports' });
  assert.deepEqual([rows.length, docsExamined], [12, 12]);
});

test('a leaked item shows as drift in the later term only', async () => {
  const drifted = ({ items }) =>
    items
      .filter(({ findings }) => findings.some(({ kind }) => kind === 'drift'))
      .map(({ name }) => name);
  assert.deepEqual(
    [drifted(await reportOn('autumn')), drifted(await reportOn('spring'))],
    [[], ['Question 1']],
  );
  assert.match(
    textOf(await open('/admin?flag=drift'), '#items tbody'),
    /course spring · spring · Question 1 /,
  );
});

test('drift is in the news once', async () => {
  const [news] = await newsSince(courseOf('spring'), null);
  assert.match(news.change.summary, /^First report.* 1 question changed since last term\.$/);
  assert.match(news.newAdvice[0], /^Question 1 has become easier/);
  await summariseInstitution(lms.institutionId);
  assert.deepEqual(await newsSince(courseOf('spring'), news.change.at), []);
});

test('reports say which courses share a scale', async () => {
  assert.deepEqual(
    [(await reportOn('autumn')).linkedCourses, (await reportOn('two')).linkedCourses],
    [1, 0],
  );
  assert.match((await open('/admin')).text, /fall into 5 sets with no questions in common/);
});

test('generated questions are compared with human-written ones', async () => {
  const page = await open('/admin/comparison');
  assert.match(
    textOf(page, '#comparison p'),
    /generated questions are easier than human-written ones/,
  );
  assert.equal(all(page, '#comparison figure svg').length, 3);
});

test('the page and the command agree on the same rows', async () => {
  const course = { institutionId: 'alone', courseId: 'course' };
  const sitting = sittings[2];
  await storeSitting(course, sitting);
  await calibrateInstitution(course);
  const quiz = await loadQuiz(course, quizIdOf(course, sitting.quiz));
  const stored = await loadReport(quiz);

  const path = join(scratchFolder(), 'rows.csv');
  const lines = sitting.rows.flatMap(({ student, options }) =>
    sitting.items.map((item, at) => [personOf(student), wordingOf(item), options[at] === 0].join()),
  );
  writeFileSync(path, ['student,item,correct', ...lines].join('\n'));
  const [fromFile] = (await analysisOf(path)).quizzes;
  const figures = ({ statistics, items }) => [
    statistics.reliability,
    statistics.model.peak,
    Object.fromEntries(items.map(({ item, a, b, pointBiserial }) => [item, [a, b, pointBiserial]])),
  ];
  assert.deepEqual(figures(stored), figures(fromFile));

  await storeReports(course, [], { superscored: false, readAt: new Date() });
  assert.equal(await loadReport(quiz), null);
});
