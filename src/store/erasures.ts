import { createHmac } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { mapInTurns } from '../domain/turns.js';
import { keyFor } from '../plumbing/secrets.js';
import { defineModel, optionalDate, optionalText, text } from './model.js';

export interface Erasable {
  kind: 'person' | 'course' | 'institution';
  id: string;
}

/** Access that an operator can take away, and that a restore would give back. */
export interface Revocable {
  kind: 'grant' | 'registration' | 'signing keys';
  id: string;
}

/** All that stays of an erased person, course or institution, or of revoked access. */
export interface Erasure {
  hash: string;
  erasedAt: Date;
  /** Sealed, and kept only while work that was under way could still write about it. */
  subject: string | null;
  nextPassAt: Date | null;
  /** A pass has begun and not ended. */
  deleting: boolean;
}

export const Erasures = defineModel<Erasure>(
  'erasures',
  {
    hash: text,
    erasedAt: Date,
    subject: optionalText,
    nextPassAt: optionalDate,
    deleting: Boolean,
  },
  [[{ hash: 1 }, { unique: true }], [{ erasedAt: 1 }], [{ nextPassAt: 1 }]],
);

/** Longer than any session or job. */
export const WATCH_MS = 24 * 3600_000;
/** Every process knows of an erasure within this time. */
export const NOTICE_MS = 1000;

/** Our ids can be worked out from an LMS's. This cannot, without ITEMWISE_SECRET. */
export function hashOf({ kind, id }: Erasable | Revocable): string {
  return createHmac('sha256', keyFor('erasure')).update(`${kind} ${id}`).digest('hex');
}

export function erasureOf(erasable: Erasable): Promise<Erasure | null> {
  return Erasures.findOne({ hash: hashOf(erasable) }).lean();
}

export async function erasedAmong(kind: Erasable['kind'], ids: string[]): Promise<Set<string>> {
  const hashes = await mapInTurns(ids, (id) => hashOf({ kind, id }));
  const found = new Set(await Erasures.distinct('hash', { hash: { $in: hashes } }));
  return new Set(ids.filter((_, at) => found.has(hashes[at]!)));
}

const lately = new LRUCache<'hashes', Set<string>>({
  max: 1,
  ttl: NOTICE_MS / 2,
  ignoreFetchAbort: true,
  fetchMethod: async () => {
    const since = new Date(Date.now() - WATCH_MS);
    const watched = [{ erasedAt: { $gt: since } }, { nextPassAt: { $gt: new Date(0) } }];
    return new Set(await Erasures.distinct('hash', { $or: watched }));
  },
});

/** An erasure of the last day. Every request asks, so "no" is answered from memory. */
export async function recentErasureOf(erasable: Erasable): Promise<Erasure | null> {
  const hashes = await lately.forceFetch('hashes');
  return hashes.size > 0 && hashes.has(hashOf(erasable)) ? erasureOf(erasable) : null;
}
