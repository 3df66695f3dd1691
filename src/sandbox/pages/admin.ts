import { Router, type Request } from 'express';
import { addJsonKey } from '../canvas/registration.js';
import { fieldsOf } from '../http.js';
import { addApiKey, installationOf, registrationUrl } from '../install.js';
import { rotateKey } from '../lti/keys.js';
import { webUrl } from '../lti/registration.js';
import { Refusal, type Site } from '../site.js';
import { displayName } from '../world/people.js';
import type { Person, Tool } from '../world/records.js';
import { findTool, toolById } from '../world/tools.js';
import { render } from './render.js';
import { pathTo, PERSON, viewerOf } from './viewer.js';

type Fields = Partial<Record<string, string>>;

function adminOf(site: Site, request: Request): Person {
  const person = viewerOf(site, request);
  if (person.admin) return person;
  throw new Refusal(
    403,
    `${displayName(person)} is not an admin. Choose the admin under “View as”.`,
  );
}

function addressIn(text = ''): string {
  if (webUrl.safeParse(text).success) return text.trim();
  throw new Refusal(400, `“${text}” is not an address that starts with http:// or https://.`);
}

const ACTIONS: Record<string, (site: Site, fields: Fields) => unknown> = {
  enable: (site, { tool }) => (toolById(site, tool).enabled = true),
  disable: (site, { tool }) => (toolById(site, tool).enabled = false),
  offer: (site, { tool }) => (toolById(site, tool).inChooser = true),
  'api-key': (site, { tool, redirectUri }) =>
    addApiKey(site, toolById(site, tool), addressIn(redirectUri)),
  'json-key': (site, { json = '', redirectUris = '' }) =>
    addJsonKey(site, json, redirectUris.split(/\s+/).filter(Boolean).map(addressIn)),
  storage: ({ settings }) => (settings.platformStorage = !settings.platformStorage),
  rotate: rotateKey,
};

function toolView(site: Site, tool: Tool): object {
  const installation = installationOf(site, tool);
  const facts = {
    'Launch URL': tool.launchUrl,
    Issuer: installation.issuer,
    'Client ID': tool.clientId,
    'Deployment ID': installation.deploymentId,
    'Authentication URL': installation.authUrl,
    'Token URL': installation.tokenUrl,
    'Key set URL': installation.jwksUrl,
    'API key ID': installation.apiKey?.id,
    'API key secret': installation.apiKey?.secret,
    'Web service token': installation.serviceToken,
  };
  return {
    ...tool,
    facts: Object.entries(facts).flatMap(([name, value]) => (value ? { name, value } : [])),
  };
}

export function adminRoutes(site: Site): Router {
  const router = Router();

  router.get(`${PERSON}/admin`, (request, response) => {
    render(response, 'admin', {
      title: 'Administration',
      base: `${pathTo(adminOf(site, request))}/admin`,
      canvas: site.kind === 'canvas',
      platformStorage: site.settings.platformStorage,
      tools: site.state.tools.map((tool) => toolView(site, tool)),
    });
  });

  router.post(`${PERSON}/admin`, async (request, response) => {
    const person = adminOf(site, request);
    const fields = fieldsOf(request);
    await ACTIONS[fields.action ?? '']?.(site, fields);
    response.redirect(303, `${pathTo(person)}/admin`);
  });

  router.post(`${PERSON}/admin/register`, (request, response) => {
    const done = `${pathTo(adminOf(site, request))}/admin`;
    const { url, update } = fieldsOf(request);
    const src = registrationUrl(site, addressIn(url), findTool(site, update));
    render(response, 'register', { title: 'Register a tool', src, done });
  });

  return router;
}
