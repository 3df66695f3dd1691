import type { z } from 'zod';
import type { HttpReply } from '../plumbing/http.js';

/** A reply's JSON body if it has the given shape. An LMS may send an HTML page in its place. */
export function jsonIn<T>(reply: HttpReply, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(reply.body.toString()));
  } catch {
    return undefined;
  }
}
