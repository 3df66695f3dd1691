import { settings } from '../plumbing/settings.js';
import { canvasRedirectUri } from './content/requirements.js';
import { ALL_PARAMETERS } from './profiles/parameters.js';
import { SCOPES } from './scopes.js';

export const PATHS = {
  login: '/lti/login',
  launch: '/lti/launch',
  keys: '/lti/keys',
  register: '/lti/register',
} as const;

export interface ToolConfiguration {
  loginUrl: string;
  launchUrl: string;
  jwksUrl: string;
  redirectUris: string[];
  oauthRedirectUri: string;
  customParameters: Record<string, string>;
  scopes: string[];
}

export const publicUrl = (path: string): string => settings().PUBLIC_URL + path;

/**
 * What an LMS must know of Itemwise. A login address that names the institution tells apart two
 * self-hosted Canvas sites that present the same issuer and client id.
 */
export function toolConfiguration(institutionId?: string): ToolConfiguration {
  return {
    loginUrl: publicUrl(institutionId ? `${PATHS.login}/${institutionId}` : PATHS.login),
    launchUrl: publicUrl(PATHS.launch),
    jwksUrl: publicUrl(PATHS.keys),
    redirectUris: [publicUrl(PATHS.launch)],
    oauthRedirectUri: canvasRedirectUri(),
    customParameters: ALL_PARAMETERS,
    scopes: Object.values(SCOPES),
  };
}

/** The address of an assignment that opens a quiz. */
export function quizUrl(quizId: string): string {
  return `${publicUrl(PATHS.launch)}?quiz_id=${encodeURIComponent(quizId)}`;
}

/** The address at which Canvas's grader view opens one student's work. */
export function reviewUrl(quizId: string, lmsUserId: string): string {
  return `${quizUrl(quizId)}&review_of=${encodeURIComponent(lmsUserId)}`;
}
