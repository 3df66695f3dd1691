import type { HttpReply } from '../plumbing/http.js';

/** The next page in a `Link` header. Moodle writes curly quotes there, and `&amp;` for `&`. */
export function nextPageUrl(reply: Pick<HttpReply, 'header'>): string | null {
  const next = /<([^<>]+)>[^<]*?\brel\s*=\W*next\b/i.exec(reply.header('link') ?? '');
  return next?.[1]?.replaceAll('&amp;', '&') ?? null;
}
