import { z } from 'zod';
import type { CanvasAccess } from '../../../domain/content-access.js';
import { Problem } from '../../../domain/problem.js';
import { send, type HttpReply } from '../../../plumbing/http.js';
import { jsonIn } from '../../reply.js';
import { CANVAS_SCOPES, canvasRedirectUri, OPTIONAL_SCOPES, PAGE_SCOPE } from '../requirements.js';
import { briefly, expectJson } from '../transport.js';

/** Ids can pass 2^53, which a JSON number cannot hold. */
export const STRING_IDS = { accept: 'application/json+canvas-string-ids' };
export const canvasId = z.union([z.string(), z.int().transform(String)]);

/** The person has never let Itemwise read their courses, or that grant has ended. */
export class ConsentNeeded extends Problem {
  constructor() {
    super(
      'expired',
      'Itemwise is not connected to your Canvas account. Connect it under Course files.',
    );
  }
}

export interface AccessToken {
  accessToken: string;
  expiresAt: number;
}

const tokenReply = z.object({ access_token: z.string(), expires_in: z.number().default(3600) });
const grantReply = tokenReply.extend({
  refresh_token: z.string(),
  user: z.object({ id: canvasId, global_id: canvasId.optional() }),
});
const errorReply = z.object({ error: z.string(), error_description: z.string().default('') });

const tokenUrl = ({ baseUrl }: CanvasAccess): URL => new URL(`${baseUrl}/login/oauth2/token`);

const accessTokenOf = (reply: z.infer<typeof tokenReply>): AccessToken => ({
  accessToken: reply.access_token,
  // A little early, so that no call sets out with a token that is about to end.
  expiresAt: Date.now() + reply.expires_in * 950,
});

const keyFault = (fault: string): Problem =>
  new Problem('conflict', `${fault} A Canvas administrator can do that under Developer Keys.`);

/** Null when Canvas does not know the code or refresh token. */
async function requestToken(
  access: CanvasAccess,
  fields: Record<string, string>,
): Promise<HttpReply | null> {
  const reply = await briefly(tokenUrl(access), {
    method: 'POST',
    headers: STRING_IDS,
    body: new URLSearchParams({
      client_id: access.clientId,
      client_secret: access.clientSecret,
      ...fields,
    }),
  });
  const refusal = jsonIn(reply, errorReply);
  if (refusal === undefined) return reply;
  if (refusal.error !== 'invalid_client') return null;
  throw keyFault(
    "Canvas does not accept the API key's id and secret. Check that the key is on, and copy both to Itemwise's set-up page.",
  );
}

/** Canvas gives no new refresh token, and the access token it gave before stops working. */
export async function refresh(access: CanvasAccess, refreshToken: string): Promise<AccessToken> {
  const fields = { grant_type: 'refresh_token', refresh_token: refreshToken };
  const reply = await requestToken(access, fields);
  if (reply === null) throw new ConsentNeeded();
  return accessTokenOf(expectJson(reply, tokenReply, 'Canvas'));
}

/** Trades the code from the consent page for a grant, if it is the launching person's own. */
export async function redeemCode(
  access: CanvasAccess,
  code: string,
  userId: string,
): Promise<AccessToken & { refreshToken: string }> {
  const fields = { grant_type: 'authorization_code', code, redirect_uri: canvasRedirectUri() };
  const reply = await requestToken(access, fields);
  if (reply === null) {
    throw new Problem(
      'expired',
      'That approval has been used or has expired. Choose Connect again.',
    );
  }
  const grant = expectJson(reply, grantReply, 'Canvas');
  if (![grant.user.id, grant.user.global_id].includes(userId)) {
    await revoke(access, grant.access_token);
    throw new Problem(
      'forbidden',
      'This window is signed in to Canvas as someone other than the person who opened Itemwise. Sign in as yourself and choose Connect again.',
    );
  }
  return { ...accessTokenOf(grant), refreshToken: grant.refresh_token };
}

/** Whether Canvas confirmed that the grant has ended. */
export async function revoke(access: CanvasAccess, accessToken: string): Promise<boolean> {
  const headers = { authorization: `Bearer ${accessToken}` };
  const reply = await send(tokenUrl(access), { method: 'DELETE', headers }).catch(() => null);
  return reply?.status === 200;
}

function consentPage(access: CanvasAccess, scopes: string[], state: string): URL {
  const query = new URLSearchParams({
    client_id: access.clientId,
    response_type: 'code',
    redirect_uri: canvasRedirectUri(),
    scope: scopes.join(' '),
    state,
  });
  return new URL(`${access.baseUrl}/login/oauth2/auth?${query.toString()}`);
}

/** Canvas checks the key and its scopes before it asks anyone to sign in. */
async function keyAllows(access: CanvasAccess, scopes: string[]): Promise<boolean> {
  const reply = await briefly(consentPage(access, scopes, 'test'));
  const next = URL.parse(reply.header('location') ?? '', access.baseUrl);
  const error = next?.searchParams.get('error') ?? jsonIn(reply, errorReply)?.error;
  if (error === 'invalid_scope') return false;
  if (error === 'unauthorized_client') {
    throw keyFault("Itemwise's API key is not on for this Canvas account. Switch it on.");
  }
  if (error === 'invalid_client') {
    throw keyFault("Canvas does not know the API key's id. Check the id, and that the key is on.");
  }
  if (error === 'invalid_request') {
    throw keyFault(`The API key lacks the redirect URI ${canvasRedirectUri()}. Add it.`);
  }
  return true;
}

/** Older versions of Canvas spell the scope for a page otherwise. */
async function usableScopes(access: CanvasAccess): Promise<string[]> {
  if (await keyAllows(access, CANVAS_SCOPES)) return CANVAS_SCOPES;
  const olderPageScope = PAGE_SCOPE.replace(':url_or_id', ':url');
  const usable: string[] = [];
  const missing: string[] = [];
  for (const scope of CANVAS_SCOPES) {
    if (await keyAllows(access, [scope])) usable.push(scope);
    else if (scope === PAGE_SCOPE && (await keyAllows(access, [olderPageScope]))) {
      usable.push(olderPageScope);
    } else if (!OPTIONAL_SCOPES.includes(scope)) missing.push(scope);
  }
  if (missing.length === 0) return usable;
  throw keyFault(`The API key lacks these scopes: ${missing.join(', ')}. Add them.`);
}

export async function consentUrl(access: CanvasAccess, state: string): Promise<string> {
  return consentPage(access, await usableScopes(access), state).href;
}

/** Proves the host, key, secret, redirect URI and scopes, with nobody's consent. */
export async function testKey(access: CanvasAccess): Promise<void> {
  const reply = await requestToken(access, { grant_type: 'refresh_token', refresh_token: 'test' });
  if (reply !== null) {
    throw new Problem(
      'conflict',
      `${access.baseUrl} does not answer as Canvas does. Give the address at which people sign in to Canvas.`,
    );
  }
  await usableScopes(access);
}
