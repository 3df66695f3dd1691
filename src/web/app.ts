import { fileURLToPath } from 'node:url';
import express, { type Express, type RequestHandler } from 'express';
import { Problem } from '../domain/problem.js';
import { consentRouter } from './materials/consent.js';
import { noteVisit, sendError, sendPage, sendReply, setPolicy } from './respond.js';
import type { Route } from './route.js';
import { routes } from './routes.js';
import { readSession } from './session.js';
import { ltiRouter } from './setup/lti.js';
import { VIEWS } from './templates.js';
import { releaseUpload } from './upload.js';

const HEADERS = {
  // The session's token is in the address.
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

function handlerOf(route: Route): RequestHandler<Record<string, string>> {
  return async (request, response) => {
    const { token = '', ...params } = request.params;
    const session = readSession(token, request);
    const base = `/s/${encodeURIComponent(token)}`;
    noteVisit(response, { session, base });
    setPolicy(response, session.frameOrigins);
    const body: unknown = request.body;
    const reply = await route
      .answer({ session, params, query: request.query, body, raw: request })
      .finally(() => releaseUpload(request));
    await sendReply(response, base, reply);
  };
}

export async function createApp(): Promise<Express> {
  const app = express().disable('x-powered-by').disable('etag');
  app.use('/assets', express.static(fileURLToPath(new URL('assets/', VIEWS))));
  app.use('/scripts', express.static(fileURLToPath(new URL('../browser/', import.meta.url))));
  app.use((_request, response, next) => {
    setPolicy(response.set(HEADERS));
    next();
  });
  app.use(['/setup', '/canvas/consent'], (_request, response, next) => {
    setPolicy(response, ["'none'"]);
    next();
  });

  app.use('/s', express.urlencoded({ limit: '1mb', parameterLimit: 10_000 }));
  for (const route of routes) app[route.method](`/s/:token${route.path}`, handlerOf(route));
  app.use(consentRouter, await ltiRouter());

  app.get('/', (_request, response) => {
    sendPage(response, 'message', {
      title: 'Itemwise is running',
      message: 'Open it from your course in Canvas or Moodle.',
    });
  });
  app.use(() => {
    throw new Problem('not-found', 'There is no page at this address.');
  });
  return app.use(sendError);
}
