import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fromChoice } from '#itemwise/domain/choice-question';
import { kindOf } from '#itemwise/domain/kinds/index';
import { newId } from '#itemwise/plumbing/ids';
import { Attempts } from '#itemwise/store/attempts';
import { loadCourse } from '#itemwise/store/courses';
import { Grades } from '#itemwise/store/grades';
import { setTags } from '#itemwise/store/item-details';
import { inCourse } from '#itemwise/store/model';
import { PracticeSteps } from '#itemwise/store/practice-steps';
import { loadQuiz, Quizzes } from '#itemwise/store/quizzes';
import { storedRelatives } from '#itemwise/store/relatives';
import { deal } from '#itemwise/workflows/practice/deal';
import { poolOf } from '#itemwise/workflows/practice/pool';
import { addItems } from '#itemwise/workflows/quizzes/entries';
import { storeRelatives } from '#itemwise/workflows/taking/relatives';
import { sessionOf } from '../launch/tool.js';
import { newCourse, pathsOf } from '../materials/lms/site.js';
import { unzip } from '../privacy/unzip.js';
import { sampleQuestions, SECRETS } from '../support/kinds.js';
import { confirmObjectives } from '../support/objectives.js';
import {
  addToBank,
  answer,
  askedOn,
  choiceOf,
  drill,
  practise,
  publishedPractice,
} from '../support/practice.js';
import {
  all,
  assign,
  baseOf,
  courseApart,
  draftQuiz,
  postForm,
  takeQuiz,
  textOf,
} from '../support/quiz.js';
import { useStack } from '../support/stack.js';

const stack = await useStack({ worker: false });
const lms = await stack.addLms('moodle');
const [student, other] = lms.sample.students;

const drills = (from, count, details) =>
  Array.from({ length: count }, (_, at) => drill(from + at, details));
const practiceOf = (questions) => publishedPractice(lms, { course: courseApart(lms), questions });
const verdictOn = (page) => all(page, '#result')[0]?.getAttribute('data-verdict');
const stepsIn = ({ scope }) => PracticeSteps.find(inCourse(scope));
const visit = (page, path) => page.browser.open(baseOf(page) + path);
const fieldOf = (page, name) => all(page, `#practise [name=${name}]`)[0].getAttribute('value');

/** A graded quiz of items that are already in the bank. */
async function quizOf({ course, scope }, items, settings) {
  const quiz = await draftQuiz(lms, { course, questions: 0, settings });
  await addItems(await loadQuiz(scope, quiz.id), items, true);
  return Object.assign(quiz, { publish: async () => (quiz.activity = await assign(lms, quiz)) });
}

test('a wrong answer is told why at once, and its key is not in the page before', async () => {
  const practice = await practiceOf([drill(1)]);
  const page = await practice.open(student);
  assert.doesNotMatch(page.html, /Because|Not so|Right answer/);
  const blank = await page.submit('#practise');
  assert.deepEqual([askedOn(blank), all(blank, '#blank').length], ['Drill 1?', 1]);
  assert.deepEqual(await stepsIn(practice), []);

  const result = await answer(blank, 'wrong');
  assert.equal(verdictOn(result), 'wrong');
  assert.match(textOf(result, '#result .option.bad'), /wrong 1\s*Not so 1\./);
  assert.match(textOf(result, '#result .option.good'), /right 1/);
  assert.equal(textOf(result, '#explanation'), 'Because 1.');
  assert.match(textOf(result, '#asked'), /one you missed/);
  assert.equal(verdictOn(await result.submit('#show-me')), 'shown');

  // Nothing that calibration or the gradebook reads has changed.
  const scope = inCourse(practice.scope);
  assert.deepEqual(
    [await Attempts.countDocuments(scope), await Grades.countDocuments(scope)],
    [0, 0],
  );
  assert.ok(!(await loadCourse(scope)).responsesChangedAt);
});

