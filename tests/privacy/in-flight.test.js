// This process plays the worker, one step at a time.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { database } from '#itemwise/plumbing/database';
import { Attempts } from '#itemwise/store/attempts';
import { Erasures, erasureOf } from '#itemwise/store/erasures';
import { Grades } from '#itemwise/store/grades';
import { Invitations } from '#itemwise/store/invitations';
import { Quizzes } from '#itemwise/store/quizzes';
import { advance } from '#itemwise/workflows/grades/advance';
import { deliverDueGrades, deliveriesEnded } from '#itemwise/workflows/grades/deliver';
import { queueGrades, queueOwedGrades } from '#itemwise/workflows/grades/owe';
import { invite } from '#itemwise/workflows/install/invitations';
import { continueErasures, erase } from '#itemwise/workflows/privacy/erase';
import { applyReceipts, listReceipts } from '#itemwise/workflows/privacy/receipts';
import { spawnItemwise } from '../support/command-process.js';
import { eventually } from '../support/eventually.js';
import { gradeRow, publishedQuiz, takeQuiz } from '../support/quiz.js';
import { useStack } from '../support/stack.js';
import { collectionsHolding } from './search.js';
import { memberOf, newPerson } from './used-course.js';

const stack = await useStack({ worker: false });
let lms, quiz, institutionId;
before(async () => {
  lms = await stack.addLms('moodle');
  ({ institutionId } = lms);
  quiz = await publishedQuiz(lms);
});

const soon = () => new Date(Date.now() + 3600_000);

async function studentWhoScored(right, on = quiz) {
  const person = newPerson(lms, on.course, 'student');
  await takeQuiz(lms, on, person, right);
  await queueOwedGrades();
  const { personId } = await memberOf(lms, person);
  return { person, personId, subject: { kind: 'person', institutionId, id: personId } };
}

const sendGrades = (check) =>
  eventually(async () => {
    await queueOwedGrades();
    await deliverDueGrades(new AbortController().signal);
    await deliveriesEnded();
    await check();
  });

test('what a job writes back is deleted again, and after a day only the hash stays', async () => {
  const { person, personId, subject } = await studentWhoScored(4);
  const grade = await Grades.findOne({ institutionId, personId });
  const failed = { data: { institutionId }, failReason: `Duplicate key ${personId}` };
  await database().collection('jobs').insertOne(failed);
  const { hash } = await erase(subject);
  await advance(grade).catch(() => null);
  assert.equal(lms.grade(quiz.activity, person), undefined);

  await queueGrades([grade]);
  assert.deepEqual(await collectionsHolding([personId]), ['grades']);
  await continueErasures(soon());
  assert.deepEqual(await collectionsHolding([personId]), []);

  const erasedAt = new Date(Date.now() - 25 * 3600_000);
  await Erasures.updateOne({ hash }, { erasedAt });
  await continueErasures(soon());
  assert.deepEqual(await erasureOf(subject), {
    hash,
    erasedAt,
    subject: null,
    nextPassAt: null,
    deleting: false,
  });
});

test('a worker finishes an erasure whose command was killed, and launches wait for that', async () => {
  const { person, personId, subject } = await studentWhoScored(4);
  const command = spawnItemwise(
    ['erase', 'person', institutionId, personId, '--confirm', personId],
    stack.env,
  );
  await eventually(async () => assert.ok(await erasureOf(subject)));
  await command.stop('SIGKILL');
  if ((await erasureOf(subject)).deleting) {
    const launch = () => lms.launch({ person, course: quiz.course, activity: quiz.activity });
    await eventually(async () => assert.match((await launch()).text, /is being erased/));
  }
  await continueErasures(soon());
  assert.deepEqual(await collectionsHolding([personId, person.name]), []);
});

test('neither later passes nor an old receipt delete the new work of one who came back', async () => {
  const { person, personId, subject } = await studentWhoScored(4);
  await erase(subject);
  await takeQuiz(lms, quiz, person, 2);
  await continueErasures(soon());
  assert.equal((await applyReceipts((await listReceipts()).join())).erased, 0);
  assert.equal(await Attempts.countDocuments({ institutionId, personId }), 1);
});

test('where the gradebook cannot be read, a grade after an erasure waits for the instructor', async () => {
  const course = lms.addCourse();
  const blind = await publishedQuiz(lms, { course, person: newPerson(lms, course, 'teacher') });
  const { person, subject } = await studentWhoScored(4, blind);
  await sendGrades(() => assert.equal(lms.grade(blind.activity, person)?.score, 10));
  await erase(subject);
  await takeQuiz(lms, blind, person, 1);
  const { courseId } = await memberOf(lms, person);
  await database()
    .collection('courses')
    .updateOne({ courseId }, { $pull: { scopes: /result/ } });

  await sendGrades(async () =>
    assert.match((await gradeRow(blind, person)).text, /may have been erased/),
  );
  assert.equal(lms.grade(blind.activity, person).score, 10);
  const { sheet, selector } = await gradeRow(blind, person);
  await sheet.submit(`${selector} form`);
  await sendGrades(() => assert.equal(lms.grade(blind.activity, person).score, 2.5));
});

test("scores that waited for the erased student's extension are released", async () => {
  const waiting = await publishedQuiz(lms);
  const [extended, other] = [await studentWhoScored(1), await studentWhoScored(4, waiting)];
  await Quizzes.updateOne(
    { institutionId, id: waiting.id },
    {
      'settings.closesAt': new Date(),
      'settings.release.score': 'after-close',
      allowances: [{ personId: extended.personId, closesAt: soon(), extraAttempts: 0 }],
    },
  );
  await sendGrades(async () => assert.equal((await gradeRow(waiting, other.person)).state, 'held'));
  await erase(extended.subject);
  await sendGrades(() => assert.equal(lms.grade(waiting.activity, other.person)?.score, 10));
});

test('an institution that is invited again keeps its invitation', async () => {
  await erase({ kind: 'institution', institutionId, id: institutionId });
  await invite({ id: institutionId, name: 'Sample University' });
  await continueErasures(soon());
  assert.equal(await Invitations.countDocuments({ institutionId }), 1);
});
