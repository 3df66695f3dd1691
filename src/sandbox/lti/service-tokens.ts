import type { Request } from 'express';
import { decodeJwt, type JWTPayload, type JWTVerifyOptions } from 'jose';
import { bearerOf, fieldsOf } from '../http.js';
import { randomHex, Refusal, type Site } from '../site.js';
import type { Tool } from '../world/records.js';
import { findTool } from '../world/tools.js';
import { KeysetUnreachable, verifyFromTool } from './keys.js';

const ASSERTION_TYPE = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';

export const oauthError = (error: string, description: string, status = 400): Refusal =>
  new Refusal(status, description, { error, error_description: description });

/** Finds the tool that signed a token request. */
export async function authenticateTool(
  site: Site,
  request: Request,
  options: JWTVerifyOptions,
): Promise<{ tool: Tool; assertion: JWTPayload; scopes: string[] }> {
  const { grant_type, client_assertion_type, client_assertion, scope } = fieldsOf(request);
  if (grant_type !== 'client_credentials') {
    throw oauthError('unsupported_grant_type', 'The grant_type you requested is not supported');
  }
  if (client_assertion_type !== ASSERTION_TYPE || !client_assertion || !scope) {
    throw oauthError('invalid_request', 'client_assertion, its type and scope are required');
  }
  try {
    const tool = findTool(site, decodeJwt(client_assertion).sub);
    if (!tool?.enabled) throw oauthError('invalid_client', 'unknown client');
    const assertion = await verifyFromTool(site, tool, client_assertion, options);
    return { tool, assertion, scopes: scope.split(' ') };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (site.kind === 'moodle' && error instanceof KeysetUnreachable) throw error;
    const code = site.kind === 'moodle' ? 'invalid_client' : 'invalid_request';
    throw oauthError(code, (error as Error).message);
  }
}

export function issueServiceToken(site: Site, { clientId }: Tool, scopes: string[]): object {
  const { serviceTokens } = site.state;
  const { tokenSeconds } = site.settings;
  for (const [token, { expiresAt }] of Object.entries(serviceTokens)) {
    if (expiresAt < Date.now()) delete serviceTokens[token];
  }
  const token = randomHex(32);
  serviceTokens[token] = { clientId, scopes, expiresAt: Date.now() + tokenSeconds * 1000 };
  return {
    access_token: token,
    token_type: 'Bearer',
    expires_in: tokenSeconds,
    scope: scopes.join(' '),
  };
}

/** The tool behind a service call, if its token is live. A scope taken off the tool is gone. */
export function callerOf(
  site: Site,
  request: Request,
): { tool: Tool; scopes: string[] } | undefined {
  const token = site.state.serviceTokens[bearerOf(request) ?? ''];
  const tool = findTool(site, token?.clientId);
  if (!token || !tool || token.expiresAt <= Date.now()) return undefined;
  return { tool, scopes: token.scopes.filter((scope) => tool.scopes.includes(scope)) };
}

/** Ends every service token and Canvas access token now. Refresh tokens still work. */
export function expireTokens({ state }: Site): void {
  state.serviceTokens = {};
  for (const grant of state.grants) grant.expiresAt = 0;
}
