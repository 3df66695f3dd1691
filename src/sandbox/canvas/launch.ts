import { Router } from 'express';
import type { JWTPayload } from 'jose';
import { fieldsOf, onRefusal, withQuery } from '../http.js';
import { keptDetails, pickers, readResponse, selectionUrl } from '../lti/deep-linking.js';
import { commonClaims, launches, signLaunch, type AutoForm, type Launch } from '../lti/launch.js';
import { AGS_CLAIM, agsScopes, DEEP_LINKING, LTI, NRPS_CLAIM, SCOPES } from '../lti/vocabulary.js';
import { sendAutoForm } from '../pages/render.js';
import { originOf, Refusal, type Site } from '../site.js';
import { addActivity, columnsOf } from '../world/activities.js';
import { schoolOf } from '../world/people.js';
import type { Activity, Course } from '../world/records.js';
import { findTool } from '../world/tools.js';
import { issuerOf, lineItemUrl, PATHS, servicesUrl } from './addresses.js';
import { launchRoles } from './roles.js';
import { customClaim } from './variables.js';

const AUTHORIZE_PATH = '/api/lti/authorize';
const REQUIRED =
  'client_id login_hint lti_message_hint nonce prompt redirect_uri response_mode response_type scope'.split(
    ' ',
  );

const submissionUrl = ({ course, activity, reviewOf }: Launch): string | undefined =>
  course && activity && columnsOf(course, activity)[0]?.grades[reviewOf?.id ?? '']?.reviewUrl;

const targetOf = (launch: Launch): string =>
  submissionUrl(launch) ?? launch.activity?.url ?? launch.placed?.url ?? launch.tool.launchUrl;

/** SpeedGrader launches a submission's bare address: no link, line item or link's custom values. */
const linkOf = (launch: Launch): Activity | undefined =>
  submissionUrl(launch) ? undefined : launch.activity;

const storageTarget = ({ settings }: Site, launch: Launch): string | undefined =>
  launch.platformStorage ? settings.storageTarget : undefined;

export const loginForm = (site: Site, launch: Launch): AutoForm => ({
  action: launch.tool.loginUrl,
  fields: {
    iss: issuerOf(site),
    login_hint: launch.person.sub,
    client_id: launch.tool.clientId,
    [site.settings.deploymentParameter]: launch.deploymentId,
    target_link_uri: targetOf(launch),
    lti_message_hint: launches.issue(site, launch),
    canvas_environment: 'prod',
    canvas_region: 'us-east-1',
    lti_storage_target: storageTarget(site, launch),
  },
});

function courseClaims(site: Site, launch: Launch, course: Course): JWTPayload {
  const { tool } = launch;
  const activity = linkOf(launch);
  const column = activity && columnsOf(course, activity)[0];
  const scope = agsScopes(tool.scopes);
  return {
    [`${LTI}context`]: {
      id: course.contextId,
      label: course.label,
      title: course.title,
      type: ['http://purl.imsglobal.org/vocab/lis/v2/course#CourseOffering'],
    },
    ...(scope.length > 0 && {
      [AGS_CLAIM]: {
        scope,
        lineitems: `${servicesUrl(site, course)}/line_items`,
        lineitem: column && lineItemUrl(site, course, column),
      },
    }),
    ...(tool.scopes.includes(SCOPES.roster) && {
      [NRPS_CLAIM]: {
        context_memberships_url: `${servicesUrl(site, course)}/names_and_roles`,
        service_versions: ['2.0'],
      },
    }),
  };
}

function claimsOf(site: Site, launch: Launch): JWTPayload {
  const { person, course, placement } = launch;
  const activity = linkOf(launch);
  const school = schoolOf(site, course ?? person);
  const origin = originOf(site, course ?? person);
  const context = course ? { id: course.contextId, title: course.title } : undefined;
  const account = { id: school.guid.slice(0, 40), title: school.name };
  const message = launch.deepLinking
    ? {
        [`${DEEP_LINKING}deep_linking_settings`]: {
          deep_link_return_url: withQuery(`${origin}/courses/${course?.id}/deep_linking_response`, {
            data: pickers.issue(site, launch),
          }),
          accept_types: ['ltiResourceLink'],
          accept_presentation_document_targets: ['iframe', 'window'],
          accept_media_types: 'application/vnd.ims.lti.v1.ltilink',
          accept_multiple: placement !== 'assignment_selection',
          auto_create: placement !== 'assignment_selection',
        },
      }
    : {
        // A launch with no link borrows its context's id, which no line item can be attached to.
        [`${LTI}resource_link`]: activity
          ? { id: activity.linkId, title: activity.title, description: activity.description }
          : { ...(context ?? account), description: null },
      };
  return {
    ...commonClaims(launch, launch.preparedAt, 3600),
    iss: issuerOf(site),
    azp: launch.tool.clientId,
    locale: 'en',
    [`${LTI}target_link_uri`]: targetOf(launch),
    [`${LTI}roles`]: launchRoles(site, person, course),
    [`${LTI}custom`]: customClaim(site, launch, activity),
    [`${LTI}tool_platform`]: {
      guid: school.guid,
      name: school.name,
      version: 'cloud',
      product_family_code: 'canvas',
    },
    [`${LTI}launch_presentation`]: {
      document_target: 'iframe',
      return_url: `${origin}/as/${person.id}${course ? `/courses/${course.id}` : ''}`,
      locale: 'en',
    },
    'https://www.instructure.com/placement': placement ?? null,
    ...(course
      ? courseClaims(site, launch, course)
      : { [`${LTI}context`]: { ...account, type: ['Account'] } }),
    ...message,
  };
}

