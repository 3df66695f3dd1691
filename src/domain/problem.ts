import { counted } from './wording.js';

export type ProblemKind =
  | 'invalid' // the input is wrong
  | 'expired' // the person must launch again
  | 'forbidden'
  | 'not-found'
  | 'conflict' // right input at the wrong moment
  | 'too-large'
  | 'too-soon'
  | 'upstream'; // the LMS or the model failed

/** A failure whose message is written for the person who met it: the cause, then the fix. */
export class Problem extends Error {
  constructor(
    readonly kind: ProblemKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'Problem';
  }
}

/** A limit on rate was reached. The same request will be taken after `seconds`. */
export class TooSoon extends Problem {
  constructor(
    cause: string,
    readonly seconds: number,
  ) {
    super('too-soon', `${cause} Try again in ${counted(seconds, 'second')}.`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
