import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { before, test } from 'node:test';
import { parse } from 'csv-parse/sync';
import { imageNameOf } from '#itemwise/domain/images';
import { database } from '#itemwise/plumbing/database';
import { Attempts } from '#itemwise/store/attempts';
import { Images, storeImages } from '#itemwise/store/images';
import { ItemVersions } from '#itemwise/store/items';
import { personFile } from '#itemwise/web/privacy/person-file';
import { zipOf } from '#itemwise/workflows/privacy/archive';
import { erase } from '#itemwise/workflows/privacy/erase';
import { exportAll } from '#itemwise/workflows/privacy/export-all';
import { invite } from '#itemwise/workflows/install/invitations';
import { eventually } from '../support/eventually.js';
import { baseOf, publishedQuiz, takeQuiz, typedQuestion } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { unzip } from './unzip.js';
import { memberOf, newPerson, usedCourse } from './used-course.js';

const stack = await useStack();
let lms, used, institutionId;
before(async () => {
  lms = await stack.addLms('canvas');
  ({ institutionId } = lms);
  used = await usedCourse(lms);
  await invite({ id: institutionId, name: 'Sample University' });
});

async function exportOf(person) {
  const { personId } = await memberOf(lms, person);
  const files = unzip(
    await buffer(await personFile({ institutionId }, personId, { forOperator: true })),
  );
  return { files, text: Object.values(files).join(), ...JSON.parse(files['data.json']) };
}

async function download(url, method = 'GET') {
  const reply = await fetch(url, { method });
  assert.equal(reply.status, 200);
  return unzip(await reply.arrayBuffer());
}

async function assertFreeOf(text, people) {
  for (const person of people) {
    const { personId } = await memberOf(lms, person);
    for (const trace of [person.name, person.email, person.id, person.sub, personId])
      assert.ok(!text.includes(trace), trace);
  }
}

async function assertNoSecret(text) {
  const fields = {
    canvasGrants: 'sealed',
    registrations: 'content',
    picker_tickets: 'settings',
    invitations: 'id',
    signing_keys: 'sealedKey',
  };
  for (const [name, field] of Object.entries(fields)) {
    const [secret] = await database().collection(name).distinct(field);
    assert.ok(secret.length > 20 && !text.includes(secret), name);
  }
}

test("a student's export holds their work, and nobody else's and no key", async () => {
  await used.quiz.set({ questions: 'on-submit' });
  const { files, text, kinds, assignments } = await exportOf(used.student);
  const records = Object.fromEntries(kinds.map(({ label, records }) => [label, records]));
  assert.deepEqual(
    records['Course memberships']
      .map(({ course, name, timeMultiplier }) => [course, name, timeMultiplier])
      .sort(),
    [
      [used.copy.course.title, used.student.name, 1],
      [used.course.title, used.student.name, 1.5],
    ],
  );
  assert.deepEqual(records['Extensions and extra attempts'][0].granted, [
    { closesAt: null, extraAttempts: 1 },
  ]);
  assert.equal(records['Reported questions'][0].question, 'Question number 1?');
  const [practised] = records['Practice answers'];
  assert.match(practised.question, /^Drill 10/);
  assert.match(practised.options['ABC'.indexOf(practised.answer)], /^wrong/);
  const [first, second] = assignments[0].attempts;
  assert.deepEqual([assignments[0].grade, assignments[0].inGradebook, first.score], [10, 10, 10]);
  assert.deepEqual([second.submittedAt, second.score, second.history.length], [null, null, 1]);
  const chosen = second.questions.flatMap(({ options }) => options.filter((one) => one.chosen));
  assert.deepEqual(
    chosen.map((one) => one.text),
    ['worst 1'],
  );
  for (const words of [
    'Question number 4?',
    'Doubt 0',
    'Reply 0',
    'multiplier to 1.5',
    '7.5 out of 10',
  ])
    assert.ok(files['data.html'].includes(words), words);

  await assertFreeOf(text, [used.teacher, ...used.students.slice(1)]);
  assert.doesNotMatch(
    text,
    /Doubt 1|Reply 1|to 2\.5|isKey|accepted|"right":|Explanation \d|Rationale|Right answer</,
  );
});

test('it gives scores and keys exactly when they are released', async () => {
  const student = used.students[2];
  await used.quiz.set({ score: 'withheld', key: 'withheld', explanations: 'withheld' });
  const [held] = (await exportOf(student)).assignments;
  assert.deepEqual([held.grade, held.inGradebook, held.attempts[0].score], [null, null, null]);
  assert.deepEqual(held.delivery.sent, [null]);
  await used.quiz.set({ score: 'on-submit', key: 'on-submit', explanations: 'on-submit' });
  assert.match(
    (await exportOf(student)).files['data.html'],
    /5 out of 10.*Right answer<.*Explanation 1/s,
  );
  // This one has an attempt left.
  assert.doesNotMatch((await exportOf(used.students[1])).text, /isKey|Explanation \d/);
});

test("a teacher's export holds what they did, without students, keys or tokens", async () => {
  const { text, kinds } = await exportOf(used.teacher);
  assert.deepEqual(kinds.map(({ label }) => label).sort(), [
    ...[
      'Canvas connections',
      'Changes that they made',
      'Course memberships',
      'Grants to read reports',
    ],
    ...['Questions that they wrote', 'Quizzes that they regraded', 'Unfinished choices of a quiz'],
    'Verdicts on questions',
  ]);
  assert.ok(text.includes(used.teacher.email));
  await assertFreeOf(text, used.students);
  await assertNoSecret(text);
  for (const keyId of await ItemVersions.distinct('key.accepted', { institutionId }))
    assert.ok(!text.includes(keyId));
});

