// Canvas's approval page cannot be framed, so these pages run in a window of their own. They need no
// cookie: an approval is kept only if Canvas says that it came from the person named in `state`.
import { Router } from 'express';
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { CONSENT_RETURN_PATH } from '../../lms/content/requirements.js';
import { seal, unseal } from '../../plumbing/secrets.js';
import type { Actor } from '../../store/audit.js';
import { beginConsent, finishConsent } from '../../workflows/materials/consent.js';
import { refuseErased } from '../../workflows/privacy/after-erasure.js';
import { personRequests } from '../limits.js';
import { sendPage } from '../respond.js';
import { parseForm } from '../route.js';

const START_PATH = '/canvas/consent';
const PURPOSE = 'canvas consent';
const LIFETIME_MS = 8 * 3600_000;

const stateSchema = z.object({
  institutionId: z.string(),
  courseId: z.string(),
  personId: z.string(),
  expiresAt: z.number(),
});

const querySchema = z.object({
  state: z.string().default(''),
  code: z.string().optional(),
  error: z.string().optional(),
});

/** Canvas sees this state, so it must not be the session's own token. */
export function consentLink({ institutionId, courseId, personId }: Actor): string {
  const state = { institutionId, courseId, personId, expiresAt: Date.now() + LIFETIME_MS };
  return `${START_PATH}?state=${seal(PURPOSE, state)}`;
}

async function actorOf(state: string): Promise<Actor> {
  const actor = unseal(PURPOSE, state, stateSchema);
  if (actor === null || actor.expiresAt < Date.now()) {
    throw new Problem(
      'expired',
      'This link has expired. Open Itemwise from your course and choose Connect again.',
    );
  }
  personRequests.spend(actor.personId);
  await refuseErased(actor, actor.expiresAt - LIFETIME_MS);
  return actor;
}

export const consentRouter = Router()
  .get(START_PATH, async (request, response) => {
    const { state } = parseForm(querySchema, request.query);
    response.redirect(await beginConsent(await actorOf(state), state));
  })
  .get(CONSENT_RETURN_PATH, async (request, response) => {
    const { state, code, error } = parseForm(querySchema, request.query);
    const actor = await actorOf(state);
    if (code !== undefined) await finishConsent(actor, code);
    const connected = code !== undefined;
    sendPage(response, 'materials/consent', {
      title: connected ? 'Canvas is connected' : 'Canvas is not connected',
      scripts: connected ? ['close-window'] : [],
      connected,
      declined: error === 'access_denied',
      connectUrl: consentLink(actor),
    });
  });
