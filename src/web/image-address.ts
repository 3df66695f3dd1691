// A page signs the address of each image that it shows. A session can therefore fetch just the
// images of what it may read: none of a question not yet dealt, or of an unreleased explanation.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { Problem } from '../domain/problem.js';
import { keyFor } from '../plumbing/secrets.js';

const proofOf = (base: string, name: string): string =>
  createHmac('sha256', keyFor('image')).update(`${base} ${name}`).digest('base64url');

export const imageAddress = (base: string, name: string): string =>
  `${base}/images/${name}?proof=${proofOf(base, name)}`;

export function checkShown(base: string, name: string, proof: string): void {
  const [given, wanted] = [Buffer.from(proof), Buffer.from(proofOf(base, name))];
  if (given.length !== wanted.length || !timingSafeEqual(given, wanted))
    throw new Problem('forbidden', 'An image opens only from a page that shows it.');
}
