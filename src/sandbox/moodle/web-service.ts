import { createHash } from 'node:crypto';
import { Router, type Request, type Response } from 'express';
import { fieldsOf, onRefusal, unixSeconds } from '../http.js';
import { renderLoginPage } from '../pages/render.js';
import { randomHex, Refusal, type Site } from '../site.js';
import { bytesOf, factsOf, isHidden, isLocked, textOf } from '../world/content.js';
import { findCourse } from '../world/courses.js';
import { firstSchool } from '../world/people.js';
import type { Content, Course } from '../world/records.js';
import { RELEASE, VERSION } from './addresses.js';
import { COURSE_START } from './claims.js';
import {
  asBlock,
  asHtml,
  courseContents,
  downloadsOf,
  FILES_PATH,
  isRestricted,
  storedFileJson,
} from './course-contents.js';

type Fields = Partial<Record<string, string>>;

const GENERAL = 'core\\exception\\moodle_exception';

const ERRORS = {
  invalidtoken: [GENERAL, 'Invalid token - token not found'],
  accessexception: ['webservice_access_exception', 'Access control exception'],
  errorcoursecontextnotvalid: [
    GENERAL,
    'You cannot execute functions in the course context. The context error message was: Course or activity not accessible.',
  ],
  invalidrecord: [
    'dml_missing_record_exception',
    "Can't find data record in database table course.",
  ],
  invalidparameter: [
    'core\\exception\\invalid_parameter_exception',
    'Invalid parameter value detected',
  ],
  missingparam: [GENERAL, 'A required parameter (token) was missing'],
  requireloginerror: [GENERAL, 'Course or activity not accessible.'],
  filenotfound: [GENERAL, 'Sorry, the requested file could not be found'],
} as const;

/** Every error but a missing file is sent with status 200. */
function failure(errorcode: keyof typeof ERRORS): Refusal {
  const [exception, message] = ERRORS[errorcode];
  return new Refusal(errorcode === 'filenotfound' ? 404 : 200, message, {
    exception,
    errorcode,
    message,
  });
}

/** The service account's token, made anew if the last one has gone. */
export const webServiceToken = ({ state }: Site): { value: string; expired: boolean } =>
  (state.webServiceToken ??= { value: randomHex(32), expired: false });

function authenticate(site: Site, given?: string): void {
  const token = site.state.webServiceToken;
  if (!token || token.value !== given) throw failure('invalidtoken');
  // An expired token is deleted on its first use, so the next call gives another error.
  if (token.expired) delete site.state.webServiceToken;
  if (token.expired || !site.settings.serviceAuthorised) throw failure('accessexception');
}

const mayRead = ({ settings }: Site, course: Course): boolean =>
  course.serviceAccess && (course.published || settings.serviceSeesHiddenCourses);

const mayOpen = ({ settings }: Site, course: Course, content: Content): boolean =>
  settings.serviceSeesHidden || !(isHidden(course, content) || isRestricted(content));

const courseJson = (course: Course): object => ({
  id: Number(course.id),
  fullname: asHtml(course.title),
  shortname: asHtml(course.label),
});

async function assignmentJson(site: Site, course: Course, content: Content): Promise<object> {
  const { id, name, unlockAt } = content;
  const withheld = unlockAt !== undefined && isLocked(content);
  return {
    id: Number(id),
    cmid: Number(id),
    course: Number(course.id),
    name: asHtml(name),
    duedate: 0,
    allowsubmissionsfromdate: unixSeconds(unlockAt ?? 0),
    grade: 100,
    timemodified: unixSeconds(factsOf(content).modifiedAt),
    ...(!withheld && {
      intro: await textOf(content),
      introformat: 1,
      introfiles: [],
      introattachments: downloadsOf(content).map((file) => storedFileJson(site, content, file)),
    }),
  };
}

async function assignments(site: Site, fields: Fields): Promise<object> {
  const courses = [];
  const warnings = [];
  for (const [name, id] of Object.entries(fields)) {
    if (!name.startsWith('courseids[')) continue;
    const course = findCourse(site, id);
    if (course && mayRead(site, course) && fields.includenotenrolledcourses === '1') {
      const listed = course.contents
        .filter((content) => content.kind === 'assignment' && mayOpen(site, course, content))
        .map((content) => assignmentJson(site, course, content));
      courses.push({ ...courseJson(course), assignments: await Promise.all(listed) });
    } else {
      const message = 'User is not enrolled or does not have requested capability';
      warnings.push({ item: 'course', itemid: Number(id), warningcode: '2', message });
    }
  }
  return { courses, warnings };
}