test('every kind that code can mark works, with fresh numbers, and an essay is left out', async () => {
  const { calculatedChoice, ...questions } = sampleQuestions();
  const practice = await practiceOf([...Object.values(questions), calculatedChoice]);
  assert.match(textOf(await practice.setup(), '#left-out'), /spring tides.*Only a person/s);
  const pool = await poolOf(practice.scope);
  assert.equal(pool.offered.size, 8);

  let page = await practice.open(student);
  const stems = new Map();
  for (let count = 0; count < 24; count++) {
    const form = all(page, '#practise')[0].innerHTML;
    for (const secret of SECRETS)
      assert.ok(!form.replace(/[0-9a-f]{24}|\/s\/\S+/g, '').includes(secret));
    const offered = pool.offered.get(fieldOf(page, 'item'));
    const { item, layout } = await deal(sessionOf(page).personId, pool, offered, count);
    stems.set(item, [...(stems.get(item) ?? []), askedOn(page)]);
    const right = kindOf(item).rightAnswer(item.key, layout);
    const name = `answer-${item.itemId}`;
    const fields =
      typeof right === 'string' || Array.isArray(right)
        ? { [name]: right }
        : Object.fromEntries(Object.entries(right).map(([id, one]) => [`${name}-${id}`, one]));
    page = await page.submit('#practise', fields);
    assert.equal(verdictOn(page), 'right', item.kind);
  }
  assert.equal(stems.size, 8);
  for (const [{ kind }, asked] of stems)
    if (kind === 'calculated') assert.ok(new Set(asked).size > 1, asked.join());
});

test('it names where to read only for a file that students can open', async () => {
  const { course, teacher, add, pull } = await newCourse(lms);
  const [, later] = [add('Open.md'), add('Hidden later.md')];
  const paths = pathsOf((await pull()).documents);
  later.hidden = true;
  lms.enrol(course, student, 'student');
  const questions = paths.map((path, n) =>
    drill(n, { source: { path, locator: 'page 2', quote: '' } }),
  );
  let page = await (
    await publishedPractice(lms, { course, person: teacher, questions })
  ).open(student);
  const readings = {};
  for (let count = 0; count < 2; count++) {
    const stem = askedOn(page);
    page = await answer(page);
    readings[stem] = textOf(page, '#reading');
    assert.doesNotMatch(page.html, /Hidden later/);
  }
  assert.deepEqual(readings, {
    'Drill 0?': `Read about it in ${paths[0]}, page 2.`,
    'Drill 1?': undefined,
  });
});

test('a double tap, a second tab and a reload do no harm', async () => {
  const practice = await practiceOf(drills(1, 20));
  const [one, two] = [await practice.open(student), await practice.open(student)];
  assert.equal(textOf(two, '#practise'), textOf(one, '#practise'));
  const taps = await Promise.all([answer(one, 'wrong'), answer(one, 'wrong')]);
  assert.equal(textOf(taps[0], '#step'), textOf(taps[1], '#step'));
  const late = await answer(two, 'right');
  assert.deepEqual([verdictOn(late), all(late, '#was-answered').length], ['wrong', 1]);
  assert.deepEqual(
    (await stepsIn(practice)).map(({ credit }) => credit),
    [0],
  );
  for (const page of [late, await practice.open(student)])
    assert.equal(askedOn(page), askedOn(taps[0]));

  // A tab that was left behind goes on from where the other has got to.
  const ahead = await practise(taps[0], 3);
  assert.equal(askedOn(await answer(late)), askedOn(ahead.page));
  assert.equal((await stepsIn(practice)).length, 4);
});

test('bad input is refused, and stores nothing', async () => {
  const practice = await practiceOf([drill(1)]);
  const page = await practice.open(student);
  const { url, body } = page.submission(all(page, '#check')[0], choiceOf(page, 'right'));
  const [name] = Object.keys(choiceOf(page, 'right'));
  for (const changed of [{ [name]: 'a'.repeat(24) }, { count: '-1' }, { item: '$ne' }]) {
    const refused = await postForm(page.browser, url, { ...Object.fromEntries(body), ...changed });
    assert.equal(refused.status, 400, JSON.stringify(changed));
  }
  assert.deepEqual(await stepsIn(practice), []);
});

test('an exam question and its relative never appear, even while the exam is a draft', async () => {
  const twin = drill(2);
  const practice = await practiceOf([drill(1), twin, drill(3, { tags: { use: 'exam' } })]);
  await addToBank(practice.scope, [{ ...twin, stem: 'Drill 2, then?', tags: { use: 'exam' } }]);
  assert.deepEqual(
    new Set((await practise(await practice.open(student), 4)).asked),
    new Set(['Drill 1?']),
  );
  assert.match(textOf(await practice.setup(), '#left-out'), /Drill 2\?.*Drill 2, then\?/s);
});

