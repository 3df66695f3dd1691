import type { Platform } from '../../domain/platform.js';
import type { Claims } from './claims.js';

type Address = string | null | undefined;

const POLICY_SOURCE = /^https?:\/\/(\*\.[a-z\d-]+\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d+)?$/;

/**
 * The addresses' origins as a content security policy spells them. It has no spelling for an
 * underscore, so such a host stands as a wildcard in its own domain, and none for IPv6 addresses.
 */
export function frameSources(addresses: Address[]): string[] {
  const origins = addresses.flatMap((address) => URL.parse(address ?? '')?.origin ?? []);
  const sources = origins
    .filter((origin) => !origin.includes('*'))
    .map((origin) => origin.replace(/\/\/.*_[^.]*\./, '//*.'));
  return [...new Set(sources)].filter((source) => POLICY_SOURCE.test(source));
}

export const registeredOrigins = ({ apiBaseUrl, authUrl, issuer }: Platform): string[] =>
  frameSources([apiBaseUrl, authUrl, issuer]);

/** A school can have several hosts, and only a return address shows which one the person is on. */
export const signedOrigins = ({ returnUrl, picker, grades, rosterUrl }: Claims): string[] =>
  frameSources([
    ...[returnUrl, picker?.deep_link_return_url],
    ...[grades?.lineitems, grades?.lineitem, rosterUrl],
  ]);