/** Canvas lets a redirect URI carry query parameters beyond the registered ones. */
function matchesRedirect(registered: string, given: string): boolean {
  const [base, query] = registered.split('?');
  const [givenBase, givenQuery] = given.split('?');
  const parameters = new URLSearchParams(givenQuery);
  return (
    base === givenBase &&
    [...new URLSearchParams(query)].every(([name, value]) => parameters.get(name) === value)
  );
}

async function authorize(site: Site, query: Partial<Record<string, string>>): Promise<AutoForm> {
  const { redirect_uri: action = '', state, nonce } = query;
  const tool = findTool(site, query.client_id);
  if (!tool) throw new Refusal(400, 'Invalid client_id');
  if (!tool.redirectUris.some((uri) => matchesRedirect(uri, action))) {
    throw new Refusal(400, 'Invalid redirect_uri');
  }
  const fail = (error: string, error_description: string): AutoForm => ({
    action,
    fields: { error, error_description, state },
  });
  const missing = REQUIRED.filter((name) => !query[name]);
  if (missing.length > 0) {
    return fail(
      'invalid_request_object',
      `The following parameters are missing: ${missing.join()}`,
    );
  }
  if (query.scope !== 'openid')
    return fail('invalid_request_object', "The 'scope' must be 'openid'");
  const launch = launches.spend(site, query.lti_message_hint);
  if (!launch)
    return fail('launch_no_longer_valid', 'The launch has either expired or already been consumed');
  if (launch.error) return fail(launch.error, 'The launch could not be authorised');
  if (launch.person.sub !== query.login_hint) {
    return fail('login_required', 'Must have an active user session');
  }
  if (launch.tool !== tool || !tool.enabled) {
    return fail('unauthorized_client', 'Client not authorized in requested context');
  }
  const id_token = await signLaunch(site, launch, { ...claimsOf(site, launch), nonce });
  return { action, fields: { id_token, state, lti_storage_target: storageTarget(site, launch) } };
}

export function launchRoutes(site: Site): Router {
  const router = Router();

  // The shared login host sends the browser on to the school's own.
  router.all(PATHS.auth, (request, response) => {
    const query = fieldsOf(request);
    const launch = launches.read(site, query.lti_message_hint);
    const origin = launch ? originOf(site, launch.course ?? launch.person) : site.url;
    response.redirect(withQuery(origin + AUTHORIZE_PATH, query));
  });

  router.get(AUTHORIZE_PATH, async (request, response) => {
    sendAutoForm(response, await authorize(site, fieldsOf(request)));
  });

  router.post('/courses/:id/deep_linking_response', async (request, response) => {
    const { data, JWT } = fieldsOf(request);
    const launch = pickers.read(site, data);
    const course = launch?.course;
    if (!launch || course?.id !== request.params.id) throw new Refusal(400, 'Invalid data');
    const { links, message } = await readResponse(site, launch, JWT, {
      audience: issuerOf(site),
      requiredClaims: ['nonce', 'iat', 'exp'],
    });
    if (links.some(({ lineItem }) => lineItem && lineItem.scoreMaximum === undefined)) {
      throw new Refusal(400, 'lineItem.scoreMaximum is a required field');
    }
    const isAssignment = launch.placement === 'assignment_selection';
    const items = links.map((item) => ({
      ...keptDetails(launch, item),
      // An assignment has a column, whether or not the tool asked for one.
      ...(isAssignment && !item.lineItem && { points: 0 }),
      ...(item.lineItem?.label && { title: item.lineItem.label }),
      published: false,
      newWindow: item.window?.targetName === '_blank',
      unlockAt: item.available?.startDateTime ?? undefined,
      lockAt: item.available?.endDateTime ?? undefined,
      dueAt: item.submission?.endDateTime ?? undefined,
    }));

    // A lone link for a module goes back to the dialog, where the teacher must still add it.
    const isLoneLink =
      launch.placement === 'link_selection' && links.length === 1 && !links[0]!.lineItem;
    const waitsForSave = isAssignment || isLoneLink;
    const created = waitsForSave ? [] : items.map((item) => addActivity(site, course, item));
    const selection = { launch, items: waitsForSave ? items.slice(0, 1) : [], created, message };
    response.redirect(303, selectionUrl(site, originOf(site, course), selection));
  });

  return router.use(
    onRefusal(({ message }, response) => response.json({ status: 'bad_request', message })),
  );
}
