// The OIDC login and the launch. A launch counts only in the browser that began its login, which
// proves that with a secret it was given then: from a partitioned cookie if it keeps those, or
// else from the LMS's platform storage or its own session storage, by script.

import type { Request, RequestHandler, Response } from 'express';
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import {
  beginLogin,
  lmsRefusal,
  LOGIN_SECONDS,
  loginRequest,
  OPEN_AGAIN,
  readLogin,
  type Login,
} from '../../lms/launch/login.js';
import { authenticationUrl } from '../../lms/launch/ltijs.js';
import { settings } from '../../plumbing/settings.js';
import { admit, registrationForLogin, verify } from '../../workflows/launch/admit.js';
import { lmsOriginsAt } from '../../workflows/install/origins.js';
import { cookieName, cookiesOf, FRAMED } from '../browser-proof.js';
import { enter } from './enter.js';
import { allowFraming, callerOf, isSecure } from '../policy.js';
import { sendPage } from '../respond.js';
import { seeOther } from '../see-other.js';

const loginCookie = ({ nonce }: Login): string => cookieName(`login-${nonce}`);

const loginFields = loginRequest.extend({
  /** Set once the test cookie has been sent. */
  tested: z.string().optional(),
  /** The site that began the login, which the browser does not repeat after a redirect. */
  from: z.string().optional(),
  /** Set in the new window that is the last resort. */
  window: z.string().optional(),
});

const launchFields = z.union([
  z.object({
    id_token: z.string(),
    state: z.string(),
    proof: z.string().optional(),
    /** What the script keeps for the session, in place of a cookie. */
    secret: z.string().optional(),
  }),
  z.object({ error: z.string() }),
]);

function fieldsOf<T>(schema: z.ZodType<T>, request: Request): T {
  const fields = schema.safeParse(request.method === 'POST' ? request.body : request.query);
  if (fields.success) return fields.data;
  throw new Problem('invalid', 'This address is for your LMS. Open Itemwise from your course.');
}

export const startLogin: RequestHandler<{ institutionId?: string }> = async (request, response) => {
  const fields = fieldsOf(loginFields, request);
  const platform = await registrationForLogin(fields, request.params.institutionId);
  const again = (change: Record<string, string>): string =>
    `${request.path}?${new URLSearchParams({ ...loginRequest.parse(fields), ...change }).toString()}`;
  // Over plain HTTP most browsers drop a Secure cookie, and only a frame needs one.
  const cookie = fields.window && !isSecure() ? { httpOnly: true } : FRAMED;

  const from = fields.from ?? callerOf(request);
  const callerOrigins = await lmsOriginsAt(from);
  const frameOrigins = [...new Set([...platform.origins, ...callerOrigins])];
  allowFraming(response, frameOrigins);
  // No page of ours would show there. If the host is the school's, the signed launch will say so.
  const inUnknownFrame =
    from !== undefined &&
    callerOrigins.length === 0 &&
    request.get('sec-fetch-dest') !== 'document';

  if (inUnknownFrame || cookieName('cookies') in cookiesOf(request)) {
    const login = beginLogin(platform, frameOrigins, null);
    response.cookie(loginCookie(login), login.proof, { ...cookie, maxAge: LOGIN_SECONDS * 1000 });
    seeOther(response, await authenticationUrl(platform, fields, login));
  } else if (fields.tested === undefined) {
    // The LMS answers a login only once, so find out first whether a cookie would come back.
    response.cookie(cookieName('cookies'), 'kept', cookie);
    const kept = { ...(from && { from }), ...(fields.window && { window: '1' }) };
    seeOther(response, again({ tested: '1', ...kept }));
  } else {
    const target = fields.lti_storage_target ?? null;
    const origin = new URL(platform.authUrl).origin;
    const login = beginLogin(platform, frameOrigins, { target, origin });
    sendPage(response, 'launch/login', {
      title: 'Opening Itemwise',
      scripts: ['keep-proof'],
      login,
      next: await authenticationUrl(platform, fields, login),
      newWindow: fields.window ? null : again({ window: '1' }),
    });
  }
};

function askScriptForProof(response: Response, login: Login, token: string): void {
  // With no referrer at all, the form's post would not say which origin sent it.
  response.set('Referrer-Policy', 'same-origin');
  const { state, nonce, storage } = login;
  sendPage(response, 'launch/launch', {
    title: 'Opening Itemwise',
    scripts: ['return-proof'],
    login: { state, nonce, storage },
    token,
  });
}

export const finishLaunch: RequestHandler = async (request, response) => {
  const fields = fieldsOf(launchFields, request);
  if ('error' in fields) throw lmsRefusal(fields.error);
  const login = readLogin(fields.state);
  allowFraming(response, login.frameOrigins);
  if (login.storage !== null && fields.proof === undefined) {
    return askScriptForProof(response, login, fields.id_token);
  }
  const { claims, frameOrigins } = await verify(login, fields.id_token);
  allowFraming(response, frameOrigins);
  // Anyone knows the proof of their own login, so it counts only if our own page posted it.
  const posted = request.headers.origin === settings().PUBLIC_URL ? fields.proof : undefined;
  const proof = login.storage === null ? cookiesOf(request)[loginCookie(login)] : posted;
  const kept = login.storage && { storage: login.storage, secret: fields.secret ?? '' };
  if (proof !== login.proof || (kept && !/^\w{32}$/.test(kept.secret))) {
    throw new Problem(
      'expired',
      `This launch was already used, or began in another browser. ${OPEN_AGAIN}`,
    );
  }
  response.clearCookie(loginCookie(login), FRAMED);
  await enter(await admit(login, claims), kept, request, response);
};