test('relatives are kept out whether a worker has reached both, one or neither', async () => {
  const exam = (n) => ({ ...drill(n), stem: `Drill ${n}, then?`, tags: { use: 'exam' } });
  const { scope } = await practiceOf([...drills(1, 3), exam(1), exam(4)]);
  await storeRelatives(scope);
  await addToBank(scope, [exam(2), drill(4), drill(5), exam(5), drill(6)]);
  for (const stored of [5, 10]) {
    assert.equal((await storedRelatives(scope)).size, stored);
    const { offered, itemsAmong } = await poolOf(scope);
    const items = [...(await itemsAmong([...offered.keys()])).values()];
    assert.deepEqual(items.map(({ stem }) => stem).sort(), ['Drill 3?', 'Drill 6?']);
    await storeRelatives(scope);
    // So that the pool is read again.
    await setTags(scope, [items[0].itemId], { concept: `after ${stored}` });
  }
});

const asking = (stem, use, answer) => ({
  ...fromChoice(
    { stem, options: ['Basalt', 'Granite', 'Chalk'], answer, explanation: '', rationales: [] },
    newId,
  ),
  tags: { use },
});

for (const [rekeyed, other, worker] of ['never', 'before', 'after'].flatMap((worker) => [
  ['practice', 'exam', worker],
  ['exam', 'practice', worker],
])) {
  test(`practice gives no answer away once the ${rekeyed} question is regraded (worker: ${worker})`, async () => {
    const practice = await practiceOf([
      asking('Which dark rock forms the ocean floor near ridges?', rekeyed, 1),
      asking('Which dark rock makes up most ocean floor?', other, 0),
    ]);
    const offered = async () => (await poolOf(practice.scope)).offered.size;
    assert.equal(await offered(), 1);

    const [item] = practice.items;
    const quiz = await quizOf(practice, [item]);
    const rule = { kind: 'rekey', key: { accepted: [item.body.options[0].id] } };
    const regrade = {
      id: newId(),
      wordingIds: [item.wordingId],
      rule,
      at: new Date(),
      undoneAt: null,
    };
    if (worker !== 'never') await storeRelatives(practice.scope);
    await Quizzes.collection.updateOne({ id: quiz.id }, { $push: { regrades: regrade } });
    if (worker === 'after') await storeRelatives(practice.scope);
    assert.equal(
      (await storedRelatives(practice.scope)).size,
      { never: 0, before: 2, after: 3 }[worker],
    );
    assert.equal(await offered(), 0);
  });
}

test('a key that is regraded back in is compared with the questions that came meanwhile', async () => {
  const { course, scope, items } = await practiceOf([
    asking('Which dark rock forms the ocean floor near ridges?', 'exam', 1),
    drill(1),
  ]);
  const quiz = await quizOf({ course, scope }, [items[0]]);
  const rule = { kind: 'rekey', key: { accepted: [items[0].body.options[0].id] } };
  const regrade = { id: newId(), wordingIds: [items[0].wordingId], rule, at: new Date() };
  const offeredIf = async (undoneAt) => {
    await Quizzes.collection.updateOne(
      { id: quiz.id },
      { $set: { regrades: [{ ...regrade, undoneAt }] } },
    );
    await storeRelatives(scope);
    return (await poolOf(scope)).offered.size;
  };
  await offeredIf(null);
  await offeredIf(new Date());
  await addToBank(scope, [asking('Which dark rock makes up most ocean floor?', 'practice', 0)]);
  assert.equal(await offeredIf(new Date()), 2);
  assert.equal(await offeredIf(null), 1);
});

test('a question that goes into an exam leaves practice at once, until its key is released', async () => {
  const practice = await practiceOf(drills(1, 2));
  const { page } = await practise(await practice.open(student), 2);
  const stem = askedOn(page);
  const asked = practice.items.filter((item) => item.stem === stem);
  const quiz = await quizOf(practice, asked, { key: 'on-submit' });
  await quiz.publish();

  const withdrawn = await answer(page, 'wrong');
  assert.deepEqual([verdictOn(withdrawn), all(withdrawn, '#withdrawn').length], [undefined, 1]);
  assert.ok(!withdrawn.html.includes(stem));
  assert.ok(!(await practise(withdrawn, 4)).asked.includes(stem));
  const exported = unzip(await (await fetch(`${baseOf(page)}/data/mine`)).arrayBuffer());
  assert.ok(!exported['data.html'].includes(stem) && exported['data.html'].includes('Held back'));
  assert.match(textOf(await practice.setup(), '#holding'), /1 question in Typed quiz/);

  await takeQuiz(lms, quiz, student, 0);
  assert.ok((await practise(await practice.open(student), 2)).asked.includes(stem));
  assert.ok(!(await practise(await practice.open(other), 3)).asked.includes(stem));
});

