import { Problem } from '../../domain/problem.js';
import type { HttpReply, HttpRequest } from '../../plumbing/http.js';

const MAX_REDIRECTS = 5;
const DOWNLOAD_TIMEOUT_MS = 300_000;
const BINARY_NAME = /\.(pdf|(doc|ppt|pps|dot)[xm]?|od[tp]|epub|zip)$/i;
const HTML_START = /^\s*<(!doctype html|html|head|body|script|meta|!--)/i;

export const downloadLimits = (maxBytes: number): HttpRequest => ({
  maxBytes,
  timeoutMs: DOWNLOAD_TIMEOUT_MS,
});

/** Follows redirects one at a time, so that `get` can choose which hosts see a token. */
export async function followRedirects(
  start: URL,
  get: (url: URL) => Promise<HttpReply>,
): Promise<HttpReply> {
  let url = start;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const reply = await get(url);
    const location = reply.header('location');
    if (reply.status < 300 || reply.status >= 400 || location === null) return reply;
    const next = URL.parse(location, url.href);
    if (next === null || !['https:', url.protocol].includes(next.protocol)) {
      throw new Problem('forbidden', 'Its download leads to an address that is not secure.');
    }
    url = next;
  }
  throw new Problem('forbidden', 'Its download is redirected too many times. Upload it instead.');
}

/** The file in a reply. A login or "file deleted" page also comes with status 200. */
export function fileIn(reply: HttpReply, name: string, lmsName: string): Buffer {
  if (reply.status === 404) throw new Problem('not-found', `${lmsName} no longer has this file.`);
  if (reply.status !== 200) {
    throw new Problem(
      'forbidden',
      `${lmsName} refused the download (status ${reply.status}). Upload it instead.`,
    );
  }
  const servedAsPage =
    reply.header('content-disposition') === null &&
    /^text\/html/i.test(reply.header('content-type') ?? '');
  const opensAsPage = HTML_START.test(reply.body.toString('utf8', 0, 512));
  if (servedAsPage || (opensAsPage && BINARY_NAME.test(name))) {
    throw new Problem(
      'forbidden',
      `${lmsName} sent a login or error page in place of the file. Upload it instead.`,
    );
  }
  return reply.body;
}
