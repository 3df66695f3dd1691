import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import express from 'express';
import Handlebars from 'handlebars';
import { createLocalJWKSet, exportJWK, generateKeyPair, jwtVerify, SignJWT } from 'jose';
import { startSandbox } from '#itemwise/sandbox/index';

export const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
export const DL = 'https://purl.imsglobal.org/spec/lti-dl/claim/';
export const AGS = 'https://purl.imsglobal.org/spec/lti-ags/claim/endpoint';
export const NRPS = 'https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice';

const { privateKey, publicKey } = await generateKeyPair('RS256');
const jwks = { keys: [{ ...(await exportJWK(publicKey)), kid: 'tool', alg: 'RS256' }] };
const escape = Handlebars.escapeExpression;

export const signed = (claims) =>
  new SignJWT({ iat: Math.floor(Date.now() / 1000), ...claims })
    .setProtectedHeader({ alg: 'RS256', kid: 'tool' })
    .setExpirationTime(Math.floor(Date.now() / 1000) + 60)
    .sign(privateKey);

/**
 * A sandbox with the least of tools installed in it, written apart from Itemwise so that the two
 * cannot share a mistake. `tool.show` makes the page after a launch; `tool.items` is what it picks.
 */
export async function practice(kind, { customParameters, ...options } = {}) {
  const lms = await startSandbox({ kind, ...options });
  const app = express().use(express.urlencoded());
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://localhost:${server.address().port}`;
  const registration = {
    loginUrl: `${url}/login`,
    launchUrl: `${url}/launch`,
    jwksUrl: `${url}/keys`,
    oauthRedirectUri: `${url}/oauth`,
    customParameters,
  };
  const install = lms.installTool(registration);
  const tool = { app, url, registration, items: [], auth: {}, show: () => '<p>Launched</p>' };

  app.get('/keys', (_, response) => response.json(jwks));
  app.get('/oauth', (request, response) => response.json(request.query));
  app.post('/login', ({ body }, response) => {
    tool.login = body;
    const query = new URLSearchParams({
      ...{ scope: 'openid', response_type: 'id_token', response_mode: 'form_post', prompt: 'none' },
      ...{ client_id: body.client_id, redirect_uri: registration.launchUrl },
      ...{ login_hint: body.login_hint, lti_message_hint: body.lti_message_hint },
      ...{ state: 'the-state', nonce: randomUUID(), ...tool.auth },
    });
    tool.authRequest = `${install.authUrl}?${query}`;
    response.redirect(tool.authRequest);
  });
  app.post('/launch', async ({ body }, response) => {
    let claims;
    try {
      if (body.error) throw new Error(body.error);
      const keys = createLocalJWKSet(await (await fetch(install.jwksUrl)).json());
      claims = (await jwtVerify(body.id_token, keys, { issuer: install.issuer })).payload;
    } catch (error) {
      return response.status(401).send(`<p>${escape(error.code ?? error.message)}</p>`);
    }
    const picker = claims[`${DL}deep_linking_settings`];
    if (!picker) return response.send(tool.show(claims));
    const token = await signed({
      ...{ iss: claims.aud, aud: claims.iss, nonce: randomUUID() },
      [`${LTI}message_type`]: 'LtiDeepLinkingResponse',
      [`${DL}content_items`]: tool.items,
      ...tool.response,
    });
    response.send(`<form method="post" action="${escape(picker.deep_link_return_url)}">
      <input type="hidden" name="JWT" value="${token}"></form><script>document.forms[0].submit()</script>`);
  });

  const requestToken = async (claims = {}, scopes = install.tool.scopes) =>
    post(install.tokenUrl, {
      grant_type: 'client_credentials',
      client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
      client_assertion: await signed({
        ...{ iss: install.clientId, sub: install.clientId, aud: install.tokenUrl },
        ...{ jti: randomUUID(), ...claims },
      }),
      scope: scopes.join(' '),
    });

  let token;
  /** Calls an LTI service with the tool's token. `type` is the body's media type, or the reply's. */
  async function service(method, address, { body, type, signal, headers } = {}) {
    token ??= (await requestToken()).body.access_token;
    const media = type ? { [body ? 'content-type' : 'accept']: type } : {};
    const all = { authorization: `Bearer ${token}`, ...media, ...headers };
    return send(address, { method, headers: all, body: JSON.stringify(body), signal });
  }

  return {
    ...{ lms, tool, install, requestToken, service },
    ...lms.sample,
    claims: async (request) =>
      (await lms.holdLaunch({ course: lms.sample.course, ...request })).claims,
    async close() {
      server.close().closeAllConnections();
      await lms.close();
    },
  };
}

/** A fetch whose body is parsed if it is JSON. */
export async function send(url, init) {
  const response = await fetch(url, init);
  const text = await response.text();
  const { status, statusText, headers } = response;
  const isJson = text !== '' && /json/.test(headers.get('content-type'));
  return {
    status,
    statusText,
    headers,
    text,
    url: response.url,
    body: isJson ? JSON.parse(text) : text,
  };
}

export const post = (url, fields) =>
  send(url, { method: 'POST', body: new URLSearchParams(fields) });

export const score = (person, scoreGiven, more = {}) => ({
  userId: person.sub,
  scoreGiven,
  scoreMaximum: 10,
  activityProgress: 'Completed',
  gradingProgress: 'FullyGraded',
  timestamp: new Date().toISOString(),
  ...more,
});

/** Makes the tool a two-item quiz with one attempt, and gives its submissions by `sub`. */
export function serveQuiz({ tool }) {
  const submissions = new Map();
  const items = ['q1', 'q2'].map((id) => ({ id, keyIds: ['a'] }));
  const radios = items.flatMap(({ id }) =>
    ['a', 'b', 'c'].map((option) => `<input type="radio" name="answer-${id}" value="${option}">`),
  );
  tool.show = ({ sub, [`${LTI}roles`]: roles }) => {
    if (roles.some((role) => role.endsWith('membership#Instructor')))
      return '<a id="answer-key" href="/key">Key</a>';
    if (submissions.has(sub)) return '<p>No attempts are left.</p>';
    return `<form id="start-attempt" method="post" action="/attempt/${sub}"></form>`;
  };
  tool.app.get('/key', (_, response) => response.json({ items }));
  tool.app.post('/attempt/:sub', (request, response) => response.redirect(303, request.path));
  tool.app.get('/attempt/:sub', ({ params }, response) =>
    response.send(`<form id="attempt" method="post" action="/submit">
      <input type="hidden" name="sub" value="${params.sub}">${radios.join('')}</form>`),
  );
  tool.app.post('/submit', ({ body }, response) => {
    submissions.set(body.sub, body);
    response.send('<p>Submitted</p>');
  });
  return submissions;
}
