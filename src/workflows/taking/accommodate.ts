import { versionIdsOf } from '../../domain/forms.js';
import { deadlineOf, isSameMinute, latest, limitsFor } from '../../domain/limits.js';
import { Problem } from '../../domain/problem.js';
import type { Accommodation } from '../../domain/quiz.js';
import { counted, utcTime } from '../../domain/wording.js';
import { newId } from '../../plumbing/ids.js';
import {
  endOpenAttempts,
  markReopened,
  setDeadlines,
  setLmsClosesAt,
} from '../../store/attempt-changes.js';
import {
  attemptsOf,
  loadAttempt,
  openAttempts,
  type AttemptWithoutHistory,
  type StoredAttempt,
} from '../../store/attempts.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { loadMember, Members, withExtraTime } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import {
  bothVersions,
  loadQuiz,
  Quizzes,
  withEntryOf,
  type StoredQuiz,
} from '../../store/quizzes.js';

/** Works out the deadline of each attempt under way again, after the limits changed. */
export async function retimeOpenAttempts(quiz: StoredQuiz, onlyOf?: string): Promise<void> {
  const whose = { ...inCourse(quiz), ...(onlyOf && { personId: onlyOf }) };
  const open = (
    await Promise.all(versionIdsOf(quiz).map((quizId) => openAttempts({ ...whose, quizId })))
  ).flat();
  if (open.length === 0) return;
  const given = await withExtraTime(quiz);
  const now = new Date();
  await setDeadlines(
    quiz,
    open.map(({ id, personId, startedAt, lmsClosesAt, reopenedUntil }) => {
      const student = given.find((member) => member.personId === personId) ?? {
        personId,
        timeMultiplier: 1,
      };
      const usual = deadlineOf(limitsFor(quiz, student, { closesAt: lmsClosesAt }), startedAt);
      // A deadline moved into the past ends the attempt now, not before its latest answers.
      return { id, deadline: reopenedUntil ?? (usual && latest(usual, now)) };
    }),
  );
}

/** Ends reopened attempts and extra time too. Gives how many students an extension spares. */
export async function endAttemptsNow(quiz: StoredQuiz): Promise<number> {
  const extended = quiz.allowances.filter(({ closesAt }) => closesAt && closesAt > new Date());
  const sparedIds = extended.map(({ personId }) => personId);
  for (const quizId of versionIdsOf(quiz))
    await endOpenAttempts({ ...inCourse(quiz), quizId }, sparedIds);
  return extended.length;
}

/** An attempt under way gains the time of a lock date that the LMS has since moved or removed. */
export async function followLmsExtension(
  quiz: StoredQuiz,
  attempt: AttemptWithoutHistory,
  lmsClosesAt: Date | null,
): Promise<AttemptWithoutHistory> {
  if (
    attempt.submittedAt ||
    !attempt.lmsClosesAt ||
    (lmsClosesAt && lmsClosesAt <= attempt.lmsClosesAt)
  )
    return attempt;
  await setLmsClosesAt(attempt, lmsClosesAt);
  await retimeOpenAttempts(quiz, attempt.personId);
  return loadAttempt(quiz, attempt.id);
}

/** Set once a course: it stretches every time limit there for this student. */
export async function setTimeMultiplier(
  actor: Actor,
  personId: string,
  timeMultiplier: number,
): Promise<void> {
  if ((await loadMember(actor, personId)).timeMultiplier === timeMultiplier) return;
  await updateWithHistory(
    historyEntry(actor, null, `Set the time multiplier to ${timeMultiplier}.`, personId),
    Members,
    { ...inCourse(actor), personId },
    { $set: { timeMultiplier } },
  );
  for (const { quizId } of await openAttempts({ ...inCourse(actor), personId }))
    await retimeOpenAttempts(await loadQuiz(actor, quizId), personId);
}

/** Replaces one student's accommodation, and tells History so in `summary`. */
export async function storeAccommodation(
  actor: Actor,
  quiz: StoredQuiz,
  allowance: Accommodation,
  summary: string,
): Promise<void> {
  await updateWithHistory(
    historyEntry(actor, quiz.id, summary, allowance.personId),
    Quizzes,
    bothVersions(quiz),
    [
      {
        $set: {
          allowances: withEntryOf('allowances', allowance),
          // An extension moves the release of held scores.
          ...(quiz.settings.release.score === 'after-close' && {
            rescoreId: { $literal: newId() },
          }),
        },
      },
    ],
  );
  await retimeOpenAttempts(await loadQuiz(actor, quiz.id), allowance.personId);
}

export async function setAccommodation(
  actor: Actor,
  quizId: string,
  allowance: Accommodation,
): Promise<void> {
  const { personId, closesAt, extraAttempts } = allowance;
  const [quiz] = await Promise.all([loadQuiz(actor, quizId), loadMember(actor, personId)]);
  const before = quiz.allowances.find((other) => other.personId === personId);
  // The form shows whole minutes, and an LMS's dates have seconds.
  const keepsTime = isSameMinute(before?.closesAt ?? null, closesAt);
  if (keepsTime && (before?.extraAttempts ?? 0) === extraAttempts) return;
  const extension = closesAt ? `an extension to ${utcTime(closesAt)}` : 'no extension';
  await storeAccommodation(
    actor,
    quiz,
    { ...(before ?? allowance), extraAttempts, ...(!keepsTime && { closesAt }) },
    `Set ${counted(extraAttempts, 'extra attempt')}, and ${extension}.`,
  );
}

export async function loadSubmitted(actor: Actor, id: string): Promise<StoredAttempt> {
  const attempt = await loadAttempt(actor, id);
  if (attempt.submittedAt === null)
    throw new Problem('conflict', 'That attempt is still under way.');
  return attempt;
}

/** Lets a student go on with their latest attempt, answers kept, for some minutes from now. */
export async function reopenAttempt(
  actor: Actor,
  attemptId: string,
  minutes: number,
): Promise<StoredAttempt> {
  const attempt = await loadSubmitted(actor, attemptId);
  const { quizId, linkId, personId, number } = attempt;
  const own = await attemptsOf({ ...inCourse(actor), quizId, personId, linkId });
  if (own.some((other) => other.number > number)) {
    throw new Problem('conflict', "Only a student's latest attempt can be reopened.");
  }
  const summary = `Reopened attempt ${number} for ${counted(minutes, 'minute')}.`;
  const until = new Date(Date.now() + minutes * 60_000);
  await markReopened(attempt, until, historyEntry(actor, quizId, summary, personId));
  return attempt;
}
