// A page's address works only in the browser that launched it. Tests launch with the sandbox's
// browser and go on with `fetch` or Chromium, which these make part of that same browser.
import { proofCookie } from '#itemwise/web/browser-proof';
import { readSession } from '#itemwise/web/session';

/** The cookie that an address needs, if it is a session's that this process can read. */
export function cookieFor(url) {
  try {
    const { personId, browser } = readSession(/\/s\/([\w-]+)/.exec(url)[1]);
    return { name: proofCookie(personId, browser.secret), value: browser.secret };
  } catch {
    return null;
  }
}

export function cookieHeaderFor(url) {
  const cookie = cookieFor(url);
  return cookie ? { cookie: `${cookie.name}=${cookie.value}` } : {};
}

// To be a stranger, send an empty `cookie` header, as a new sandbox browser does.
const plainFetch = globalThis.fetch;
globalThis.fetch = (url, options) => {
  const { cookie } = cookieHeaderFor(String(url));
  const headers = new Headers(options?.headers);
  if (cookie === undefined || headers.has('cookie')) return plainFetch(url, options);
  headers.set('cookie', cookie);
  return plainFetch(url, { ...options, headers });
};

/** Lets a sandbox browser open an address that another one launched. */
export function lendSession(browser, url) {
  const { cookie } = cookieHeaderFor(url);
  if (cookie) browser.jar.setCookieSync(`${cookie}; Path=/`, url);
  return browser;
}

/** The same for Chromium, in a window of its own or in a frame of the site `framedBy`. */
export async function lendSessionToChromium(context, url, framedBy) {
  const cookie = cookieFor(url);
  if (cookie === null) return;
  const framed = framedBy && { partitionKey: framedBy, secure: true, sameSite: 'None' };
  await context.addCookies([{ ...cookie, domain: new URL(url).hostname, path: '/', ...framed }]);
}
