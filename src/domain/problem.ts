export type ProblemKind =
  | 'invalid' // the input is wrong
  | 'expired' // the person must launch again
  | 'forbidden'
  | 'not-found'
  | 'conflict' // right input at the wrong moment
  | 'too-large'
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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
