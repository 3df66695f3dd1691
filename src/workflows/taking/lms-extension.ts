// An extension given in the LMS: a date of one student's that is later than the class's.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { isSameMinute, latest } from '../../domain/limits.js';
import { Problem } from '../../domain/problem.js';
import { utcTime } from '../../domain/wording.js';
import { readDueDate } from '../../lms/gradebook/line-items.js';
import { usualLockDate } from '../../store/attempt-changes.js';
import { loadCourse } from '../../store/courses.js';
import { loadLink } from '../../store/links.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { serviceClientFor } from '../launch/services.js';
import { storeAccommodation } from './accommodate.js';
import type { Student } from './progress.js';

/** A slow LMS holds a student up no longer than this. */
const PATIENCE_MS = 3000;

const isLater = (date: Date | null, than: Date | null): boolean =>
  date !== null && than !== null && date > than && !isSameMinute(date, than);

/** Whether a due date is later than the class's. Students with the same date share one call. */
const ownDueDates = new LRUCache<string, boolean, Student>({
  max: 5000,
  ttl: 30_000,
  ignoreFetchAbort: true,
  async fetchMethod(_key, _stale, { context: student }) {
    const [course, { lineItemUrl }] = await Promise.all([
      loadCourse(student),
      loadLink(student, student.link.id),
    ]);
    if (lineItemUrl === null) return false;
    const usual = await readDueDate(await serviceClientFor(course), lineItemUrl);
    return isLater(student.link.limits.dueAt, usual);
  },
});

/** Undefined if the LMS does not say now. The next launch asks again. */
async function hasOwnDueDate(student: Student): Promise<boolean | undefined> {
  const key = `${student.link.id} ${student.link.limits.dueAt?.getTime()}`;
  const asked = ownDueDates.fetch(key, { context: student }).catch((error: unknown) => {
    if (error instanceof Problem) return undefined;
    throw error;
  });
  return Promise.race([asked, sleep(PATIENCE_MS, undefined, { ref: false })]);
}

/** No service gives the class's lock date, so a classmate's attempt does. */
async function hasOwnLockDate(student: Student, quiz: StoredQuiz): Promise<boolean> {
  const usual = await usualLockDate(
    { ...ofQuiz(quiz), linkId: student.link.id },
    quiz.allowances.flatMap(({ personId, fromLms }) => (fromLms ? personId : [])),
  );
  return isSameMinute(usual, quiz.settings.closesAt);
}

async function extensionIn(student: Student, quiz: StoredQuiz): Promise<Date | null | undefined> {
  const { dueAt, closesAt: lockAt } = student.link.limits;
  const { closesAt } = quiz.settings;
  if (isLater(lockAt, closesAt) && (await hasOwnLockDate(student, quiz))) return lockAt;
  const isOwn = isLater(dueAt, closesAt) && (await hasOwnDueDate(student));
  return isOwn === undefined ? undefined : isOwn ? dueAt : null;
}

/**
 * Makes it an extension here, so that it holds back the keys too. The dates must be from a launch
 * just now. Gives whether anything changed.
 */
export async function takeOverLmsExtension(student: Student, quiz: StoredQuiz): Promise<boolean> {
  const { personId } = student;
  const held = quiz.allowances.find((given) => given.personId === personId);
  const { closesAt: given = null, fromLms: followed = null, extraAttempts = 0 } = held ?? {};
  const fromLms = await extensionIn(student, quiz);
  if (fromLms === undefined || isSameMinute(fromLms, followed)) return false;
  // One that an instructor gave here is never shortened.
  const closesAt = isSameMinute(given, followed) ? fromLms : latest(given, fromLms);
  const summary = fromLms
    ? `Came with an extension to ${utcTime(fromLms)} from the LMS.`
    : 'Came without their earlier extension from the LMS.';
  await storeAccommodation(student, quiz, { personId, closesAt, extraAttempts, fromLms }, summary);
  return true;
}
