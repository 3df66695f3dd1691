import { z } from 'zod';
import type { LmsKind } from '../../domain/launch.js';
import type { Platform } from '../../domain/platform.js';

/** The kinds of site that an administrator can register by hand. */
export const SITE_KINDS = {
  canvas: 'Canvas, hosted by Instructure',
  'canvas-self-hosted': 'Canvas, self-hosted',
  moodle: 'Moodle',
} as const;
export type SiteKind = keyof typeof SITE_KINDS;

const PATHS = {
  canvas: {
    auth: '/api/lti/authorize_redirect',
    token: '/login/oauth2/token',
    jwks: '/api/lti/security/jwks',
  },
  moodle: { auth: '/mod/lti/auth.php', token: '/mod/lti/token.php', jwks: '/mod/lti/certs.php' },
};

/** Told by the path, because a rebranded Moodle reports another product name. */
export function lmsWithAuthUrl(authUrl: string): LmsKind | undefined {
  const { pathname } = new URL(authUrl);
  return (['canvas', 'moodle'] as const).find((lms) => pathname.endsWith(PATHS[lms].auth));
}

/** All of Instructure's customers share these, and a self-hosted Canvas starts with the first. */
export const isSharedCanvasIssuer = (issuer: string): boolean =>
  /^https:\/\/canvas\.((beta|test)\.)?instructure\.com$/.test(issuer);

/** Hosts that serve logins and keys for all of Instructure's customers, and no school's courses. */
export const isSharedCanvasHost = (origin: string): boolean =>
  isSharedCanvasIssuer(origin) || /^https:\/\/sso\.((beta|test)\.)?canvaslms\.com$/.test(origin);

/** An address as people paste it: perhaps with no scheme, or from some page inside the site. */
export const siteAddress = z
  .string()
  .trim()
  .transform((text) => (text.includes('://') ? text : `https://${text}`))
  .pipe(z.url({ protocol: /^https?$/, error: 'Give an address such as https://lms.example.edu.' }));

const MOODLE_PAGE = /\/((my|admin|course|mod|login|user)(\/.*)?|index\.php)?$/;

/** The standard endpoints of a site. */
export function platformAt(kind: SiteKind, address: string, clientId: string): Platform {
  const { origin, pathname, hostname } = new URL(address);
  const lms = kind === 'moodle' ? 'moodle' : 'canvas';
  // Moodle may live in a folder, which is then part of its issuer.
  const apiBaseUrl = lms === 'moodle' ? origin + pathname.replace(MOODLE_PAGE, '') : origin;
  const stage = /\.((?:beta|test)\.)instructure\.com$/.exec(hostname)?.[1] ?? '';
  const host = kind === 'canvas' ? `https://sso.${stage}canvaslms.com` : apiBaseUrl;
  return {
    lms,
    clientId,
    apiBaseUrl,
    issuer: lms === 'moodle' ? apiBaseUrl : `https://canvas.${stage}instructure.com`,
    authUrl: host + PATHS[lms].auth,
    tokenUrl: host + PATHS[lms].token,
    jwksUrl: host + PATHS[lms].jwks,
  };
}
