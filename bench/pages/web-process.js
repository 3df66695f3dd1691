// A web process of its own, so that what a request costs it can be measured.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { freePort } from '#itemwise/plumbing/ports';
import { cookieHeaderFor } from '../../tests/support/same-browser.js';

/** A new web process on the database that `env` names. */
export async function startServer(env) {
  const port = await freePort();
  const child = fork(new URL('server.js', import.meta.url), { env: { ...env, PORT: port } });
  await once(child, 'message');

  /** The CPU and the longest block since it was last asked, in milliseconds. */
  async function spent() {
    child.send('spent');
    return (await once(child, 'message'))[0];
  }

  /** Follows redirects, as a browser does, unless `follow` is false. */
  async function receive(address, { method = 'GET', headers, body, follow = true } = {}) {
    const sent = { ...cookieHeaderFor(address), 'accept-encoding': 'gzip, br', ...headers };
    const asking = request(address, { port, method, headers: sent }).end(body);
    const [reply] = await once(asking, 'response');
    const bytes = await buffer(reply);
    const { location, 'content-disposition': disposition } = reply.headers;
    if (location && follow) return receive(new URL(location, address).href);
    return {
      ...{ address, status: reply.statusCode, headers: reply.headers, bytes },
      ...{ kB: bytes.length / 1000, isFile: disposition !== undefined },
    };
  }

  /** The reply and its cost. `options` may hold `method`, `headers`, `body` and `follow`. */
  async function view(address, options) {
    await spent();
    return { ...(await receive(address, options)), ...(await spent()) };
  }

  return { view, receive, spent, stop: () => child.disconnect() };
}
