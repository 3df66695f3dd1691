import type { Response } from 'express';
import type { Session } from './session.js';

/** The session behind a response, once its token has been read. */
export interface Visit {
  session: Session;
  base: string;
}

const visits = new WeakMap<Response, Visit>();

export function noteVisit(response: Response, visit: Visit): void {
  visits.set(response, visit);
}

/** Undefined for a page that needs no session. */
export const visitIfAny = (response: Response): Visit | undefined => visits.get(response);

export function visitOf(response: Response): Visit {
  const visit = visits.get(response);
  if (visit === undefined) throw new Error('A route was reached without a session.');
  return visit;
}
