import { Problem } from '../../domain/problem.js';
import type { Accommodation } from '../../domain/quiz.js';
import { deadlineOf, latest, limitsFor } from '../../domain/limits.js';
import { counted } from '../../domain/wording.js';
import { newId } from '../../plumbing/ids.js';
import { Attempts, type StoredAttempt } from '../../store/attempts.js';
import { audit, type Actor } from '../../store/audit.js';
import { loadMember, Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { loadQuiz, ofQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';

/** Works out the deadline of each attempt under way again, after the terms changed. */
export async function retimeOpenAttempts(quiz: StoredQuiz, onlyOf?: string): Promise<void> {
  const open = await Attempts.find(
    { ...ofQuiz(quiz), ...(onlyOf && { personId: onlyOf }), submittedAt: null },
    '-shown -choices -history',
  ).lean();
  if (open.length === 0) return;
  const given = await Members.find({ ...inCourse(quiz), timeMultiplier: { $ne: 1 } }).lean();
  const now = new Date();
  await Attempts.bulkWrite(
    open.map(({ id, personId, startedAt, lmsClosesAt, reopenedUntil }) => {
      const student = given.find((member) => member.personId === personId) ?? {
        personId,
        timeMultiplier: 1,
      };
      const usual = deadlineOf(limitsFor(quiz, student, { closesAt: lmsClosesAt }), startedAt);
      // A deadline moved into the past ends the attempt now, not before its latest answers.
      const deadline = reopenedUntil ?? (usual && latest(usual, now));
      return {
        updateOne: {
          filter: { ...ofQuiz(quiz), id, submittedAt: null },
          update: { $set: { deadline } },
        },
      };
    }),
  );
}

/** An attempt under way gains the time of a lock date that the LMS has since moved or removed. */
export async function followLmsExtension(
  quiz: StoredQuiz,
  attempt: StoredAttempt,
  lmsClosesAt: Date | null,
): Promise<StoredAttempt> {
  if (
    attempt.submittedAt ||
    !attempt.lmsClosesAt ||
    (lmsClosesAt && lmsClosesAt <= attempt.lmsClosesAt)
  )
    return attempt;
  const filter = { ...ofQuiz(quiz), id: attempt.id };
  await Attempts.updateOne(filter, { $set: { lmsClosesAt } });
  await retimeOpenAttempts(quiz, attempt.personId);
  return Attempts.findOne(filter).orFail().lean();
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
  const taking = await Attempts.distinct('quizId', {
    ...inCourse(actor),
    personId,
    submittedAt: null,
  });
  for (const quizId of taking) await retimeOpenAttempts(await loadQuiz(actor, quizId), personId);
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
  const attempt = await Attempts.findOne({ ...inCourse(actor), id }).lean();
  if (attempt === null) throw new Problem('not-found', 'This course has no such attempt.');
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
  if (
    await Attempts.exists({ ...inCourse(actor), quizId, personId, linkId, number: { $gt: number } })
  ) {
    throw new Problem('conflict', "Only a student's latest attempt can be reopened.");
  }
  const deadline = new Date(Date.now() + minutes * 60_000);
  await Attempts.updateOne(
    { ...inCourse(actor), id: attemptId },
    {
      $set: {
        submittedAt: null,
        firstSubmittedAt: attempt.firstSubmittedAt ?? attempt.submittedAt,
        timedOut: false,
        deadline,
        reopenedUntil: deadline,
      },
    },
  );
  await audit(
    actor,
    quizId,
    `Reopened attempt ${number} for ${counted(minutes, 'minute')}.`,
    personId,
  );
  return attempt;
}

/** Counts the choices that arrived after an attempt closed. */
export async function acceptLateChoices(actor: Actor, attemptId: string): Promise<StoredAttempt> {
  const attempt = await loadSubmitted(actor, attemptId);
  const { choices, lateChoices } = attempt;
  for (const { itemId, optionId, chosenAt } of lateChoices) {
    if (chosenAt >= (choices[itemId]?.chosenAt ?? 0))
      choices[itemId] = { itemId, optionId, chosenAt };
  }
  const { matchedCount } = await Attempts.updateOne(
    {
      ...inCourse(actor),
      id: attemptId,
      submittedAt: attempt.submittedAt,
      lateChoices: { $size: lateChoices.length },
    },
    {
      $set: { choices, lateChoices: [], rescoreId: newId() },
      $push: { history: { $each: lateChoices } },
    },
  );
  if (matchedCount === 0)
    throw new Problem('conflict', 'The attempt has just changed. Look at it again.');
  const summary = `Accepted ${counted(lateChoices.length, 'late choice')} in attempt ${attempt.number}.`;
  await audit(actor, attempt.quizId, summary, attempt.personId);
  return attempt;
}
