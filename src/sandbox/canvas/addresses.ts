import { originOf, type Site } from '../site.js';
import type { Column, Course } from '../world/records.js';

/** Every cloud customer shares this name. Nothing is ever requested from it. */
const CLOUD_ISSUER = 'https://canvas.instructure.com';

export const issuerOf = (site: Site): string => (site.settings.ownIssuer ? site.url : CLOUD_ISSUER);

export const PATHS = {
  auth: '/api/lti/authorize_redirect',
  token: '/login/oauth2/token',
  jwks: '/api/lti/security/jwks',
  configuration: '/api/lti/security/openid-configuration',
};

export const servicesUrl = (site: Site, course: Course): string =>
  `${originOf(site, course)}/api/lti/courses/${course.id}`;

export const lineItemUrl = (site: Site, course: Course, column: Column): string =>
  `${servicesUrl(site, course)}/line_items/${column.id}`;
