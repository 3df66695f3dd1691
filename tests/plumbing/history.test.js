// A crash is a write that never returns, before or after MongoDB has applied it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import mongoose from 'mongoose';
import { database } from '#itemwise/plumbing/database';
import { newId } from '#itemwise/plumbing/ids';
import {
  AuditEntries,
  historyEntry,
  historyOf,
  settlePendingEntries,
  updateWithHistory,
} from '#itemwise/store/audit';
import { loadQuiz, quizFilter, Quizzes } from '#itemwise/store/quizzes';
import { createQuiz } from '#itemwise/workflows/quizzes/drafts';
import { setDraw } from '#itemwise/workflows/quizzes/settings';
import { useDatabase } from '../support/database.js';

useDatabase();

const actor = { institutionId: 'college', courseId: 'course', personId: 'teacher' };
const summaries = async (quiz) =>
  (await historyOf(quiz, quiz.id, 10)).map(({ summary }) => summary);

/** Runs `work` as far as its first `writes` writes. Says whether that cut it short. */
async function crashAfter(t, writes, work) {
  const { prototype } = mongoose.mongo.Collection;
  let crash;
  const crashed = new Promise((resolve) => (crash = () => resolve(true)));
  for (const name of ['insertOne', 'updateOne', 'updateMany', 'deleteOne']) {
    const real = prototype[name];
    t.mock.method(prototype, name, function (...args) {
      return writes-- > 0 ? real.apply(this, args) : new Promise(crash);
    });
  }
  return Promise.race([crashed, work().then(() => false)]).finally(() => t.mock.restoreAll());
}

test('wherever a crash falls, History has the entry exactly if the change was made', async (t) => {
  const outcomes = new Set();
  for (let writes = 0, crashed = true; crashed; writes++) {
    const quiz = await createQuiz(actor, 'Quiz');
    crashed = await crashAfter(t, writes, () => setDraw(actor, quiz, quiz.sections[0], 3));
    const made = (await loadQuiz(actor, quiz.id)).sections[0].draw === 3;
    if (crashed) outcomes.add(made);
    assert.equal((await summaries(quiz)).length, Number(made), `after ${writes} writes`);

    t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 3600_000 });
    await settlePendingEntries();
    t.mock.timers.reset();
    const stored = await AuditEntries.find({ institutionId: 'college', quizId: quiz.id });
    assert.deepEqual(
      stored.map(({ pending }) => pending),
      made ? [null] : [],
    );
    const record = await database()
      .collection('quizzes')
      .findOne({ id: quiz.id }, { projection: { _id: 0 } });
    assert.deepEqual(Object.keys(record).sort(), Object.keys(quiz).sort());
  }
  assert.deepEqual(outcomes, new Set([false, true]));
});

test('of two changes at once, only the one that matched is recorded', async () => {
  const quiz = await createQuiz(actor, 'Before');
  const rename = (title) =>
    updateWithHistory(
      historyEntry(actor, quiz.id, title),
      Quizzes,
      { ...quizFilter(quiz), title: 'Before' },
      [{ $set: { title } }],
    );
  const made = await Promise.all([rename(newId()), rename(newId())]);
  assert.deepEqual(made.sort(), [false, true]);
  assert.deepEqual(await summaries(quiz), [(await loadQuiz(actor, quiz.id)).title]);
});
