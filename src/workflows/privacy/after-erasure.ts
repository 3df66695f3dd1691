// What sessions, launches and grades may do after an erasure.
import { setTimeout as sleep } from 'node:timers/promises';
import { isStaff, type Launch } from '../../domain/launch.js';
import { PRACTICE } from '../../domain/practice/practice.js';
import { Problem } from '../../domain/problem.js';
import { loadCourse } from '../../store/courses.js';
import { erasureOf, Erasures, recentErasureOf, type Erasable } from '../../store/erasures.js';
import type { Grade } from '../../store/grades.js';
import { Institutions } from '../../store/institutions.js';
import { Members } from '../../store/members.js';
import type { InCourse, Owned } from '../../store/model.js';
import { loadQuiz } from '../../store/quizzes.js';

interface Visitor extends Owned {
  courseId: string | null;
  personId: string;
}

const erasablesOf = ({ institutionId, courseId, personId }: Visitor): Erasable[] => [
  { kind: 'institution', id: institutionId },
  ...(courseId === null ? [] : [{ kind: 'course', id: courseId } as const]),
  { kind: 'person', id: personId },
];

/** Ends a session whose person, course or institution was erased after it was opened. */
export async function refuseErased(visitor: Visitor, openedAt: number): Promise<void> {
  for (const erasable of erasablesOf(visitor)) {
    const erasure = await recentErasureOf(erasable);
    if (erasure && (erasure.subject !== null || openedAt < erasure.erasedAt.getTime())) {
      throw new Problem(
        'expired',
        'The data behind this page has been erased. Opening Itemwise from your course starts afresh.',
      );
    }
  }
}

const erasedCourse = (): Problem =>
  new Problem(
    'forbidden',
    "This course's quizzes and answers have been erased from Itemwise. Your grades are still in the gradebook.",
  );

/** For a course of which nothing is stored: if it was erased, only its staff may start it again. */
export async function refuseErasedCourse({ courseId }: InCourse): Promise<void> {
  if (await erasureOf({ kind: 'course', id: courseId })) throw erasedCourse();
}

async function refuseActingAsErased({ institutionId, courseId, personId }: Visitor): Promise<void> {
  if (!(await erasureOf({ kind: 'person', id: personId }))) return;
  if (courseId !== null && (await Members.exists({ institutionId, courseId, personId }))) return;
  throw new Problem(
    'forbidden',
    "This person's data has been erased from Itemwise, so only they can open it as themselves.",
  );
}

/** Waits a little for a pass that is under way, since most take a moment. */
async function endPasses(hash: string): Promise<void> {
  for (const pauseMs of [100, 200, 400, 800, 1600, 0]) {
    const { matchedCount } = await Erasures.updateOne(
      { hash, deleting: false },
      { subject: null, nextPassAt: null },
    );
    if (matchedCount === 1) return;
    await sleep(pauseMs);
  }
  throw new Problem('conflict', 'Your data here is being erased. Try again in a few minutes.');
}

/** A launch starts afresh, so the passes that follow an erasure must not delete what it stores. */
export async function admitAfterErasure(
  launch: Visitor & Pick<Launch, 'role' | 'masquerading'>,
): Promise<void> {
  if (launch.masquerading) await refuseActingAsErased(launch);
  for (const { kind, id } of erasablesOf(launch)) {
    const erasure = await recentErasureOf({ kind, id });
    if (!erasure?.subject) continue;
    if (kind === 'course' && !isStaff(launch.role)) throw erasedCourse();
    // Registrations are remembered for some seconds after they are deleted.
    if (kind === 'institution' && !(await Institutions.exists({ id }))) {
      throw new Problem('forbidden', "This institution's data has been erased from Itemwise.");
    }
    await endPasses(erasure.hash);
  }
}

export const MAY_REPLACE_ERASED =
  "Some of this student's attempts may have been erased or lost in a restore, and Itemwise cannot read the gradebook. Sending this grade replaces any that is there.";

/** Whether some of a student's work since a quiz or practice was made may have been erased or lost. */
export async function mayHaveLostWork(
  grade: Grade,
  { createdAt, isCopy }: { createdAt: Date; isCopy: boolean },
): Promise<boolean> {
  const [{ studentsRemovedAt, restoredAt }, ofPerson, ofCourse] = await Promise.all([
    loadCourse(grade),
    erasureOf({ kind: 'person', id: grade.personId }),
    erasureOf({ kind: 'course', id: grade.courseId }),
  ]);
  // A copy that was lost is made again, for the same assignment, at its next launch.
  if (isCopy && (restoredAt ?? ofCourse)) return true;
  return [studentsRemovedAt, restoredAt, ofPerson?.erasedAt].some(
    (when) => when && when > createdAt,
  );
}

/** For a gradebook that cannot be read: whether it may hold a grade from attempts that are gone. */
export async function mayReplaceErasedGrade(grade: Grade, quizId: string): Promise<boolean> {
  // Credit for practice then waits until it is full, and so can replace nothing higher.
  if (grade.requested || quizId === PRACTICE) return false;
  const { createdAt, copiedFrom } = await loadQuiz(grade, quizId);
  return mayHaveLostWork(grade, { createdAt, isCopy: copiedFrom !== null });
}
