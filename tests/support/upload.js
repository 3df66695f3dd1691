// Uploads without a browser.
import { Page } from '#itemwise/sandbox/client/browser';

/** Posts `[name, content]` files as a browser does, which percent-encodes a name's quotes and line breaks. */
export function upload(url, files, fields = {}) {
  const body = new FormData();
  for (const [field, value] of Object.entries(fields))
    for (const one of [value].flat()) body.append(field, one);
  for (const [name, content] of files) body.append('files', new Blob([content]), name);
  return fetch(url, { method: 'POST', body, headers: { accept: 'text/html' } });
}

/** Uploads from a page, and gives the page that follows. */
export async function uploadFrom(page, url, files, fields) {
  const reply = await upload(url, files, fields);
  return new Page(page.browser, reply.url, reply.status, reply.headers, await reply.text());
}
