import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ErrorRequestHandler, Request, Response } from 'express';
import { z } from 'zod';
import { Problem, TooSoon, type ProblemKind } from '../domain/problem.js';
import { log } from '../plumbing/log.js';
import { seal } from '../plumbing/secrets.js';
import { lmsOriginsAt } from '../workflows/install/origins.js';
import { sendCompressed } from './compress.js';
import { stampIn } from './forms/stamp.js';
import { frameOf, tabCounts } from './frame.js';
import { withMaths } from './maths.js';
import { allowFraming, callerOf, hasFraming } from './policy.js';
import type { Reply, View } from './route.js';
import { renderInTurns, renderTemplate } from './templates.js';
import { visitIfAny, visitOf } from './visit.js';

/** Sends `views/<view>.hbs` inside the common layout. It needs no session, and shows no maths. */
export function sendPage(response: Response, view: string, data: View['data'], status = 200): void {
  const inputs = { ...frameOf(response), ...data };
  const content = renderTemplate(view, inputs);
  response.status(status).send(renderTemplate('layout', { ...inputs, content }));
}

const readerLeft = z.object({ code: z.literal('ERR_STREAM_PREMATURE_CLOSE') });

async function sendFile(response: Response, content: string | Buffer | Readable): Promise<void> {
  if (!(content instanceof Readable)) return void response.send(content);
  await pipeline(content, response).catch((error: unknown) => {
    if (!readerLeft.safeParse(error).success) throw error;
  });
}

async function sendView(response: Response, { view, data, status = 200 }: View): Promise<void> {
  const { institutionId, courseId } = visitOf(response).session;
  const inputs = { ...frameOf(response), ...data, ...(await tabCounts(response, data)) };
  const page = renderTemplate('layout', { ...inputs, content: await renderInTurns(view, inputs) });
  const course = courseId === null ? null : { institutionId, courseId };
  await sendCompressed(response.status(status).type('html'), await withMaths(page, course));
}

export async function sendReply(response: Response, base: string, reply: Reply): Promise<void> {
  if ('view' in reply) await sendView(response, reply);
  else if ('json' in reply) await sendCompressed(response.type('json'), JSON.stringify(reply.json));
  else if ('download' in reply) await sendFile(response.attachment(reply.download), reply.content);
  else {
    const target = new URL(base + reply.redirect, 'http://itemwise');
    if (reply.notice) target.searchParams.set('notice', seal('notice', reply.notice));
    response.redirect(303, target.pathname + target.search + target.hash);
  }
}

const PROBLEM_PAGES: Record<ProblemKind, { status: number; title: string }> = {
  invalid: { status: 400, title: 'That did not work' },
  expired: { status: 401, title: 'Please open Itemwise again' },
  forbidden: { status: 403, title: 'You cannot open this' },
  'not-found': { status: 404, title: 'Not found' },
  conflict: { status: 409, title: 'That cannot be done now' },
  'too-large': { status: 413, title: 'That is too large' },
  'too-soon': { status: 429, title: 'Please wait a moment' },
  upstream: { status: 502, title: 'Another service did not answer as expected' },
};

/** What express and its body parser throw for a request that is at fault. */
const requestFault = z.object({ status: z.number().min(400).max(499), message: z.string() });

function describe(error: unknown): { status: number; title: string; message: string } {
  if (error instanceof Problem) return { ...PROBLEM_PAGES[error.kind], message: error.message };
  const fault = requestFault.safeParse(error).data;
  if (fault) return { ...fault, title: 'That request could not be read' };
  log.error({ err: error }, 'A request failed');
  return {
    status: 500,
    title: 'Something went wrong',
    message:
      'The fault is ours and has been logged. Go back and try again; what was saved is safe.',
  };
}

/** The page of a form that failed. A form that only asks comes from its own address. */
function wayBack(request: Request, status: number, base: string): string | null {
  if (request.method === 'POST') {
    const from = stampIn(request.body);
    return from?.startsWith('/') ? base + from : null;
  }
  const [path, query] = request.originalUrl.split('?');
  return status === 400 && query ? path! : null;
}

export const sendError: ErrorRequestHandler = async (error, request, response, next) => {
  if (response.headersSent) return next(error);
  const { status, ...page } = describe(error);
  if (error instanceof TooSoon) response.set('Retry-After', String(error.seconds));
  // A refused frame is blank, and would hide the reason from someone inside their LMS.
  if (!hasFraming(response))
    allowFraming(response, await lmsOriginsAt(callerOf(request)).catch(() => []));
  // A download that failed before its first byte has already named itself.
  for (const name of ['Content-Disposition', 'Content-Type']) response.removeHeader(name);
  if (request.accepts(['html', 'json']) === 'json') response.status(status).json(page);
  else {
    const visit = visitIfAny(response);
    const back = visit && wayBack(request, status, visit.base);
    sendPage(response, 'message', { ...page, back }, status);
  }
};
