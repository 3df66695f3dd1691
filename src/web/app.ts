import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import express, { type Express, type RequestHandler } from 'express';
import { Problem } from '../domain/problem.js';
import { arrivalOf, throughOutage } from './arrival.js';
import { comesFrom, PROOF } from './browser-proof.js';
import { returnExpiredForm } from './expired-form.js';
import { addressOf, addressRequests, personRequests } from './limits.js';
import { consentRouter } from './materials/consent.js';
import { refuseUnseenStudents } from './named-students.js';
import { allowFraming, setSafeHeaders } from './policy.js';
import { sendImage } from './questions/images.js';
import { sendError, sendPage, sendReply } from './respond.js';
import type { Route } from './route.js';
import { routes } from './routes.js';
import { ended, hasExpired, readSession, refuseEnded } from './session.js';
import { ltiRouter } from './launch/lti.js';
import { renderTemplate, VIEWS } from './templates.js';
import { releaseUpload } from './upload.js';
import { noteVisit, visitOf } from './visit.js';

const SESSION_PATH = '/s/:token';

const files = (folder: URL): RequestHandler =>
  express.static(fileURLToPath(folder), { redirect: false });

const formParser = express.urlencoded({ limit: '1mb', parameterLimit: 10_000 });
const readForm = promisify(formParser);

/** Comes before the body is read, so that a stranger's is never parsed. */
const beginVisit: RequestHandler<{ token: string }> = async (request, response, next) => {
  const { token } = request.params;
  const session = readSession(token);
  // Only the quiz picker has a form that goes to the LMS.
  allowFraming(response, session.frameOrigins, session.ticket !== null);
  if (!(await comesFrom(request, session.personId, session.browser))) {
    const refusal = ended('This address works only in the browser and the frame that opened it.');
    const { storage } = session.browser;
    const followedLink =
      request.method === 'GET' &&
      !request.get(PROOF) &&
      request.accepts(['html', 'json']) === 'html';
    if (storage === null || !followedLink) throw refusal;
    const page = renderTemplate('launch/load-page', { storage, refusal: refusal.message });
    return void response.status(401).send(page);
  }
  personRequests.spend(session.personId);
  const isPost = request.method === 'POST';
  const bringsAnswers = isPost && request.path.startsWith('/take/');
  if (bringsAnswers) {
    await readForm(request, response);
    arrivalOf(request);
  }
  const check = async (): Promise<boolean> => {
    await refuseEnded(session);
    return hasExpired(session, request);
  };
  if (await (bringsAnswers ? throughOutage(check) : check())) {
    if (!isPost || request.accepts(['html', 'json']) !== 'html')
      throw ended('This page has expired.');
    await readForm(request, response);
    return returnExpiredForm(session, request, response);
  }
  noteVisit(response, { session, base: `/s/${encodeURIComponent(token)}` });
  next();
};

function handlerOf(route: Route): RequestHandler<Record<string, string>> {
  return async (request, response) => {
    const { session, base } = visitOf(response);
    const { params, query } = request;
    delete params.token;
    await refuseUnseenStudents(session, [
      params,
      query,
      request.body as Record<string, unknown> | undefined,
    ]);
    const reply = await route
      .answer({ session, params, query, body: request.body, raw: request })
      .finally(() => releaseUpload(request));
    await sendReply(response, base, reply);
  };
}

export async function createApp(): Promise<Express> {
  const app = express().disable('x-powered-by').disable('etag');
  // Only to tell callers apart for the limits on rate.
  app.set('trust proxy', 'loopback, uniquelocal');
  app.use((_request, response, next) => {
    setSafeHeaders(response);
    next();
  });
  app.use('/assets', files(new URL('assets/', VIEWS)));
  app.use('/scripts', files(new URL('../browser/', import.meta.url)));
  app.use((_request, response, next) => {
    response.set('Cache-Control', 'no-store');
    next();
  });

  const pages = express.Router().use(SESSION_PATH, beginVisit, formParser);
  for (const route of routes) pages[route.method](SESSION_PATH + route.path, handlerOf(route));
  // So that a launch is not compared with every page's path.
  app.use((request, response, next) =>
    request.url.startsWith('/s/') ? pages(request, response, next) : next(),
  );

  app.get('/images/:token', sendImage);

  app.use(['/lti', '/setup', '/canvas'], (request, _response, next) => {
    addressRequests.spend(addressOf(request));
    next();
  });
  app.use(await ltiRouter(), consentRouter);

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