/** Ten drills on each of two objectives, and a quiz with five more of each: 1 to 5 are the first's. */
async function withQuiz(settings) {
  let ids;
  const practice = await practiceOf(async (home) => {
    ids = await confirmObjectives(home, ['Explain tides', 'Predict currents']);
    return ids.flatMap((objectiveId, at) => drills(100 * (at + 1), 10, { tags: { objectiveId } }));
  });
  const exam = ids.flatMap((objectiveId, at) =>
    drills(1 + 5 * at, 5, { tags: { objectiveId, use: 'exam' } }),
  );
  const quiz = await quizOf(practice, await addToBank(practice.scope, exam), settings);
  await quiz.publish();
  return { ...practice, quiz, ids };
}

const levelsOn = (page) => all(page, '[data-level]').map((row) => row.getAttribute('data-level'));

test('neither progress nor the choice of question tells of a result that is not released', async () => {
  const practice = await withQuiz({ score: 'withheld', key: 'withheld' });
  const seen = async () => {
    const page = await practice.open(student);
    return [textOf(page, 'main'), textOf(await page.follow('#progress'), 'main')];
  };
  const before = await seen();
  const result = await takeQuiz(lms, practice.quiz, student, 5);
  assert.deepEqual(await seen(), before);
  assert.equal(all(result, '#practise-missed').length, 0);
  const forced = await visit(result, `/take/practice?focus=${result.url.split('/').at(-1)}`);
  assert.equal(askedOn(forced), askedOn(await practice.open(student)));

  // With the score alone, the same total on the other objective looks just the same.
  await practice.quiz.set({ score: 'on-submit' });
  const withScore = await seen();
  assert.equal(withScore[1], before[1]);
  const attempt = await Attempts.findOne(inCourse(practice.scope));
  const answers = Object.fromEntries(
    attempt.shown.map(({ itemId, key, order }) => {
      const wasRight = key.accepted.includes(attempt.answers[itemId].response);
      const response = order.find((id) => key.accepted.includes(id) !== wasRight);
      return [itemId, { ...attempt.answers[itemId], response }];
    }),
  );
  await Attempts.updateOne(inCourse(practice.scope), { answers });
  assert.deepEqual(await seen(), withScore);
});

test('a released quiz starts practice on what was missed, and shows in progress', async () => {
  const practice = await withQuiz({ key: 'on-submit' });
  const result = await takeQuiz(lms, practice.quiz, student, 5);
  const page = await practice.open(student);
  assert.match(askedOn(page), /Drill 20\d/);
  const progress = await page.follow('#progress');
  assert.deepEqual(levelsOn(progress), ['unclear', 'weak']);
  assert.match(progress.text, /Predict currents\s+Probably needs work\s+0 of 5 right/);
  const chosen = await practise(await progress.follow(`[href$="${practice.ids[0]}"]`), 5);
  for (const stem of chosen.asked) assert.match(stem, /Drill 10\d/);

  const { asked, page: last } = await practise(await result.follow('#practise-missed'), 10);
  for (const stem of asked) assert.match(stem, /Drill 20\d/);
  assert.equal(all(last, '#focus').length, 0);
  assert.equal(all(await takeQuiz(lms, practice.quiz, other, 10), '#practise-missed').length, 0);

  // Taken back, it is gone from progress too.
  await practice.quiz.set({ score: 'withheld' });
  assert.match(
    (await visit(page, '/take/practice/progress')).text,
    /Predict currents.*10 of 10 right/s,
  );
});

test('closing practice, or marking a question for exams, shows on the next page', async () => {
  const practice = await practiceOf(drills(1, 1));
  await setTags(practice.scope, [practice.items[0].itemId], { use: 'exam' });
  assert.equal(all(await practice.open(student), '#nothing').length, 1);
  await (await practice.setup()).submit('[action$=close]');
  assert.match((await practice.open(student)).text, /Practice is closed for now/);
});
