// The same form with the same contents acts once, and every send gets the first one's reply.
import type { Request } from 'express';
import mongoose from 'mongoose';
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { seal, unseal } from '../../plumbing/secrets.js';
import { takeLease, type HeldLease } from '../../store/leases.js';
import type { Reply } from '../route.js';
import { stampIn } from './stamp.js';

const { EJSON } = mongoose.mongo.BSON;

const INTERRUPTED =
  'Itemwise was interrupted when this was first sent. See whether it was done before you send it again.';

class SentBefore extends Error {
  constructor(readonly reply: Reply) {
    super('This form was sent before.');
  }
}

const unread = new WeakMap<Request, () => Promise<void>>();

/** An upload's fields are known only once it is read. Throws, for `once` to catch, at a repeat. */
export const uploadWasRead = async (request: Request): Promise<void> => unread.get(request)?.();

/** The secret that only this send's form can give, or null if no page of ours made it. */
function keyOf(request: Request, sender: string): string | null {
  if (stampIn(request.body) === null) return null;
  const files = Array.isArray(request.files) ? request.files : [];
  const named = files.map(({ originalname, buffer }) => [originalname, buffer.length]);
  return derivedId(sender, request.originalUrl, JSON.stringify([request.body, named]));
}

export async function once(
  request: Request,
  sender: string,
  act: () => Promise<Reply>,
): Promise<Reply> {
  let first: { key: string; lease: HeldLease } | undefined;
  async function begin(): Promise<void> {
    const key = keyOf(request, sender);
    if (key === null) return;
    const lease = await takeLease(derivedId(key));
    if ('release' in lease) return void (first = { key, lease });
    const reply = lease.outcome && unseal(`reply ${key}`, lease.outcome, z.string());
    if (!reply) throw new Problem('conflict', INTERRUPTED);
    throw new SentBefore(EJSON.parse(reply) as Reply);
  }

  try {
    if (request.is('multipart')) unread.set(request, begin);
    else await begin();
    const reply = await act();
    // A refused form can be tried again, and a download made again.
    if ('download' in reply || ('view' in reply && (reply.status ?? 200) >= 400))
      await first?.lease.release();
    else await first?.lease.end(seal(`reply ${first.key}`, EJSON.stringify(reply)));
    return reply;
  } catch (error) {
    if (error instanceof SentBefore) return error.reply;
    await (error instanceof Problem ? first?.lease.release() : first?.lease.end(null));
    throw error;
  }
}