test('a student downloads their own data, of the launched course only', async () => {
  const files = await download(`${baseOf(used.taking)}/data/mine`);
  assert.ok(files['data.html'].includes(used.course.title));
  // A teacher may have hidden that mark.
  assert.equal(JSON.parse(files['data.json']).assignments[0].inGradebook, null);
  assert.ok(!Object.values(files).join().includes(used.copy.course.title));
});

test('an instructor downloads the whole course, and hostile text stays text', async () => {
  const name = '=1+1<img src=x>';
  const hostile = newPerson(lms, used.course, 'student', { name });
  await takeQuiz(lms, used.quiz, hostile, 1);
  assert.doesNotMatch((await exportOf(hostile)).files['data.html'], /<img src=x/);

  const files = await download(`${used.quiz.base}/data/course`, 'POST');
  const table = (file) => parse(files[file], { columns: true, bom: true });
  const grades = new Map(table('grades.csv').map(({ student, grade }) => [student, grade]));
  assert.deepEqual([grades.get(used.students[1].name), grades.get(`'${name}`)], ['7.5', '2.5']);
  const options = new Map(
    table('questions.csv').map((row) => [row.question + row.option, row.text]),
  );
  assert.deepEqual(
    table('answers.csv')
      .filter(({ lms_id }) => lms_id === used.students[2].id)
      .map(({ question, choice, point }) => `${options.get(question + choice)}: ${point}`),
    ['right 1: 1', 'right 2: 1', 'wrong 3: 0', 'wrong 4: 0'],
  );
  const [step] = table('practice.csv');
  assert.deepEqual([step.student, step.credit], [used.student.name, '0']);
  assert.match(options.get(step.question + step.choice), /^wrong 10/);
  const attempts = await Attempts.countDocuments({ institutionId, courseId: used.courseId });
  assert.equal(files['records/attempts.jsonl'].trim().split('\n').map(JSON.parse).length, attempts);
  const text = Object.values(files).join();
  await assertNoSecret(text);
  assert.ok(!text.includes(used.copy.course.title) && !text.includes(used.teacher.email));
  assert.match((await used.quiz.open('/history')).text, /Downloaded all of the course's data/);
});

test("an institution's export holds each of its courses, and no other's data or secret", async () => {
  const other = await stack.addLms('moodle');
  await other.launch({ person: other.sample.instructor, course: other.sample.course });
  const files = unzip(await buffer(await exportAll({ institutionId })));
  for (const { title } of [used.course, used.copy.course])
    assert.ok(files['grades.csv'].includes(title));
  const text = Object.values(files).join();
  await assertNoSecret(text);
  assert.ok(!text.includes(other.institutionId));
});

test('an image is exported where it was shown, and erased with the last course that has it', async () => {
  const course = lms.addCourse();
  const quiz = await publishedQuiz(lms, {
    course,
    person: newPerson(lms, course, 'teacher'),
    questions: 1,
    settings: { questions: 'on-submit' },
  });
  const scope = { institutionId, courseId: (await memberOf(lms, quiz.person)).courseId };
  const [shown, hidden] = ['GIF89a shown', 'GIF89a hidden'].map((text) => Buffer.from(text));
  const [stemImage, explanationImage] = [shown, hidden].map(imageNameOf);
  await storeImages(scope, [
    [stemImage, shown],
    [explanationImage, hidden],
  ]);
  await storeImages({ institutionId, courseId: used.courseId }, [[stemImage, shown]]);
  await quiz.post('/items/new', {
    ...typedQuestion(2),
    stem: `Which is it? ![A tide chart](image:${stemImage})`,
    explanation: `![The answer](image:${explanationImage})`,
  });
  const student = newPerson(lms, course, 'student');
  await takeQuiz(lms, quiz, student, 2);

  const { files } = await exportOf(student);
  assert.deepEqual(Object.keys(files), ['data.html', 'data.json', `images/${stemImage}`]);
  assert.ok(files['data.html'].includes(`src="images/${stemImage}"`));
  assert.equal(
    unzip(await buffer(await exportAll(scope)))[`images/${explanationImage}`],
    'GIF89a hidden',
  );

  await erase({ kind: 'course', institutionId, id: scope.courseId });
  assert.deepEqual(await Images.find({ institutionId }, 'name courseIds'), [
    { name: stemImage, courseIds: [used.courseId] },
  ]);
});

test('a zip reads no further than its reader, stops when that leaves, and breaks on a failure', async () => {
  let stopped = false;
  function* endless() {
    try {
      for (;;) yield crypto.getRandomValues(new Uint8Array(10_000));
    } finally {
      stopped = true;
    }
  }
  let bytes = 0;
  for await (const chunk of zipOf([['endless', endless]])) if ((bytes += chunk.length) > 1e6) break;
  await eventually(() => assert.ok(stopped));

  const failing = () => Readable.from(['a start']).map(() => Promise.reject(new Error('lost')));
  await assert.rejects(
    buffer(
      zipOf([
        ['first', () => ['fine']],
        ['second', failing],
      ]),
    ),
    /lost/,
  );
});
