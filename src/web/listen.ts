import { once } from 'node:events';
import {
  createServer,
  IncomingMessage,
  ServerResponse,
  type Server,
  type ServerOptions,
} from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Express, Request, Response } from 'express';
import { log } from '../plumbing/log.js';
import { settings } from '../plumbing/settings.js';
import { createApp } from './app.js';
import { bind } from './bind.js';
import { answerHealthCheck, setReady } from './operations/health.js';
import { pauseGate } from './operations/pause.js';
import { observeRequest } from './operations/requests.js';

/**
 * Has Node make requests and responses with Express's prototypes. Express would otherwise swap the
 * prototype of each, which slows all the code that then touches it.
 */
function classesOf(app: Express): ServerOptions {
  class AppRequest extends IncomingMessage {}
  class AppResponse extends ServerResponse {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request) as Request;
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response) as Response;
  return { IncomingMessage: AppRequest, ServerResponse: AppResponse as typeof ServerResponse };
}

function openSockets(server: Server): Set<Socket> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) =>
    sockets.add(socket.on('close', () => sockets.delete(socket))),
  );
  return sockets;
}

async function finishRequests(server: Server, sockets: Set<Socket>): Promise<void> {
  const closed = once(server.close(), 'close');
  // Node would wait for connections kept alive after an answer, and those a browser opens ahead.
  const sweep = setInterval(() => {
    server.closeIdleConnections();
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }, 100);
  const impatience = setTimeout(() => {
    log.warn('Requests that did not finish in time were cut off');
    server.closeAllConnections();
  }, settings().SHUTDOWN_SECONDS * 1000);
  await closed;
  clearInterval(sweep);
  clearTimeout(impatience);
}

/** Serves the pages. Resolves to a way to stop that lets requests under way finish. */
export async function listen(): Promise<() => Promise<void>> {
  const { HOST, PORT, DRAIN_SECONDS } = settings();
  const app = await createApp();
  const unlessPaused = await pauseGate();
  let stopping = false;
  // Longer than a proxy's idle time, so that it never sends a save down a closing connection.
  const options = { ...classesOf(app), keepAliveTimeout: 125_000 };
  const server = createServer(options, (request, response) => {
    if (stopping) response.setHeader('Connection', 'close');
    if (answerHealthCheck(request, response)) return;
    observeRequest(request, response);
    unlessPaused(response, () => {
      // Express's own last resort would print the error's message.
      app(request as Request, response as Response, (err: unknown) => {
        log.error({ err }, 'An answer was cut short');
        response.destroy();
      });
    });
  });
  const sockets = openSockets(server);
  await bind(server, HOST, PORT, 'PORT');
  setReady(true);
  return async () => {
    stopping = true;
    setReady(false);
    await sleep(DRAIN_SECONDS * 1000);
    await finishRequests(server, sockets);
  };
}
