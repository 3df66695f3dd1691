// Counted in the database, so that the limit holds across processes, sessions and restarts.
import type { Actor } from './audit.js';
import { loadMember, Members } from './members.js';
import { inCourse } from './model.js';

const memberOf = (actor: Actor): Actor => ({ ...inCourse(actor), personId: actor.personId });

/** Counts a try and gives null or, if `most` were made within `windowMs`, when the next is free. */
export async function spendCodeTry(
  student: Actor,
  most: number,
  windowMs: number,
): Promise<Date | null> {
  const now = new Date();
  const { matchedCount } = await Members.collection.updateOne(
    {
      ...memberOf(student),
      $or: [
        { [`accessCodeTries.${most - 1}`]: { $exists: false } },
        { 'accessCodeTries.0': { $lte: new Date(now.getTime() - windowMs) } },
      ],
    },
    { $push: { accessCodeTries: { $each: [now], $slice: -most } } as object },
  );
  if (matchedCount === 1) return null;
  const [oldest = now] = (await loadMember(student, student.personId)).accessCodeTries;
  return new Date(oldest.getTime() + windowMs);
}

/** Gives back one try only: a code that is known must not wipe out the guesses at another. */
export async function refundCodeTry(student: Actor): Promise<void> {
  await Members.updateOne(memberOf(student), { $pop: { accessCodeTries: 1 } });
}
