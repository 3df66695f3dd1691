// Answers that reached Itemwise after their attempt had ended. They count once an instructor says so.
import pLimit from 'p-limit';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import {
  storeAcceptedAnswers,
  submittedWithLateAnswers,
  type WithLateAnswers,
} from '../../store/answers.js';
import type { ReceivedAnswer, StoredAttempt } from '../../store/attempts.js';
import { historyEntry, type Actor } from '../../store/audit.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { studentsSeenBy } from '../grades/students-seen.js';
import { loadSubmitted } from './accommodate.js';

const AT_ONCE = 8;

/** By the student's browser, which is all that knows. */
export const madeInTime = ({ lateAnswers, submittedAt }: WithLateAnswers): ReceivedAnswer[] =>
  lateAnswers.filter(({ answeredAt }) => answeredAt <= submittedAt!.getTime());

/** The attempts with late answers, of the students whom this instructor may see. */
export async function awaitingAcceptance(
  actor: Actor,
  quiz: StoredQuiz,
): Promise<WithLateAnswers[]> {
  const [attempts, seen] = await Promise.all([
    submittedWithLateAnswers(ofQuiz(quiz)),
    studentsSeenBy(actor),
  ]);
  return attempts.filter(({ personId }) => seen.has(personId));
}

function accept(
  actor: Actor,
  attempt: WithLateAnswers,
  answers: ReceivedAnswer[],
): Promise<boolean> {
  const summary = `Accepted ${counted(answers.length, 'late answer')} in attempt ${attempt.number}.`;
  const entry = historyEntry(actor, attempt.quizId, summary, attempt.personId);
  return storeAcceptedAnswers(attempt, answers, entry);
}

const arrivedBy = (answers: ReceivedAnswer[], shownAt: Date): ReceivedAnswer[] =>
  answers.filter(({ receivedAt }) => receivedAt <= shownAt);

/** Accepts all of one attempt's that the instructor saw, whenever they were made. */
export async function acceptLateAnswers(
  actor: Actor,
  attemptId: string,
  shownAt: Date,
): Promise<{ attempt: StoredAttempt; accepted: number }> {
  const attempt = await loadSubmitted(actor, attemptId);
  const answers = arrivedBy(attempt.lateAnswers, shownAt);
  if (answers.length > 0 && !(await accept(actor, attempt, answers)))
    throw new Problem('conflict', 'The attempt has just changed. Look at it again.');
  return { attempt, accepted: answers.length };
}

/** Accepts those that the instructor saw and that were made before the end. Gives how many. */
export async function acceptMadeInTime(
  actor: Actor,
  quiz: StoredQuiz,
  attemptIds: string[],
  shownAt: Date,
): Promise<number> {
  const chosen = new Set(attemptIds);
  const attempts = (await awaitingAcceptance(actor, quiz)).filter(({ id }) => chosen.has(id));
  const counts = await pLimit(AT_ONCE).map(attempts, async (attempt) => {
    const answers = arrivedBy(madeInTime(attempt), shownAt);
    return answers.length > 0 && (await accept(actor, attempt, answers)) ? answers.length : 0;
  });
  return counts.reduce((sum, count) => sum + count, 0);
}
