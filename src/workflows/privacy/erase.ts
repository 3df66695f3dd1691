// An erasure is recorded first, which ends sessions and keeps the roster away. Then it deletes,
// and does so again at growing intervals for a day, in case work under way wrote something back.
import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '../../plumbing/ids.js';
import { seal, unseal } from '../../plumbing/secrets.js';
import { coursesAttempted } from '../../store/attempts.js';
import { markQueued } from '../../store/calibrations.js';
import { Erasures, hashOf, NOTICE_MS, WATCH_MS, type Erasure } from '../../store/erasures.js';
import { Institutions } from '../../store/institutions.js';
import { Invitations } from '../../store/invitations.js';
import { Members } from '../../store/members.js';
import { enqueue } from '../../store/queue.js';
import { Quizzes } from '../../store/quizzes.js';
import { batchJob, requestCalibration } from '../calibration/request.js';
import { disconnect, isConnected } from '../materials/consent.js';
import { requestOutcomes } from '../outcomes/refresh.js';
import {
  jobFailuresOf,
  removeAll,
  selectionsOf,
  subjectSchema,
  type Subject,
} from './selections.js';

const PURPOSE = 'erasure';
/** A pass that has not ended by then is taken for crashed. Two at once do no harm. */
const LEASE_MS = 60_000;
const MOST_ROUNDS = 3;

const fromNow = (ms: number): Date => new Date(Date.now() + ms);

/** A worker can queue a grade between the deletion of grades and of attempts, hence the rounds. */
async function removeRecords(subject: Subject): Promise<boolean> {
  let rounds = 0;
  while (rounds < MOST_ROUNDS && (await removeAll(selectionsOf(subject))) > 0) rounds++;
  return rounds > 0;
}

async function removePerson(subject: Subject): Promise<void> {
  const { institutionId, id: personId } = subject;
  const courseIds = await coursesAttempted({ institutionId, personId });
  // Also before, since after a crash nothing would say which courses they answered in.
  await markQueued(institutionId, courseIds);
  // Other students' scores may be waiting for this person's extension to end.
  await Quizzes.updateMany(
    { institutionId, allowances: { $elemMatch: { personId, closesAt: { $gt: new Date() } } } },
    { $pull: { allowances: { personId } }, $set: { rescoreId: newId() } },
  );
  await removeRecords(subject);
  await removeAll([jobFailuresOf(subject)]);
  // Not noted as changed answers, which would have a finished course's gradebook read again.
  for (const courseId of courseIds) {
    await requestCalibration({ institutionId, courseId });
    await requestOutcomes({ institutionId, courseId });
  }
}

async function pass(subject: Subject, erasedAt: Date): Promise<void> {
  const { kind, institutionId } = subject;
  if (kind === 'person') await removePerson(subject);
  else if ((await removeRecords(subject)) && kind === 'course') {
    // An empty batch only sums up the institution again.
    if (await Institutions.exists({ id: institutionId }))
      await enqueue(batchJob, { institutionId, courseIds: [] });
  }
  const age = Date.now() - erasedAt.getTime();
  const next = age < WATCH_MS ? { nextPassAt: fromNow(age) } : { nextPassAt: null, subject: null };
  await Erasures.updateOne(
    { hash: hashOf(subject), erasedAt, deleting: true },
    { $set: { ...next, deleting: false } },
  );
}

/** Asks Canvas to end the person's tokens. Ours are deleted whatever it answers. */
async function disconnectCanvas({ institutionId, id: personId }: Subject): Promise<void> {
  for (const member of await Members.find({ institutionId, personId }).lean()) {
    if (await isConnected(member).catch(() => false)) await disconnect(member);
  }
}

/** Safe to repeat. If this process dies, a worker finishes. Gives the record that stays. */
export async function erase(subject: Subject, onRecorded?: () => Promise<void>): Promise<Erasure> {
  const erasure = {
    hash: hashOf(subject),
    erasedAt: new Date(),
    subject: seal(PURPOSE, subject),
    nextPassAt: fromNow(LEASE_MS),
    deleting: true,
  };
  await Erasures.updateOne({ hash: erasure.hash }, { $set: erasure }, { upsert: true });
  await onRecorded?.();
  await Promise.all([sleep(NOTICE_MS), subject.kind === 'person' && disconnectCanvas(subject)]);
  await pass(subject, erasure.erasedAt);
  return erasure;
}

async function isInvitedAgain({ kind, id }: Subject): Promise<boolean> {
  if (kind !== 'institution') return false;
  const signs = [Institutions.exists({ id }), Invitations.exists({ institutionId: id })];
  return (await Promise.all(signs)).some(Boolean);
}

/** Makes the passes that are due, which include those of erasures that were interrupted. */
export async function continueErasures(now = new Date()): Promise<void> {
  const due = { nextPassAt: { $gt: new Date(0), $lte: now } };
  for (const hash of await Erasures.distinct('hash', due)) {
    const before = await Erasures.findOneAndUpdate(
      { hash, ...due },
      { $set: { deleting: true, nextPassAt: fromNow(LEASE_MS) } },
    ).lean();
    const subject = before?.subject && unseal(PURPOSE, before.subject, subjectSchema);
    if (!subject) continue;
    if (!before.deleting && (await isInvitedAgain(subject))) {
      await Erasures.updateOne({ hash }, { subject: null, nextPassAt: null, deleting: false });
    } else await pass(subject, before.erasedAt);
  }
}
