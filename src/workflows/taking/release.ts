// What a student may see of questions that they are not answering.
import type { VersionRef } from '../../domain/item.js';
import { limitsFor } from '../../domain/limits.js';
import {
  holdOf,
  releasedParts,
  stillToSit,
  type Hold,
  type Released,
  type ReleaseFacts,
} from '../../domain/release.js';
import { attemptsOf, isAnyOpen } from '../../store/attempts.js';
import type { Actor } from '../../store/audit.js';
import { Links } from '../../store/links.js';
import { Members } from '../../store/members.js';
import { assignmentsOf, ofQuiz, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import type { Progress, Student } from './progress.js';
import { quizzesSharing, type Sharing } from './shared-questions.js';

/** The LMS's limit on attempts is known only for a link that was launched. */
async function factsOf(
  quiz: StoredQuiz,
  personId: string,
  launched?: { linkId: string; attempts: number },
): Promise<ReleaseFacts> {
  const [links, own, anyoneStillTaking] = await Promise.all([
    Links.find(assignmentsOf(quiz)).lean(),
    attemptsOf({ ...ofQuiz(quiz), personId }),
    isAnyOpen(ofQuiz(quiz)),
  ]);
  const elsewhere = limitsFor(quiz, { personId, timeMultiplier: 1 }, {});
  const usedUp = links.every(({ id }) => {
    const { attempts } = id === launched?.linkId ? launched : elsewhere;
    return own.filter(({ linkId, submittedAt }) => linkId === id && submittedAt).length >= attempts;
  });
  // Itemwise learns of an assignment only when somebody opens it.
  return { now: new Date(), studentIsDone: usedUp && own.length > 0, anyoneStillTaking };
}

/** The quizzes of a student's other courses that have one of these very items. */
async function sharingElsewhere(student: Actor, refs: VersionRef[]): Promise<Sharing[]> {
  const { institutionId, courseId, personId } = student;
  const courseIds = await Members.distinct('courseId', {
    ...{ institutionId, personId, courseId: { $ne: courseId } },
    ...({ role: 'student', enrolled: true } as const),
  });
  if (courseIds.length === 0) return [];
  const quizzes = await Quizzes.find({
    institutionId,
    courseId: { $in: courseIds },
    'entries.itemId': { $in: refs.map(({ itemId }) => itemId) },
    publishedAt: { $ne: null },
  }).lean();
  return quizzes.map((quiz) => ({ quiz, itemIds: quiz.entries.map(({ itemId }) => itemId) }));
}

/**
 * The one rule for showing a student a question or its key outside an attempt: never while it or a
 * relative is in a graded quiz that they have still to sit, or that has not released as much.
 * Gives what is held, by item id. `exceptQuizId` is a quiz whose own release the caller applies.
 */
export async function heldFrom(
  student: Actor,
  refs: VersionRef[],
  exceptQuizId: string | null = null,
): Promise<Map<string, Hold>> {
  const [here, elsewhere] = await Promise.all([
    quizzesSharing(student, refs, exceptQuizId),
    sharingElsewhere(student, refs),
  ]);
  const held = new Map<string, Hold>();
  for (const { quiz, itemIds } of [...here, ...elsewhere]) {
    const facts = await factsOf(quiz, student.personId);
    // Or last term's course would hold a question for ever.
    if (quiz.courseId !== student.courseId && !stillToSit(quiz, facts)) continue;
    const hold = holdOf(quiz, facts);
    for (const itemId of itemIds)
      if (hold && held.get(itemId) !== 'question') held.set(itemId, hold);
  }
  return held;
}

/** What this student may see of their submitted attempts. Read it through `partsOfQuestion`. */
export async function releasedTo(
  student: Student,
  progress: Omit<Progress, 'otherAttempts'>,
): Promise<Released> {
  const { quiz, limits, attempts } = progress;
  const launched = { linkId: student.link.id, attempts: limits.attempts };
  const released = releasedParts(quiz, await factsOf(quiz, student.personId, launched));
  if (!released.questions) return released;
  const shown = attempts.flatMap((attempt) => attempt.shown);
  return { ...released, held: await heldFrom(student, shown, quiz.id) };
}

/** For staff who are about to let a student back in: whether the keys are, or were, open to them. */
export async function keysWereReleased(quiz: StoredQuiz, personId: string): Promise<boolean> {
  // Reopening one attempt takes the keys from the whole class, but they have had them.
  const facts = { ...(await factsOf(quiz, personId)), anyoneStillTaking: false };
  return releasedParts(quiz, facts).key;
}

/** For staff: the course's other quizzes that keep some of this one's answers from students. */
export async function quizzesHolding(
  quiz: StoredQuiz,
): Promise<{ quiz: StoredQuiz; count: number }[]> {
  const facts = { now: new Date(), studentIsDone: false, anyoneStillTaking: false };
  return (await quizzesSharing(quiz, quiz.entries, quiz.id))
    .filter((other) => holdOf(other.quiz, facts) !== null)
    .map((other) => ({ quiz: other.quiz, count: other.itemIds.length }));
}
