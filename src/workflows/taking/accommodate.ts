import { deadlineOf, latest, limitsFor } from '../../domain/limits.js';
import { Problem } from '../../domain/problem.js';
import type { Accommodation } from '../../domain/quiz.js';
import { counted } from '../../domain/wording.js';
import { newId } from '../../plumbing/ids.js';
import { storeAcceptedAnswers } from '../../store/answers.js';
import { markReopened, setDeadlines, setLmsClosesAt } from '../../store/attempt-changes.js';
import {
  attemptsOf,
  loadAttempt,
  openAttempts,
  type AttemptWithoutHistory,
  type StoredAttempt,
} from '../../store/attempts.js';
import { audit, type Actor } from '../../store/audit.js';
import { loadMember, Members, withExtraTime } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { loadQuiz, ofQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';

/** Works out the deadline of each attempt under way again, after the limits changed. */
export async function retimeOpenAttempts(quiz: StoredQuiz, onlyOf?: string): Promise<void> {
  const open = await openAttempts({ ...ofQuiz(quiz), ...(onlyOf && { personId: onlyOf }) });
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
  await Members.updateOne({ ...inCourse(actor), personId }, { $set: { timeMultiplier } });
  await audit(actor, null, `Set the time multiplier to ${timeMultiplier}.`, personId);
  for (const { quizId } of await openAttempts({ ...inCourse(actor), personId }))
    await retimeOpenAttempts(await loadQuiz(actor, quizId), personId);
}

export async function setAccommodation(
  actor: Actor,
  quizId: string,
  allowance: Accommodation,
): Promise<void> {
  const { personId, closesAt, extraAttempts } = allowance;
  const [quiz] = await Promise.all([loadQuiz(actor, quizId), loadMember(actor, personId)]);
  const before = quiz.allowances.find((other) => other.personId === personId);
  if (
    before?.closesAt?.getTime() === closesAt?.getTime() &&
    (before?.extraAttempts ?? 0) === extraAttempts
  )
    return;
  const others = {
    $filter: { input: '$allowances', cond: { $ne: ['$$this.personId', { $literal: personId }] } },
  };
  await Quizzes.updateOne(
    quizFilter(quiz),
    // An extension moves the release of held scores.
    [
      {
        $set: {
          allowances: { $concatArrays: [others, { $literal: [allowance] }] },
          ...(quiz.settings.release.score === 'after-close' && {
            rescoreId: { $literal: newId() },
          }),
        },
      },
    ],
    { updatePipeline: true },
  );
  await retimeOpenAttempts(await loadQuiz(actor, quizId), personId);
  const extension = closesAt ? `an extension to ${closesAt.toISOString()}` : 'no extension';
  await audit(
    actor,
    quizId,
    `Set ${counted(extraAttempts, 'extra attempt')}, and ${extension}.`,
    personId,
  );
}

async function loadSubmitted(actor: Actor, id: string): Promise<StoredAttempt> {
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
  await markReopened(attempt, new Date(Date.now() + minutes * 60_000));
  await audit(
    actor,
    quizId,
    `Reopened attempt ${number} for ${counted(minutes, 'minute')}.`,
    personId,
  );
  return attempt;
}

/** Counts the answers that arrived after an attempt closed. */
export async function acceptLateAnswers(actor: Actor, attemptId: string): Promise<StoredAttempt> {
  const attempt = await loadSubmitted(actor, attemptId);
  const { answers, lateAnswers } = attempt;
  for (const { itemId, response, answeredAt } of lateAnswers) {
    if (answeredAt >= (answers[itemId]?.answeredAt ?? 0))
      answers[itemId] = { itemId, response, answeredAt };
  }
  if (!(await storeAcceptedAnswers(attempt, answers)))
    throw new Problem('conflict', 'The attempt has just changed. Look at it again.');
  const summary = `Accepted ${counted(lateAnswers.length, 'late choice')} in attempt ${attempt.number}.`;
  await audit(actor, attempt.quizId, summary, attempt.personId);
  return attempt;
}
