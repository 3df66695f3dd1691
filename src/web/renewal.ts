// A launch by staff renews their expired pages of that course in the same browser, so that a form
// left open overnight can still be sent.
import type { Request, Response } from 'express';
import { z } from 'zod';
import { isStaff } from '../domain/launch.js';
import { derivedId } from '../plumbing/ids.js';
import { seal, unseal } from '../plumbing/secrets.js';
import { cookieName, cookiesOf, FRAMED } from './browser-proof.js';
import { isSecure } from './policy.js';
import type { Session } from './session.js';

type Renewed = Omit<Session, 'openedAt' | 'expiresAt'>;

/** Equal only for the same person and browser with the same rights. */
const grantOf = ({ browser, personId, courseId, role, isAdmin, masquerading }: Renewed): string =>
  derivedId(JSON.stringify([browser.secret, personId, courseId, role, isAdmin, masquerading]));

const nameOf = (session: Renewed): string => cookieName(`renewal-${grantOf(session).slice(0, 8)}`);

export const isRenewable = ({ role, browser }: Renewed): boolean =>
  isStaff(role) && browser.storage === null;

export function renew(response: Response, session: Renewed, maxAge: number): void {
  if (!isRenewable(session)) return;
  const value = seal(`renewal ${grantOf(session)}`, Date.now() + maxAge);
  if (!isSecure()) response.cookie(nameOf(session), value, { httpOnly: true, maxAge });
  response.cookie(nameOf(session), value, { ...FRAMED, maxAge });
}

/** 0 if it was not renewed. */
export const renewedUntil = (request: Request, session: Renewed): number =>
  unseal(`renewal ${grantOf(session)}`, cookiesOf(request)[nameOf(session)] ?? '', z.number()) ?? 0;
