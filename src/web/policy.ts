// What a browser may do with our responses.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { settings } from '../plumbing/settings.js';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  // MathML is laid out with these.
  "style-src-attr 'unsafe-inline'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
].join('; ');

const HEADERS = new Map([
  // The session's token is in the address.
  ['Referrer-Policy', 'no-referrer'],
  ['X-Content-Type-Options', 'nosniff'],
  ['Permissions-Policy', 'camera=(), geolocation=(), microphone=()'],
]);

export const isSecure = (): boolean => settings().PUBLIC_URL.startsWith('https:');

function setPolicy(response: ServerResponse, framedBy: string[], postsTo: string[]): void {
  const forms = ["'self'", ...postsTo].join(' ');
  const frames = [...new Set(framedBy)].join(' ') || "'none'";
  response.setHeader(
    'Content-Security-Policy',
    `${POLICY}; form-action ${forms}; frame-ancestors ${frames}`,
  );
}

/** For every response. Nobody may frame it until `allowFraming` names them. */
export function setSafeHeaders(response: ServerResponse): void {
  response.setHeaders(HEADERS);
  setPolicy(response, [], []);
  if (isSecure()) response.setHeader('Strict-Transport-Security', 'max-age=31536000');
}

const framed = new WeakSet<ServerResponse>();

/** `origins` must have passed `frameSources`. With `postsBack`, forms may also post to them. */
export function allowFraming(response: ServerResponse, origins: string[], postsBack = false): void {
  framed.add(response);
  setPolicy(response, origins, postsBack ? origins : []);
}

export const hasFraming = (response: ServerResponse): boolean => framed.has(response);

/** The site whose page sent the browser here, if it says. */
export const callerOf = ({ headers }: IncomingMessage): string | undefined =>
  (URL.parse(headers.origin ?? '') ?? URL.parse(headers.referer ?? ''))?.origin;
