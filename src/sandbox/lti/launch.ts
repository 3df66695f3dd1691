import type { JWTPayload } from 'jose';
import { unixSeconds } from '../http.js';
import { found, Refusal, Tickets, type Site } from '../site.js';
import { courseOf, latestTool } from '../world/activities.js';
import { dashboardOf } from '../world/courses.js';
import { displayName, isStaff, mayEdit, mayEnter } from '../world/people.js';
import type { Activity, Course, Person, Placement, Tool } from '../world/records.js';
import { deploymentIn, toolById } from '../world/tools.js';
import { sign } from './keys.js';
import { LTI } from './vocabulary.js';

export interface LaunchRequest {
  person: Person;
  course?: Course;
  activity?: Activity;
  /** Where the tool is opened from, when not from an activity. */
  placement?: string;
  /** Opens this student's work, from Canvas's grader view or Moodle's gradebook. */
  reviewOf?: Person;
  /** The admin who is masquerading, or has logged in, as `person`. */
  actor?: Person;
  /** Moodle's "Switch role to student". */
  asStudent?: boolean;
  tool?: Tool;
  /** Whether the page around the frame offers platform storage. */
  platformStorage?: boolean;
  /** Alters the claims before they are signed. */
  claims?: (claims: JWTPayload) => void;
  /** Seconds by which the LMS's clock is ahead. */
  clockOffset?: number;
  forged?: boolean;
  /** The LMS posts this error in place of a token. */
  error?: string;
}

export interface Launch extends LaunchRequest {
  tool: Tool;
  deploymentId: string;
  /** The tool's settings for the placement it is opened from. */
  placed?: Placement;
  deepLinking: boolean;
  /** The activity whose content is being picked again. The tool is not told. */
  replaces?: Activity;
  preparedAt: number;
}

/** A form that the browser posts without a click. */
export interface AutoForm {
  action: string;
  fields: Partial<Record<string, string>>;
}

export const launches = new Tickets<Launch>('launch', 5);

/** Canvas's Deep Linking placements. Moodle has one picker, which goes by the first name here. */
export const PICKERS = [
  'assignment_selection',
  'link_selection',
  'module_menu_modal',
  'module_index_menu_modal',
  'course_assignments_menu',
];

function checkAccess(site: Site, launch: Launch): void {
  const { person, course, activity, reviewOf } = launch;
  const allowed = course
    ? mayEnter(course, person) &&
      (!launch.deepLinking || mayEdit(site, course, person)) &&
      (isStaff(course, person) ||
        (activity?.published !== false && (reviewOf ?? person) === person))
    : person.admin;
  if (!allowed) throw new Refusal(403, `${displayName(person)} is not allowed to open this.`);
}

/** Works out what a request launches, and refuses what the LMS would not offer. */
export function resolveLaunch(site: Site, request: LaunchRequest): Launch {
  let { activity, course } = request;
  const placement = request.placement ?? (activity ? undefined : 'course_navigation');
  const deepLinking = PICKERS.includes(placement ?? '');
  const tool = activity ? toolById(site, activity.clientId) : (request.tool ?? latestTool(site));
  if (activity) course = courseOf(site, activity);
  if (placement === 'account_navigation' && site.kind === 'canvas') course = undefined;
  else if (!course) throw new Refusal(400, 'This launch needs a course.');

  const placed = tool.placements.find((candidate) => candidate.placement === placement);
  if (site.kind === 'moodle' && course && !deepLinking) {
    activity ??= found(dashboardOf(course, tool), `This course has no ${tool.name} activity.`);
  } else if (placement) {
    found(placed, `${tool.name} was not registered for ${placement}.`);
  }
  if (activity) found(activity.linkId, 'This assignment is a gradebook column with no link.');
  const deploymentId = deploymentIn(tool, course ?? request.person);
  if (!deploymentId || !tool.enabled) {
    throw new Refusal(404, `${tool.name} is not installed and active here.`);
  }
  const target = deepLinking ? { activity: undefined, replaces: activity } : { activity };
  const resolved = { course, placement, placed, tool, deploymentId, deepLinking };
  const launch = { ...request, ...target, ...resolved, preparedAt: Date.now() };
  checkAccess(site, launch);
  return launch;
}

/** The claims that are the same in both systems. */
export function commonClaims(launch: Launch, issuedAt: number, seconds: number): JWTPayload {
  const iat = unixSeconds(issuedAt) + (launch.clockOffset ?? 0);
  return {
    iat,
    exp: iat + seconds,
    aud: launch.tool.clientId,
    sub: launch.person.sub,
    [`${LTI}version`]: '1.3.0',
    [`${LTI}deployment_id`]: launch.deploymentId,
    [`${LTI}message_type`]: launch.deepLinking ? 'LtiDeepLinkingRequest' : 'LtiResourceLinkRequest',
    ...personalClaims(launch.tool, launch.person),
  };
}

/** Name and e-mail, as far as the person has them and the tool may see them. */
export function personalClaims({ privacyLevel }: Tool, { name, email }: Person): JWTPayload {
  const [given, ...family] = name?.split(' ') ?? [];
  const sharesName = name && (privacyLevel === 'public' || privacyLevel === 'name_only');
  const sharesEmail = email && (privacyLevel === 'public' || privacyLevel === 'email_only');
  return {
    ...(sharesName && { name, given_name: given, family_name: family.join(' ') }),
    ...(sharesEmail && { email }),
  };
}

export async function signLaunch(site: Site, launch: Launch, claims: JWTPayload): Promise<string> {
  const copy = structuredClone(claims);
  launch.claims?.(copy);
  return sign(site, copy, launch.forged);
}
