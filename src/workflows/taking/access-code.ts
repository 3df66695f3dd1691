// The code that an invigilator gives out. Only the server ever compares it.
import { hash } from 'node:crypto';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { refundCodeTry, spendCodeTry } from '../../store/access-code-tries.js';
import type { Actor } from '../../store/audit.js';

const TRIES = 5;
const WINDOW_MS = 5 * 60_000;

/** A code is read off a board and typed on a phone, so case and spaces do not count. */
export const bareCode = (code: string): string =>
  code.normalize('NFKC').replace(/\s/g, '').toLowerCase();

const digestOf = (code: string): string => hash('sha256', bareCode(code));

/** A try is spent before the comparison, so that guesses sent at once gain nothing. */
export async function checkAccessCode(
  student: Actor,
  code: string | null,
  typed: string,
): Promise<void> {
  if (code === null) return;
  if (bareCode(typed) === '')
    throw new Problem('invalid', 'This quiz needs an access code. Your instructor gives it out.');
  const freeAt = await spendCodeTry(student, TRIES, WINDOW_MS);
  if (freeAt !== null) {
    const minutes = Math.max(1, Math.ceil((freeAt.getTime() - Date.now()) / 60_000));
    throw new Problem(
      'conflict',
      `You have tried ${TRIES} wrong access codes, so this one was not checked. Try again in ${counted(minutes, 'minute')}.`,
    );
  }
  if (digestOf(typed) !== digestOf(code))
    throw new Problem(
      'invalid',
      `That is not the access code. You get ${TRIES} tries in ${WINDOW_MS / 60_000} minutes.`,
    );
  await refundCodeTry(student);
}
