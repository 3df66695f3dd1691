import { z } from 'zod';
import { LMS_KINDS, SITE_KINDS, type LmsKind, type SiteKind } from '../../domain/launch.js';
import type { Platform } from '../../domain/platform.js';
import { profileOf } from '../profiles/index.js';

/** Told by the path, because a rebranded Moodle reports another product name. */
export function lmsWithAuthUrl(authUrl: string): LmsKind | undefined {
  const { pathname } = new URL(authUrl);
  return LMS_KINDS.find((lms) => pathname.endsWith(profileOf(lms).site.paths.auth));
}

/** An address as people paste it: perhaps with no scheme, or from some page inside the site. */
export const siteAddress = z
  .string()
  .trim()
  .transform((text) => (text.includes('://') ? text : `https://${text}`))
  .pipe(z.url({ protocol: /^https?$/, error: 'Give an address such as https://lms.example.edu.' }));

/** The standard endpoints of a site. */
export function platformAt(kind: SiteKind, address: string, clientId: string): Platform {
  const { lms, hosted } = SITE_KINDS[kind];
  const { paths, locate } = profileOf(lms).site;
  const { apiBaseUrl, issuer, host } = locate(new URL(address), hosted);
  return {
    ...{ lms, clientId, apiBaseUrl, issuer },
    authUrl: host + paths.auth,
    tokenUrl: host + paths.token,
    jwksUrl: host + paths.jwks,
  };
}
