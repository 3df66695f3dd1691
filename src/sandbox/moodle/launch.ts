import { Router } from 'express';
import { z } from 'zod';
import { fieldsOf, onRefusal, parseJson } from '../http.js';
import { keptDetails, pickers, readResponse, selectionUrl } from '../lti/deep-linking.js';
import { launches, signLaunch, type AutoForm, type Launch } from '../lti/launch.js';
import { authenticateTool, issueServiceToken, oauthError } from '../lti/service-tokens.js';
import { sendAutoForm } from '../pages/render.js';
import { Refusal, type Site } from '../site.js';
import { findTool } from '../world/tools.js';
import { PATHS } from './addresses.js';
import { claimsOf, RETURN_PATH, targetOf } from './claims.js';
import { onKeysetUnreachable, sendErrorPage } from './errors.js';

const messageHint = z.object({ launchid: z.string() });

export const loginForm = (site: Site, launch: Launch): AutoForm => ({
  action: launch.tool.loginUrl,
  fields: {
    iss: site.url,
    target_link_uri: targetOf(launch),
    login_hint: launch.person.id,
    lti_message_hint: JSON.stringify({
      cmid: launch.activity && Number(launch.activity.id),
      launchid: launches.issue(site, launch),
    }),
    client_id: launch.tool.clientId,
    lti_deployment_id: launch.deploymentId,
  },
});

async function authorize(site: Site, query: Partial<Record<string, string>>): Promise<AutoForm> {
  const { redirect_uri: action = '', state, nonce, prompt = 'none' } = query;
  const tool = findTool(site, query.client_id);
  if (!tool?.redirectUris.includes(action)) throw new Refusal(404, 'Invalid request');
  const hint = messageHint.safeParse(parseJson(query.lti_message_hint)).data;
  const launch = launches.spend(site, hint?.launchid);
  const rules: [broken: boolean, error?: string][] = [
    [!nonce || !launch, 'invalid_request'],
    [query.scope !== 'openid', 'invalid_scope'],
    [query.response_type !== 'id_token', 'unsupported_response_type'],
    [launch?.tool !== tool, 'unauthorized_client'],
    [launch?.person.id !== query.login_hint, 'access_denied'],
    [query.response_mode !== 'form_post' || prompt !== 'none', 'invalid_request'],
    [launch?.error !== undefined, launch?.error],
  ];
  const error = rules.find(([broken]) => broken)?.[1];
  if (error || !launch?.course) return { action, fields: { error, state } };
  const claims = { nonce, ...claimsOf(site, launch.course, launch) };
  return { action, fields: { id_token: await signLaunch(site, launch, claims), state } };
}

export function launchRoutes(site: Site): Router {
  const router = Router();

  router.all(PATHS.auth, async (request, response) => {
    sendAutoForm(response, await authorize(site, fieldsOf(request)));
  });

  router.post(RETURN_PATH, async (request, response) => {
    const { sesskey, JWT } = fieldsOf(request);
    const launch = pickers.read(site, sesskey);
    if (!launch) throw new Refusal(404, 'Your session has most likely timed out.');
    const { links } = await readResponse(site, launch, JWT, {});
    // Dates, the window target and the line item's label are dropped without a word.
    const items = links.map((item) => ({
      ...keptDetails(launch, item),
      ...(!item.lineItem && site.settings.acceptGrades === 'always' && { points: 100 }),
      submissionReview: item.lineItem?.submissionReview,
    }));
    response.redirect(303, selectionUrl(site, site.url, { launch, items, created: [] }));
  });

  router.post(PATHS.token, async (request, response) => {
    const { tool, scopes } = await authenticateTool(site, request, {});
    const granted = scopes.filter((scope) => tool.scopes.includes(scope));
    if (granted.length === 0) throw oauthError('invalid_scope', 'None of the scopes is allowed');
    response.json(issueServiceToken(site, tool, granted));
  });

  return router.use(
    onKeysetUnreachable,
    onRefusal(({ body, message }, response) =>
      body ? response.json(body) : sendErrorPage(response, message),
    ),
  );
}
