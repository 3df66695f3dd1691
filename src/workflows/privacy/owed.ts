import { Grades } from '../../store/grades.js';
import { AWAITS_RESCORE } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';
import { countUnqueued } from '../../store/unqueued-attempts.js';
import type { Scope } from './selections.js';

/**
 * How many grades have yet to reach the gradebook, counting attempts that a deadline will submit.
 * It looks at each stage in the order that a grade passes them, so none slips between two looks.
 */
export async function gradesOwed(scope: Scope, personId?: string): Promise<number> {
  const theirs = { ...scope, ...(personId && { personId }) };
  const regraded = await Quizzes.distinct('id', { ...scope, ...AWAITS_RESCORE });
  const unqueued = await countUnqueued(theirs, regraded);
  const queued = await Grades.countDocuments({
    ...theirs,
    $or: [{ state: { $in: ['sending', 'refused'] } }, { state: 'held', reason: { $ne: null } }],
  });
  return unqueued + queued;
}
