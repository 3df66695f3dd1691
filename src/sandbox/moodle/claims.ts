import type { JWTPayload } from 'jose';
import { parseHtml } from '../client/html.js';
import { isoSeconds, unixSeconds, withQuery } from '../http.js';
import { pickers } from '../lti/deep-linking.js';
import { commonClaims, type Launch } from '../lti/launch.js';
import {
  AGS_CLAIM,
  agsScopes,
  DEEP_LINKING,
  LTI,
  NRPS_CLAIM,
  OUTCOME_CLAIM,
  ROLE,
  SCOPES,
} from '../lti/vocabulary.js';
import { randomHex, type Site } from '../site.js';
import { columnsOf } from '../world/activities.js';
import { firstSchool, isStaff } from '../world/people.js';
import type { Activity, Course, Person, Tool } from '../world/records.js';
import { lineItemsUrl, lineItemUrl, rosterUrl, typeIdOf, VERSION } from './addresses.js';

export const RETURN_PATH = '/mod/lti/contentitem_return.php';
export const COURSE_START = '2026-09-01T00:00:00Z';

export const usernameOf = (person: Person): string => `user${person.id}`;

export const targetOf = ({ activity, placed, deepLinking, tool }: Launch): string =>
  (deepLinking ? placed?.url : activity?.url) || tool.launchUrl;

/** Moodle flattens HTML to text by putting bold in capitals. */
function flatten(html: string): string {
  const { body } = parseHtml(html);
  for (const bold of body.querySelectorAll('b, strong')) {
    bold.textContent = bold.textContent.toUpperCase();
  }
  return body.textContent;
}

function rolesOf(course: Course, { person, asStudent }: Launch): { uris: string[]; short: string } {
  const role = isStaff(course, person) && !asStudent ? 'Instructor' : 'Learner';
  const membership = `${ROLE}membership#${role}`;
  if (!person.admin || asStudent) return { uris: [membership], short: role };
  return {
    uris: [
      `${ROLE}institution/person#Administrator`,
      membership,
      `${ROLE}system/person#Administrator`,
    ],
    short: `${role},urn:lti:sysrole:ims/lis/Administrator,urn:lti:instrole:ims/lis/Administrator`,
  };
}

function customClaim(course: Course, launch: Launch): Record<string, string | null> {
  const { person, activity, tool } = launch;
  const variables = new Map(
    Object.entries({
      '$Context.id': course.id,
      '$Context.title': course.title,
      '$Context.label': course.label,
      '$Context.id.history': course.history.join(),
      '$Context.sourcedId': '',
      '$Context.longDescription': parseHtml(course.syllabus).body.textContent,
      '$Context.timeFrame.begin': String(unixSeconds(COURSE_START)),
      '$CourseSection.timeFrame.begin': isoSeconds(COURSE_START, '+00:00'),
      '$CourseSection.timeFrame.end': '',
      '$ResourceLink.id': activity?.linkId ?? null,
      '$ResourceLink.title': activity?.title ?? null,
      '$User.id': person.id,
      '$User.username': usernameOf(person),
      '$Person.address.timezone': person.timezone ?? '99',
      '$Membership.role': rolesOf(course, launch).short,
      '$Moodle.Person.userGroupIds': '',
    }),
  );
  // The registration's value wins a clash, and a mixed-case name arrives twice.
  return Object.fromEntries(
    Object.entries({ ...activity?.custom, ...tool.custom }).flatMap(([name, text]) => {
      const value = variables.has(text) ? (variables.get(text) ?? null) : text;
      return [name.toLowerCase().replace(/[^a-z0-9]/g, '_'), name].map((key) => [key, value]);
    }),
  );
}

export function outcomeClaim(site: Site, tool: Tool, activity: Activity, person: Person): object {
  const data = {
    instanceid: activity.linkId,
    userid: person.id,
    typeid: typeIdOf(tool),
    launchid: 1,
  };
  return {
    lis_result_sourcedid: JSON.stringify({ data, hash: randomHex(64) }),
    lis_outcome_service_url: `${site.url}/mod/lti/service.php`,
  };
}

