import { settings } from '../../plumbing/settings.js';

export const CONSENT_RETURN_PATH = '/canvas/consent/return';

export const canvasRedirectUri = (): string => settings().PUBLIC_URL + CONSENT_RETURN_PATH;

export const DOWNLOAD_SCOPE = 'url:GET|/files/:file_id/download';
export const PAGE_SCOPE = 'url:GET|/api/v1/courses/:course_id/pages/:url_or_id';
export const PAGE_DATES_SCOPE = `${PAGE_SCOPE}/date_details`;

/** All that Itemwise asks of a Canvas API key. Every one only reads. */
export const CANVAS_SCOPES = [
  'url:GET|/api/v1/courses/:id',
  'url:GET|/api/v1/courses/:course_id/assignments',
  'url:GET|/api/v1/courses/:course_id/files',
  'url:GET|/api/v1/courses/:course_id/folders',
  'url:GET|/api/v1/courses/:course_id/modules',
  'url:GET|/api/v1/courses/:course_id/modules/:module_id/items',
  'url:GET|/api/v1/courses/:course_id/pages',
  PAGE_SCOPE,
  PAGE_DATES_SCOPE,
  'url:GET|/api/v1/files/:id/public_url',
  DOWNLOAD_SCOPE,
];

/** Older versions of Canvas lack these, and Itemwise can do without. */
export const OPTIONAL_SCOPES = [PAGE_DATES_SCOPE, DOWNLOAD_SCOPE];

/** The functions of the Moodle web service. */
export const MOODLE_FUNCTIONS = [
  'core_webservice_get_site_info',
  'core_course_get_contents',
  'core_course_get_courses_by_field',
  'mod_assign_get_assignments',
];

/** What the service account's role needs, beside `webservice/rest:use` at system level. */
export const MOODLE_CAPABILITIES = [
  'moodle/course:view',
  'moodle/course:viewhiddencourses',
  'mod/assign:view',
  'mod/book:read',
];
