import { Problem } from '../../domain/problem.js';
import { newId } from '../../plumbing/ids.js';
import { log } from '../../plumbing/log.js';
import { settings } from '../../plumbing/settings.js';
import { gradeKey, Grades, type Grade } from '../../store/grades.js';
import { ACROSS_INSTITUTIONS } from '../../store/model.js';
import { advance } from './advance.js';
import { tryAgain, type Step } from './step.js';

/** For each institution. */
const AT_ONCE = 8;
/** Moodle keeps score times in whole seconds, and refuses two in the same one. */
const SPACING_MS = 1100;

const dueBy = (now: Date): object => ({ dueAt: { $gte: new Date(0), $lte: now } });

/** Takes the next due grade for long enough to get tokens, read the gradebook and post a score. */
function lease(institutionId: string): Promise<Grade | null> {
  const now = new Date();
  const leasedUntil = new Date(now.getTime() + (6 * settings().LMS_TIMEOUT_SECONDS + 2) * 1000);
  return Grades.findOneAndUpdate(
    { institutionId, ...dueBy(now), leasedUntil: { $lte: now } },
    { $set: { leaseId: newId(), leasedUntil } },
    { sort: { dueAt: 1 }, returnDocument: 'after' },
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

/** An institution's own share of this worker, so that its LMS can hold up nobody else's grades. */
interface Lane {
  underWay: Set<Promise<void>>;
  /** Set while it is taking up due grades. */
  filling: Promise<void> | null;
}

const lanes = new Map<string, Lane>();

async function fill({ underWay }: Lane, institutionId: string, signal: AbortSignal): Promise<void> {
  for (;;) {
    if (underWay.size >= AT_ONCE) await Promise.race(underWay);
    const grade = signal.aborted ? null : await lease(institutionId);
    if (grade === null) return;
    const delivery = deliver(grade)
      .catch((err: unknown) => log.error({ err }, 'A delivery could not be recorded'))
      .finally(() => underWay.delete(delivery));
    underWay.add(delivery);
  }
}

/** Sets every institution with due grades to work on them. Any number of workers may. */
export async function deliverDueGrades(signal: AbortSignal): Promise<void> {
  const owing = await Grades.distinct('institutionId', dueBy(new Date()), ACROSS_INSTITUTIONS);
  for (const institutionId of owing) {
    const lane = lanes.get(institutionId) ?? { underWay: new Set(), filling: null };
    lanes.set(institutionId, lane);
    lane.filling ??= fill(lane, institutionId, signal)
      .catch((err: unknown) => log.error({ err }, 'Due grades could not be taken up'))
      .finally(() => (lane.filling = null));
  }
}

export async function deliveriesEnded(): Promise<void> {
  for (const lane of lanes.values()) {
    await lane.filling;
    await Promise.all(lane.underWay);
  }
}
