import { PLACEMENTS } from './canvas/registration.js';
import { API_SCOPES } from './canvas/rest.js';
import { flavourOf } from './flavours.js';
import { invitationUrl } from './lti/registration.js';
import { SCOPES } from './lti/vocabulary.js';
import { webServiceToken } from './moodle/web-service.js';
import { loginOriginOf, originOf, randomHex, type Site } from './site.js';
import { firstSchool } from './world/people.js';
import type { ApiKey, School, Tool } from './world/records.js';
import { addTool, deploy, newCanvasKeyId, type ToolDetails } from './world/tools.js';

export interface ManualRegistration {
  loginUrl: string;
  launchUrl: string;
  jwksUrl: string;
  redirectUris?: string[];
  /** With this, Canvas also makes an API key. */
  oauthRedirectUri?: string;
  customParameters?: Record<string, string>;
  /** LTI scopes and Canvas's `url:` scopes. A sort that is not named is granted in full. */
  scopes?: string[];
  name?: string;
  school?: School;
}

/** What an administrator copies from the LMS into the tool. */
export interface Installation {
  issuer: string;
  clientId: string;
  deploymentId: string;
  guid: string;
  authUrl: string;
  tokenUrl: string;
  jwksUrl: string;
  apiBaseUrl: string;
  apiKey?: { id: string; secret: string };
  serviceToken?: string;
  tool: Tool;
}

/** Makes the tool's Canvas API key, or changes it and keeps its id and secret. */
export function addApiKey(
  site: Site,
  tool: Tool,
  redirectUri: string,
  scopes = API_SCOPES,
): ApiKey {
  const key = tool.apiKey ?? {
    id: newCanvasKeyId(site),
    secret: randomHex(64),
    allowIncludes: true,
  };
  return (tool.apiKey = { ...key, redirectUri, scopes: [...scopes] });
}

export function installationOf(site: Site, tool: Tool, school = firstSchool(site)): Installation {
  const flavour = flavourOf(site);
  const apiBaseUrl = originOf(site, { schoolId: school.id });
  return {
    issuer: flavour.issuer(site),
    clientId: tool.clientId,
    deploymentId: deploy(site, tool, school),
    guid: school.guid,
    authUrl: loginOriginOf(site) + flavour.paths.auth,
    tokenUrl: loginOriginOf(site) + flavour.paths.token,
    jwksUrl: loginOriginOf(site) + flavour.paths.jwks,
    apiBaseUrl,
    apiKey: tool.apiKey && { id: tool.apiKey.id, secret: tool.apiKey.secret },
    serviceToken: site.kind === 'moodle' ? webServiceToken(site).value : undefined,
    tool,
  };
}

/**
 * Registers a tool by hand and switches it on. A tool of the same name is updated in place, and
 * its links follow it if it has moved to another port.
 */
export function installTool(site: Site, registration: ManualRegistration): Installation {
  const { name = 'Itemwise', loginUrl, launchUrl, jwksUrl, oauthRedirectUri } = registration;
  const asked = (prefix: string): string[] | undefined => {
    const scopes = registration.scopes?.filter((scope) => scope.startsWith(prefix));
    return scopes?.length ? scopes : undefined;
  };
  const placements = site.kind === 'canvas' ? PLACEMENTS : ['assignment_selection'];
  const details: ToolDetails = {
    ...{ name, loginUrl, launchUrl, jwksUrl },
    redirectUris: registration.redirectUris ?? [launchUrl],
    custom: { ...registration.customParameters },
    scopes: asked('https:') ?? Object.values(SCOPES),
    privacyLevel: 'public',
    placements: placements.map((placement) => ({ placement })),
  };
  const tool = site.state.tools.find((other) => other.name === name) ?? addTool(site, details);
  const [from, to] = [tool.launchUrl, launchUrl].map((url) => `${new URL(url).origin}/`);
  for (const activity of site.state.courses.flatMap(({ activities }) => activities)) {
    if (from && to && activity.url?.startsWith(from))
      activity.url = to + activity.url.slice(from.length);
  }
  Object.assign(tool, details, { enabled: true, inChooser: true });
  if (site.kind === 'canvas' && oauthRedirectUri)
    addApiKey(site, tool, oauthRedirectUri, asked('url:'));
  return installationOf(site, tool, registration.school);
}

/** The address that starts Dynamic Registration at a tool. Only Moodle can update. */
export const registrationUrl = (site: Site, toolUrl: string, update?: Tool): string =>
  invitationUrl(site, toolUrl, flavourOf(site).paths.configuration, update);
