import { Router, type Request } from 'express';
import { bearerOf, fieldsOf, onRefusal, unixSeconds, urlOf, withQuery } from '../http.js';
import { authenticateTool, issueServiceToken, oauthError } from '../lti/service-tokens.js';
import { lastStaffId, render, sameOriginOnly } from '../pages/render.js';
import { originOf, randomHex, Refusal, Tickets, type Site } from '../site.js';
import { displayName, isStaff, personById } from '../world/people.js';
import type { ApiKey, Grant, Person } from '../world/records.js';
import { PATHS } from './addresses.js';
import { sendJson } from './api.js';

export const DOWNLOAD_PATH = '/files/:file_id/download';
export const scopeFor = (path: string): string => `url:GET|${path}`;

const CONSENT_PATH = '/login/oauth2/auth';

type Consent = Pick<Grant, 'keyId' | 'personId' | 'scopes'> & { redirectUri: string };
const codes = new Tickets<Consent>('code', 10);

const findKey = (site: Site, id?: string): ApiKey | undefined =>
  site.state.tools.find(({ apiKey }) => id && apiKey?.id === id)?.apiKey;

/** Taking a scope off a key kills every grant that has it. */
const isLive = (key: ApiKey | undefined, grant: Grant): key is ApiKey =>
  key !== undefined &&
  (key.scopes.length === 0 || grant.scopes.every((scope) => key.scopes.includes(scope)));

/** The person behind a REST call, and whether their key honours `include[]`. */
export function authenticate(
  site: Site,
  request: Request,
  path: string,
): { person: Person; allowIncludes: boolean } {
  const token = bearerOf(request);
  const grant = site.state.grants.find(({ accessToken }) => accessToken === token);
  const key = findKey(site, grant?.keyId);
  const person = grant && personById(site, grant.personId);
  const atHome = person && originOf(site, person) === urlOf(request).origin;
  if (!grant || !person || !atHome || !isLive(key, grant) || grant.expiresAt <= Date.now()) {
    request.res?.set('WWW-Authenticate', 'Bearer realm="canvas-lms"');
    throw new Refusal(401, token ? 'Invalid access token.' : 'user authorization required');
  }
  const scoped = key.scopes.length > 0;
  const scopeExists = path !== DOWNLOAD_PATH || site.settings.downloadScope;
  if (scoped && !(scopeExists && grant.scopes.includes(scopeFor(path)))) {
    throw new Refusal(401, 'Insufficient scopes on access token.');
  }
  return { person, allowIncludes: !scoped || key.allowIncludes };
}

function renew(site: Site, grant: Grant): object {
  const { tokenSeconds } = site.settings;
  grant.accessToken = randomHex(64);
  grant.expiresAt = Date.now() + tokenSeconds * 1000;
  const person = personById(site, grant.personId);
  return {
    access_token: grant.accessToken,
    token_type: 'Bearer',
    user: { id: BigInt(person.id), name: displayName(person) },
    expires_in: tokenSeconds,
  };
}

function userToken(site: Site, fields: Partial<Record<string, string>>): object {
  const key = findKey(site, fields.client_id);
  if (!key) throw oauthError('invalid_client', 'unknown client', 401);
  if (key.secret !== fields.client_secret)
    throw oauthError('invalid_client', 'invalid client', 401);
  if (fields.grant_type === 'refresh_token') {
    const grant = site.state.grants.find((g) => g.refreshToken === fields.refresh_token);
    if (grant?.keyId === key.id && isLive(key, grant)) return renew(site, grant);
    throw oauthError('invalid_grant', 'refresh_token not found');
  }
  const consent = codes.spend(site, fields.code);
  if (consent?.keyId !== key.id) throw oauthError('invalid_grant', 'authorization_code not found');
  const { redirectUri, ...granted } = consent;
  if (fields.redirect_uri && fields.redirect_uri !== redirectUri) {
    throw oauthError('invalid_grant', 'redirect_uri does not match');
  }
  const grant = { ...granted, refreshToken: randomHex(64), accessToken: '', expiresAt: 0 };
  site.state.grants.push(grant);
  return { ...renew(site, grant), refresh_token: grant.refreshToken };
}

