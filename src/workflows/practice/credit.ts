// Credit for taking part goes to the gradebook as any grade does, and is derived from the steps.
import { PRACTICE, shareEarned } from '../../domain/practice/practice.js';
import { canReadResults } from '../../lms/gradebook/results.js';
import type { Actor } from '../../store/audit.js';
import { findPractice } from '../../store/course-practice.js';
import { loadCourse } from '../../store/courses.js';
import type { Grade } from '../../store/grades.js';
import { Links, type Link } from '../../store/links.js';
import { loadMember } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { answerTimes, studentsPractising } from '../../store/practice-steps.js';
import { queueGrades } from '../grades/owe.js';
import type { Owed } from '../grades/owed-score.js';
import { rest, type Step } from '../grades/step.js';
import { mayHaveLostWork } from '../privacy/after-erasure.js';
import type { PracticeSitting } from './sitting.js';

/** Part credit is sent once they have paused this long, so a run of answers makes one post. */
const GATHER_MS = 60_000;
/** Far longer than storing a step takes. */
const MARGIN_MS = 20_000;

export const practiceLinks = (scope: InCourse): Promise<Link[]> =>
  Links.find({ ...inCourse(scope), namedQuizId: PRACTICE }).lean();

async function queueCredit(scope: InCourse, personIds: string[], dueAt?: Date): Promise<void> {
  const graded = (await practiceLinks(scope)).filter(({ lineItemUrl }) => lineItemUrl !== null);
  await queueGrades(
    graded.flatMap(({ id }) =>
      personIds.map((personId) => ({ ...inCourse(scope), linkId: id, personId })),
    ),
    dueAt,
  );
}

/** Queues the credit before an answer is stored, so that no crash can leave one without the other. */
export async function withCredit(
  student: Actor,
  sitting: PracticeSitting,
  store: () => Promise<void>,
): Promise<void> {
  const questions = sitting.pool.practice?.credit?.questions ?? 0;
  if (sitting.attempted >= questions) return store();
  const now = Date.now();
  if (sitting.creditDueAt < now + MARGIN_MS) {
    await queueCredit(student, [student.personId], new Date(now + GATHER_MS));
    sitting.creditDueAt = now + GATHER_MS;
  }
  await store();
  if (sitting.attempted >= questions) await queueCredit(student, [student.personId]);
}

/** For when the terms have changed, or a new column has appeared. */
export const oweCreditToAll = async (scope: InCourse): Promise<void> =>
  queueCredit(scope, await studentsPractising(scope));

/** The credit that the steps give now, or the reason that none is to be sent. */
export async function creditOwed(grade: Grade, { lineItemUrl }: Link): Promise<Step | Owed> {
  const stampedAt = new Date();
  const practice = await findPractice(grade);
  if (!practice?.credit || lineItemUrl === null) return rest('held');
  const [course, member, times] = await Promise.all([
    loadCourse(grade),
    loadMember(grade, grade.personId),
    answerTimes(grade, practice.credit.questions),
  ]);
  const share = shareEarned(practice.credit, times.length);
  const last = times.at(-1);
  if (last === undefined) return rest('held');
  const pausedAt = new Date(last.getTime() + GATHER_MS);
  if (share < 1 && pausedAt > stampedAt) return rest('held', null, pausedAt);
  // A gradebook that cannot be read may hold more, for steps that are gone.
  if (share < 1 && !canReadResults(course) && (await mayHaveLostWork(grade, practice)))
    return rest('held');
  return {
    ...{ lineItemUrl, share, stampedAt, quizId: PRACTICE, attemptId: PRACTICE },
    lmsUserId: member.lmsId,
    isPending: false,
    points: practice.credit.points,
    isTestStudent: member.role === 'test-student',
    submittedAt: last,
  };
}
