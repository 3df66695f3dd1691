import type { Platform } from '../../domain/platform.js';
import type { Claims } from './claims.js';

/** A policy has no spelling for an IPv6 address or a host with an underscore. */
const POLICY_SOURCE = /^https?:\/\/[a-z\d-]+(\.[a-z\d-]+)*(:\d+)?$/;

/**
 * Every origin that the LMS is known by. A browser tests each frame above ours, and only a return
 * address shows which of a school's hosts it is on. One left out would mean a blank frame, so
 * there is no list at all if one cannot be written.
 */
export function frameOriginsOf(platform: Platform, claims: Claims): string[] {
  const urls = [
    ...[platform.apiBaseUrl, platform.authUrl, platform.issuer],
    ...[claims.returnUrl, claims.picker?.deep_link_return_url],
    ...[claims.grades?.lineitems, claims.grades?.lineitem, claims.rosterUrl],
  ];
  const origins = [...new Set(urls.flatMap((url) => URL.parse(url ?? '')?.origin ?? []))];
  return origins.every((origin) => POLICY_SOURCE.test(origin)) ? origins : [];
}
