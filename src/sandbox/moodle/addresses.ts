import type { Site } from '../site.js';
import type { Column, Course, Tool } from '../world/records.js';
import { toolById } from '../world/tools.js';

export const PATHS = {
  auth: '/mod/lti/auth.php',
  token: '/mod/lti/token.php',
  jwks: '/mod/lti/certs.php',
  configuration: '/mod/lti/openid-configuration.php',
};

export const SERVICES_PATH = '/mod/lti/services.php';
export const VERSION = '2024100700';
export const RELEASE = '4.5 (Build: 20241007)';

/** The tool's row number, which is also its deployment id. */
export const typeIdOf = (tool: Tool): string => tool.deployments[0]?.id ?? '';

export const lineItemsUrl = (site: Site, course: Course, tool: Tool): string =>
  `${site.url}${SERVICES_PATH}/${course.id}/lineitems?type_id=${typeIdOf(tool)}`;

export const lineItemUrl = (site: Site, course: Course, column: Column): string =>
  lineItemsUrl(site, course, toolById(site, column.clientId)).replace(
    '?',
    `/${column.id}/lineitem?`,
  );

export const rosterUrl = (site: Site, course: Course, tool: Tool): string =>
  `${site.url}${SERVICES_PATH}/CourseSection/${course.id}/bindings/${typeIdOf(tool)}/memberships`;
