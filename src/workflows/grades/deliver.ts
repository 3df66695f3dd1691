import { Problem } from '../../domain/problem.js';
import { newId } from '../../plumbing/ids.js';
import { log } from '../../plumbing/log.js';
import { settings } from '../../plumbing/settings.js';
import { gradeKey, Grades, type Grade } from '../../store/grades.js';
import { ACROSS_INSTITUTIONS } from '../../store/model.js';
import { advance, tryAgain, type Step } from './advance.js';

const AT_ONCE = 8;
/** Moodle keeps score times in whole seconds, and refuses two in the same one. */
const SPACING_MS = 1100;

/** Takes the next due grade for long enough to get a token, read the result and post a score. */
function lease(): Promise<Grade | null> {
  const now = new Date();
  const leasedUntil = new Date(now.getTime() + (4 * settings().LMS_TIMEOUT_SECONDS + 2) * 1000);
  return Grades.findOneAndUpdate(
    { dueAt: { $gte: new Date(0), $lte: now }, leasedUntil: { $lte: now } },
    { $set: { leaseId: newId(), leasedUntil } },
    { ...ACROSS_INSTITUTIONS, sort: { dueAt: 1 }, returnDocument: 'after' },
  ).lean();
}

async function stepOf(grade: Grade): Promise<Step> {
  try {
    return await advance(grade);
  } catch (error) {
    if (error instanceof Problem) return tryAgain(grade, error.message);
    log.error({ err: error, linkId: grade.linkId }, 'A grade could not be sent');
    return tryAgain(grade, 'Itemwise met a fault of its own, which has been logged.');
  }
}

async function deliver(grade: Grade): Promise<void> {
  const { outcome, learnt } = await stepOf(grade);
  const held = { ...gradeKey(grade), leaseId: grade.leaseId };
  const release = { ...learnt, leaseId: null, leasedUntil: new Date(Date.now() + SPACING_MS) };
  const { matchedCount } = await Grades.updateOne(
    { ...held, revision: grade.revision },
    { $set: { ...release, ...outcome } },
  );
  // What is owed changed during the try, so the grade stays due.
  if (matchedCount === 0) await Grades.updateOne(held, { $set: release });
}

const underWay = new Set<Promise<void>>();

/** Works through the grades that are due, several at a time. Any number of workers may. */
export async function deliverDueGrades(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const grade = await lease();
    if (grade === null) return;
    // Not awaited: one slow LMS must not hold up the grades behind it.
    const delivery = deliver(grade)
      .catch((err: unknown) => log.error({ err }, 'A delivery could not be recorded'))
      .finally(() => underWay.delete(delivery));
    underWay.add(delivery);
    if (underWay.size >= AT_ONCE) await Promise.race(underWay);
  }
}

export async function deliveriesEnded(): Promise<void> {
  await Promise.all(underWay);
}
