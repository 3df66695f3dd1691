import { once } from 'node:events';
import { request } from 'node:http';
import { cookieHeaderFor } from '../support/same-browser.js';

/** Begins an upload of so many megabytes, of which only the first is ever sent. */
export function beginUpload(url, megabytes) {
  const type = 'multipart/form-data; boundary=x';
  const headers = {
    ...cookieHeaderFor(url),
    'content-type': type,
    'content-length': megabytes * 2 ** 20,
  };
  const begun = request(url, { method: 'POST', headers }).on('error', () => null);
  begun.write(Buffer.alloc(2 ** 20));
  return begun;
}

/** The answer to an upload of 4 GB. */
export async function uploadOversized(url) {
  const begun = beginUpload(url, 4096);
  const [reply] = await once(begun, 'response');
  const answer = new Response((await reply.toArray()).join(''), { status: reply.statusCode });
  begun.destroy();
  return answer;
}
