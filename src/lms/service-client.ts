import { LRUCache } from 'lru-cache';
import type { LmsKind } from '../domain/launch.js';
import type { Platform, SigningKey } from '../domain/platform.js';
import { Problem } from '../domain/problem.js';
import { send, type HttpReply, type HttpRequest } from '../plumbing/http.js';
import { requestServiceToken, type ServiceToken } from './service-tokens.js';

/** Calls an LMS's grade and roster services. Like `send`, it resolves for every status. */
export interface ServiceClient {
  lms: LmsKind;
  request(url: string, scope: string, options?: HttpRequest): Promise<HttpReply>;
}

/** A call that certainly had no effect, unlike one whose reply was lost. */
export class NotSent extends Problem {}

/** The share of a token's life after which it is renewed. */
const RENEW_AFTER = 0.9;

// Callers that want the same token at once share one request.
const tokens = new LRUCache<string, ServiceToken, () => Promise<ServiceToken>>({
  max: 5000,
  ignoreFetchAbort: true,
  fetchMethod: async (_name, _stale, { context: request, options }) => {
    const token = await request();
    options.ttl = Math.ceil(token.seconds * 1000 * RENEW_AFTER);
    return token;
  },
});

/** Why a service address gets no token, or null if it is the institution's own. */
export function foreignHostFault({ apiBaseUrl }: Platform, url: string): string | null {
  const origin = URL.parse(url)?.origin;
  if (origin === new URL(apiBaseUrl).origin) return null;
  return `The LMS named ${origin ?? 'no valid address'} for grades and rosters, but is registered at ${apiBaseUrl}, and its tokens go nowhere else. If the new address is right, whoever runs Itemwise must register the LMS again with it.`;
}

export function createServiceClient(
  platform: Platform,
  signingKey: () => Promise<SigningKey>,
): ServiceClient {
  async function tokenFor(scope: string, refused?: ServiceToken): Promise<ServiceToken> {
    const name = JSON.stringify([platform.tokenUrl, platform.clientId, scope]);
    if (refused !== undefined && tokens.peek(name) === refused) tokens.delete(name);
    try {
      return await tokens.forceFetch(name, {
        context: async () => requestServiceToken(platform, await signingKey(), scope),
      });
    } catch (error) {
      throw error instanceof Problem ? new NotSent(error.kind, error.message) : error;
    }
  }

  return {
    lms: platform.lms,
    async request(url, scope, options = {}) {
      const fault = foreignHostFault(platform, url);
      if (fault !== null) throw new NotSent('forbidden', fault);
      const call = ({ value }: ServiceToken): Promise<HttpReply> =>
        send(url, {
          ...options,
          headers: { ...options.headers, authorization: `Bearer ${value}` },
        });
      const token = await tokenFor(scope);
      const reply = await call(token);
      return reply.status === 401 ? call(await tokenFor(scope, token)) : reply;
    },
  };
}
