// The least an LMS can be, so that the benchmark spends its two cores on the tools.
import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { SCOPES } from '#itemwise/lms/scopes';

const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

export async function startPlatform() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const keys = [{ ...publicKey.export({ format: 'jwk' }), kid: 'key', alg: 'RS256', use: 'sig' }];
  const graded = new Set();
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    if (request.url.endsWith('/scores')) graded.add(JSON.parse(body).userId);
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ keys, access_token: 'token', token_type: 'Bearer', expires_in: 3600 }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const registration = {
    issuer,
    clientId: 'client',
    deploymentId: '1',
    authUrl: `${issuer}/mod/lti/auth.php`,
    tokenUrl: `${issuer}/token`,
    jwksUrl: `${issuer}/keys`,
    apiBaseUrl: issuer,
  };

  /** The form that the LMS posts in answer to a tool's authentication request. */
  function answer(request, { student, quizId, link }) {
    const iat = Math.floor(Date.now() / 1000);
    const claims = {
      ...{
        iss: issuer,
        aud: 'client',
        sub: student,
        name: `Student ${student}`,
        iat,
        exp: iat + 60,
      },
      nonce: request.get('nonce'),
      [`${LTI}message_type`]: 'LtiResourceLinkRequest',
      [`${LTI}version`]: '1.3.0',
      [`${LTI}deployment_id`]: '1',
      [`${LTI}target_link_uri`]: request.get('redirect_uri'),
      [`${LTI}roles`]: ['http://purl.imsglobal.org/vocab/lis/v2/membership#Learner'],
      [`${LTI}context`]: { id: 'course', title: 'Course' },
      [`${LTI}resource_link`]: { id: link, title: 'Quiz' },
      [`${LTI}custom`]: { quiz_id: quizId },
      'https://purl.imsglobal.org/spec/lti-ags/claim/endpoint': {
        scope: [SCOPES.score],
        lineitem: `${issuer}/column`,
      },
    };
    const signed = `${encoded({ alg: 'RS256', kid: 'key' })}.${encoded(claims)}`;
    const signature = sign('sha256', Buffer.from(signed), privateKey).toString('base64url');
    return { id_token: `${signed}.${signature}`, state: request.get('state') };
  }

  return { registration, answer, graded, close: () => server.close().closeAllConnections() };
}
