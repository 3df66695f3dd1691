// Rates are counted by person wherever there is one, since a lecture hall shares an address.
import type { Request } from 'express';
import ipaddr from 'ipaddr.js';
import { rateLimit } from '../plumbing/rate-limit.js';
import type { Access } from './access.js';

export const personRequests = rateLimit(1200, 'requests from one person');
/** Apart, so that reloading a quiz full of pictures cannot hold up its answers. */
export const imageRequests = rateLimit(6000, 'requests for images from one person');
/** A launch takes at most four, so a hall of 1,000 can all launch seven times in one minute. */
export const addressRequests = rateLimit(30_000, 'requests from one address');
export const wrongInvitations = rateLimit(20, 'wrong invitations from one address');
/** Each can call the LMS and the model. */
export const setupRequests = rateLimit(60, 'requests on one invitation');

const costlyActions = rateLimit(60, 'uploads, exports and long jobs from one person');

/** The access rule of a route that takes an upload, makes a download or queues long work. */
export function costly<Allowed>(access: Access<Allowed>): Access<Allowed> {
  return async (session) => {
    const allowed = await access(session);
    costlyActions.spend(session.personId);
    return allowed;
  };
}

/** One IPv6 subscriber has a whole /64 to choose from. */
export function addressOf({ ip = '' }: Pick<Request, 'ip'>): string {
  if (!ipaddr.isValid(ip)) return 'unknown';
  const bytes = ipaddr.process(ip).toByteArray();
  return bytes.slice(0, 8).join('.');
}