async function serviceToken(site: Site, request: Request): Promise<object> {
  const { origin, host } = urlOf(request);
  const { tool, assertion, scopes } = await authenticateTool(site, request, {
    audience: [origin + PATHS.token, ...(site.settings.hostAsAudience ? [host] : [])],
    requiredClaims: ['iss', 'sub', 'aud', 'iat', 'exp', 'jti'],
  });
  const age = unixSeconds() - (assertion.iat ?? 0);
  if (age > 300) throw oauthError('invalid_request', "the 'iat' must be less than 300 seconds old");
  if (age < -30) throw oauthError('invalid_request', "the 'iat' must not be in the future");
  const refused = scopes.filter((scope) => !tool.scopes.includes(scope));
  if (refused.length > 0)
    throw oauthError('invalid_scope', `Invalid scopes: ${refused.join(', ')}`);
  return issueServiceToken(site, tool, scopes);
}

export function oauthRoutes(site: Site): Router {
  const router = Router();

  router.all(CONSENT_PATH, sameOriginOnly, (request, response) => {
    const {
      client_id,
      redirect_uri = '',
      response_type,
      scope,
      state,
      decision,
      person,
    } = fieldsOf(request);
    const key = findKey(site, client_id);
    if (!key) throw oauthError('invalid_client', 'unknown client', 401);
    if (redirect_uri !== key.redirectUri) {
      throw oauthError('invalid_request', 'redirect_uri does not match client settings');
    }
    const back = (query: Record<string, string>): void =>
      response.redirect(withQuery(redirect_uri, { ...query, state }));
    const scopes = scope?.split(' ').filter(Boolean) ?? [];
    const scopesFit = scopes.length > 0 && scopes.every((name) => key.scopes.includes(name));
    if (key.scopes.length > 0 && !scopesFit) return back({ error: 'invalid_scope' });
    if (response_type !== 'code') return back({ error: 'unsupported_response_type' });
    if (request.method === 'POST') {
      if (decision !== 'authorize') return back({ error: 'access_denied' });
      const personId = personById(site, person).id;
      return back({
        code: codes.issue(site, { keyId: key.id, personId, scopes, redirectUri: redirect_uri }),
      });
    }
    const signedIn = lastStaffId(request) ?? site.state.sample.instructorId;
    const accounts = site.state.people
      .filter((candidate) => originOf(site, candidate) === urlOf(request).origin)
      .filter((candidate) => site.state.courses.some((course) => isStaff(course, candidate)))
      .map((staff) => ({
        id: staff.id,
        name: displayName(staff),
        selected: staff.id === signedIn,
      }));
    const tool = site.state.tools.find(({ apiKey }) => apiKey === key)?.name;
    // Canvas's own page cannot be framed, so a tool must ask for consent in a window of its own.
    response.set('X-Frame-Options', 'DENY');
    render(response, 'consent', { title: `Authorize ${tool}`, tool, scopes, accounts });
  });

  router.post(PATHS.token, async (request, response) => {
    const fields = fieldsOf(request);
    const forUser = ['authorization_code', 'refresh_token'].includes(fields.grant_type ?? '');
    sendJson(response, forUser ? userToken(site, fields) : await serviceToken(site, request));
  });

  router.delete(PATHS.token, (request, response) => {
    const { grants } = site.state;
    site.state.grants = grants.filter(({ accessToken }) => accessToken !== bearerOf(request));
    if (site.state.grants.length < grants.length) response.json({});
    else throw oauthError('invalid_token', 'Invalid access token.', 401);
  });

  return router.use(onRefusal(({ body, message }, response) => response.json(body ?? { message })));
}