const FUNCTIONS: Record<string, (site: Site, fields: Fields) => unknown> = {
  core_webservice_get_site_info: (site) => ({
    sitename: firstSchool(site).name,
    username: 'service',
    fullname: 'Sample Service Account',
    userid: 0,
    siteurl: site.url,
    functions: site.settings.serviceFunctions.map((name) => ({ name, version: VERSION })),
    downloadfiles: Number(site.settings.downloadFiles),
    uploadfiles: 0,
    release: RELEASE,
    version: VERSION,
    userprivateaccesskey: randomHex(32),
    userissiteadmin: false,
  }),
  core_course_get_contents: (site, { courseid = '' }) => {
    if (!/^\d+$/.test(courseid)) throw failure('invalidparameter');
    const course = findCourse(site, courseid);
    if (!course) throw failure('invalidrecord');
    if (!mayRead(site, course)) throw failure('errorcoursecontextnotvalid');
    return courseContents(site, course);
  },
  core_course_get_courses_by_field: (site, { field, value = '' }) => {
    if (field !== 'id' && field !== 'ids') throw failure('invalidparameter');
    const courses = site.state.courses
      .filter((course) => value.split(',').includes(course.id))
      .filter(({ published }) => published || site.settings.serviceSeesHiddenCourses)
      .map((course) => ({
        ...courseJson(course),
        displayname: asHtml(course.title),
        summary: course.syllabus,
        summaryformat: 1,
        summaryfiles: [],
        startdate: unixSeconds(COURSE_START),
        enddate: 0,
        visible: Number(course.published),
      }));
    return { courses, warnings: [] };
  },
  mod_assign_get_assignments: assignments,
};

async function download(site: Site, request: Request, response: Response): Promise<void> {
  const { token } = fieldsOf(request);
  if (!token) throw failure('missingparam');
  authenticate(site, token);
  if (!site.settings.webServices || !site.settings.downloadFiles) throw failure('accessexception');
  const [contextId, ...path] = request.params.path as string[];
  const course = site.state.courses.find(({ contents }) =>
    contents.some(({ id }) => id === contextId),
  );
  const content = course?.contents.find(({ id }) => id === contextId);
  const part = content && new Map(downloadsOf(content)).get(path.join('/'));
  if (!course || !content || !part) throw failure('filenotfound');
  const hiddenPart = part.hidden && !site.settings.serviceSeesHidden;
  if (!mayRead(site, course) || !mayOpen(site, course, content) || hiddenPart) {
    throw failure('requireloginerror');
  }
  if (part.loginPage) return renderLoginPage(response);

  const bytes = await bytesOf(part).catch(() => Promise.reject(failure('filenotfound')));
  response.attachment(path.at(-1)).set('Content-Security-Policy', "default-src 'none'; sandbox");
  if (content.kind === 'page') response.send(asBlock(String(bytes)));
  else if (content.kind === 'book') {
    const heading = `${content.parts.indexOf(part) + 1}. ${asHtml(part.name)}`;
    response.send(`<h3>${heading}</h3>${asBlock(String(bytes))}`);
  } else response.set('ETag', `"${createHash('sha1').update(bytes).digest('hex')}"`).send(bytes);
}

export function webServiceRoutes(site: Site): Router {
  const router = Router();

  router.all('/webservice/rest/server.php', async (request, response) => {
    const fields = fieldsOf(request);
    const { wstoken, wsfunction = '', moodlewsrestformat } = fields;
    if (!site.settings.webServices) return void response.status(403).type('html').send('');
    if (moodlewsrestformat !== 'json') {
      return void response
        .attachment('response.xml')
        .send('<?xml version="1.0" encoding="UTF-8" ?>\n<RESPONSE/>\n');
    }
    authenticate(site, wstoken);
    const call = site.settings.serviceFunctions.includes(wsfunction) && FUNCTIONS[wsfunction];
    if (!call) throw failure('accessexception');
    response.json(await call(site, fields));
  });

  router.all(`${FILES_PATH}/*path`, (request, response) => download(site, request, response));

  return router.use(
    onRefusal(({ message: error, body }, response, request) => {
      if (!request.path.startsWith(FILES_PATH)) return response.json(body);
      const { errorcode } = body as { errorcode: string };
      response.json({
        error,
        errorcode,
        stacktrace: null,
        debuginfo: null,
        reproductionlink: null,
      });
    }),
  );
}
