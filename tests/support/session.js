import assert from 'node:assert/strict';
import { readSession } from '#itemwise/web/session';

/** The session that a launch ended in. */
export function sessionOf({ url, text }) {
  const token = /^\/s\/([^/]+)/.exec(new URL(url).pathname)?.[1];
  assert.ok(token, `The launch was refused: ${text}`);
  return readSession(token);
}
