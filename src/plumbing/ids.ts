import { hash, randomBytes } from 'node:crypto';

const ID_BYTES = 12;

export function newId(): string {
  return randomBytes(ID_BYTES).toString('hex');
}

/** The same id for the same parts, so that two processes racing to create a record make one. */
export function derivedId(...parts: (string | number)[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 2 * ID_BYTES);
}
