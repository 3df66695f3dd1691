// A page seals the address of each image that it shows. The address gives that image for an hour,
// and nothing else: not the session, nor an image of a question that its reader may not see.
import { z } from 'zod';
import { Problem } from '../domain/problem.js';
import { seal, unseal } from '../plumbing/secrets.js';
import { readSession } from './session.js';

const LIFETIME_MS = 3600_000;

const shownSchema = z.object({
  institutionId: z.string(),
  personId: z.string(),
  name: z.string(),
  expiresAt: z.number(),
});

export function imageAddress(base: string, name: string): string {
  const { institutionId, personId } = readSession(base.slice(base.lastIndexOf('/') + 1));
  const expiresAt = Date.now() + LIFETIME_MS;
  return `/images/${seal('image', { institutionId, personId, name, expiresAt })}`;
}

export function readImageAddress(token: string): z.infer<typeof shownSchema> {
  const shown = unseal('image', token, shownSchema);
  if (shown !== null && shown.expiresAt > Date.now()) return shown;
  throw new Problem('forbidden', 'An image opens only from a page that shows it.');
}