function lineItemOf(site: Site, course: Course, activity?: Activity): string | undefined {
  const [column, second] = activity ? columnsOf(course, activity) : [];
  if (!column || second) return undefined;
  return column.coupled ? lineItemUrl(site, course, column) : '';
}

function linkClaims(site: Site, course: Course, activity: Activity, launch: Launch): JWTPayload {
  const { person, tool, reviewOf } = launch;
  const { linkId: id, title, description } = activity;
  return {
    [`${LTI}resource_link`]: { title, description: flatten(description), id },
    [`${LTI}launch_presentation`]: {
      locale: 'en',
      document_target: activity.newWindow ? 'window' : 'iframe',
      return_url: `${site.url}/as/${person.id}/courses/${course.id}?sesskey=${randomHex(10)}`,
    },
    ...(columnsOf(course, activity).some(({ coupled }) => coupled) && {
      [OUTCOME_CLAIM]: outcomeClaim(site, tool, activity, person),
    }),
    ...(reviewOf && {
      [`${LTI}message_type`]: 'LtiSubmissionReviewRequest',
      [`${LTI}for_user`]: { user_id: reviewOf.id },
    }),
  };
}

const pickerClaims = (site: Site, course: Course, launch: Launch): JWTPayload => ({
  [`${LTI}launch_presentation`]: { locale: 'en' },
  [`${DEEP_LINKING}deep_linking_settings`]: {
    accept_types: ['ltiResourceLink'],
    accept_presentation_document_targets: ['frame', 'iframe', 'window'],
    accept_copy_advice: false,
    accept_multiple: true,
    accept_unsigned: false,
    auto_create: false,
    can_confirm: false,
    deep_link_return_url: withQuery(site.url + RETURN_PATH, {
      course: course.id,
      id: typeIdOf(launch.tool),
      sesskey: pickers.issue(site, launch),
    }),
    title: launch.tool.name,
    text: '',
  },
});

export function claimsOf(site: Site, course: Course, launch: Launch): JWTPayload {
  const { person, activity, tool } = launch;
  const common = commonClaims(launch, Date.now(), 60);
  const school = firstSchool(site);
  const scope = agsScopes(tool.scopes);
  const inUse = course.activities.some(({ clientId }) => clientId === tool.clientId);
  const roster = inUse && tool.scopes.includes(SCOPES.roster) && rosterUrl(site, course, tool);
  return {
    ...common,
    iss: site.url,
    [`${LTI}target_link_uri`]: targetOf(launch),
    [`${LTI}lis`]: { person_sourcedid: '', course_section_sourcedid: '' },
    [`${LTI}roles`]: rolesOf(course, launch).uris,
    [`${LTI}context`]: {
      id: course.id,
      label: course.label,
      title: course.title,
      type: ['CourseSection'],
    },
    [`${LTI}ext`]: {
      ...('name' in common && { user_username: usernameOf(person) }),
      lms: 'moodle-2',
    },
    [`${LTI}tool_platform`]: {
      product_family_code: 'moodle',
      version: VERSION,
      guid: school.guid,
      name: 'sandbox',
      description: school.name,
    },
    [`${LTI}custom`]: {
      ...customClaim(course, launch),
      ...(roster && { context_memberships_url: roster }),
    },
    ...(scope.length > 0 && {
      [AGS_CLAIM]: {
        scope,
        lineitems: lineItemsUrl(site, course, tool),
        lineitem: lineItemOf(site, course, activity),
      },
    }),
    ...(roster && {
      [NRPS_CLAIM]: { context_memberships_url: roster, service_versions: ['1.0', '2.0'] },
    }),
    ...(activity ? linkClaims(site, course, activity, launch) : pickerClaims(site, course, launch)),
  };
}
