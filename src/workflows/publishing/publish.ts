import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import {
  createAssignment,
  listAssignments,
  type Assignment,
} from '../../lms/gradebook/line-items.js';
import { checkPoints } from '../../lms/gradebook/assignment-rules.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { loadCourse, type Course } from '../../store/courses.js';
import {
  bothVersions,
  loadQuiz,
  noteAssignmentFound,
  quizFilter,
  Quizzes,
  type StoredQuiz,
} from '../../store/quizzes.js';
import { deepLinkReturn, serviceClientFor } from '../launch/services.js';
import { copyIdIn } from './copy-quiz.js';
import { lineItemTag } from './tags.js';

/** Long enough for a request that timed out on our side to finish on the LMS's. */
const CREATION_LOCK_MS = 120_000;

function assignmentFor(course: Course, quiz: StoredQuiz): Assignment {
  if (quiz.formOf)
    throw new Problem('conflict', "A form is taken through its original's assignment.");
  if (approvedEntries(quiz).length === 0) {
    throw new Problem('conflict', 'Approve at least one question before you publish.');
  }
  const { points, closesAt } = quiz.settings;
  checkPoints(course.lms, points);
  return { quizId: quiz.id, title: quiz.title, points, tag: lineItemTag(quiz.id), closesAt };
}

async function notePublished(actor: Actor, quiz: StoredQuiz): Promise<void> {
  const history = historyEntry(actor, quiz.id, 'Sent the quiz to the LMS as an assignment.');
  await updateWithHistory(history, Quizzes, bothVersions(quiz), {
    $set: { publishedAt: quiz.publishedAt ?? new Date() },
  });
}

/** The signed answer to the LMS's content picker, for the browser to post back. */
export async function publishByDeepLink(
  actor: Actor,
  quizId: string,
  ticket: string,
): Promise<{ url: string; jwt: string }> {
  const [course, quiz] = await Promise.all([loadCourse(actor), loadQuiz(actor, quizId)]);
  const answer = await deepLinkReturn(ticket, actor, assignmentFor(course, quiz));
  await notePublished(actor, quiz);
  return answer;
}

/** Creates the assignment without the picker. Trying again never makes a second one. */
export async function publishByLineItem(
  actor: Actor,
  quizId: string,
): Promise<'created' | 'found'> {
  const [course, quiz] = await Promise.all([loadCourse(actor), loadQuiz(actor, quizId)]);
  const assignment = assignmentFor(course, quiz);
  const client = await serviceClientFor(course);
  // In a copied course the assignment still names the quiz that was copied.
  const found = (await listAssignments(client, course)).some(({ quizId: named }) =>
    [named, copyIdIn(course.courseId, named)].includes(quizId),
  );
  if (!found) {
    const lockedAt = new Date();
    const free = { $not: { $gt: new Date(lockedAt.getTime() - CREATION_LOCK_MS) } };
    const lock = await Quizzes.updateOne(
      { ...quizFilter(quiz), assignmentRequestedAt: free },
      { $set: { assignmentRequestedAt: lockedAt } },
    );
    if (lock.matchedCount === 0) {
      throw new Problem(
        'conflict',
        'The LMS may still be creating this assignment. Look under Assignments, and try again in two minutes if it is not there.',
      );
    }
    const refusal = await createAssignment(client, course, assignment);
    if (refusal !== null) {
      await Quizzes.updateOne(quizFilter(quiz), { $set: { assignmentRequestedAt: null } });
      throw new Problem('upstream', refusal);
    }
  }
  if (!found || !quiz.publishedAt) await notePublished(actor, quiz);
  await noteAssignmentFound(quiz, quiz.id);
  return found ? 'found' : 'created';
}
