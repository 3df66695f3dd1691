import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type ErrorRequestHandler, type Express, type Router } from 'express';
import { render } from './pages/render.js';
import { Refusal } from './site.js';

const HOST = '127.0.0.1';
const FORM = 'application/x-www-form-urlencoded';

const showError: ErrorRequestHandler = (error: Error & { status?: number }, _, response, next) => {
  if (response.headersSent) return next(error);
  const status = error.status ?? 500;
  if (status >= 500) console.error(error);
  const title = status === 404 ? 'Not found' : 'That did not work';
  render(response.status(status), 'message', { title, message: error.message });
};

/** The sandbox has no logins, so it answers only to its own address: no other site can read it. */
export function createApp(...routers: Router[]): Express {
  return express()
    .disable('x-powered-by')
    .disable('etag')
    .use((request, response, next) => {
      const own = `${HOST}:${request.socket.localPort}`;
      if (request.get('host') === own) return next();
      response.status(421).type('text').send(`The sandbox answers only at http://${own}/\n`);
    })
    .use(express.urlencoded({ extended: false, limit: '2mb', parameterLimit: 50_000 }))
    .use(express.text({ type: (request) => !request.headers['content-type']?.startsWith(FORM) }))
    .use(routers)
    .use(() => {
      throw new Refusal(404, 'There is no page at this address.');
    })
    .use(showError);
}

/** The sandbox's listeners: one for each school, and Canvas's shared and file hosts. */
export class Listeners {
  private readonly servers: Server[] = [];

  /** Gives the origin. */
  async open(app: Express, port = 0): Promise<string> {
    // Longer than any client's idle time, so that no request meets a closing connection.
    const server = createServer({ keepAliveTimeout: 120_000 }, app);
    await once(server.listen(port, HOST), 'listening');
    this.servers.push(server);
    return `http://${HOST}:${(server.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    const closing = this.servers.splice(0).map((server) => {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      return closed;
    });
    await Promise.all(closing);
  }
}
