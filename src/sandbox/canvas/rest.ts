import { Router } from 'express';
import { fieldsOf, onRefusal, urlOf } from '../http.js';
import type { Site } from '../site.js';
import { factsOf } from '../world/content.js';
import { findCourse } from '../world/courses.js';
import { mayEnter } from '../world/people.js';
import type { Content } from '../world/records.js';
import { notFound, paged, sendJson } from './api.js';
import {
  assignmentsJson,
  itemJson,
  itemsOf,
  moduleJson,
  ofKind,
  pageDatesJson,
  pageJson,
  sectionsOf,
  slugOf,
  type Call,
} from './course-contents.js';
import {
  downloadRoutes,
  fileJson,
  filesOf,
  findFile,
  foldersJson,
  forbidden,
  mayDownload,
  signedUrl,
} from './files.js';
import { authenticate, DOWNLOAD_PATH, scopeFor } from './oauth.js';

const COURSE = '/api/v1/courses/:course_id';
const PUBLIC_URL_PATH = '/api/v1/files/:id/public_url';

function exists<T>(value: T | undefined): T {
  if (value === undefined) throw notFound();
  return value;
}

const listOf = <T>(call: Call, rows: T[], json: (row: T) => unknown): Promise<unknown[]> =>
  Promise.all(paged(call.site, call.response, rows).map(json));

function matchingFiles(call: Call): Content[] {
  const types = urlOf(call.request).searchParams.getAll('content_types[]');
  const term = fieldsOf(call.request).search_term?.toLowerCase() ?? '';
  const fits = (type: string): boolean =>
    types.length === 0 || types.some((wanted) => `${type}/`.startsWith(`${wanted}/`));
  return ofKind(call, 'file').filter(
    (file) => file.name.toLowerCase().includes(term) && fits(factsOf(file).type),
  );
}

function pageNamed(call: Call): Content {
  const wanted = call.request.params.url_or_id;
  return exists(
    ofKind(call, 'page').find((page) =>
      [slugOf(page), page.id, `page_id:${page.id}`].some((name) => name === wanted),
    ),
  );
}

/** The endpoints within a course, by the path that also names their scope. */
const ENDPOINTS: Record<string, (call: Call) => unknown> = {
  '/api/v1/courses/:id': ({ course, includes }) => ({
    id: BigInt(course.id),
    name: course.title,
    course_code: course.label,
    workflow_state: course.published ? 'available' : 'unpublished',
    ...(includes.includes('syllabus_body') && { syllabus_body: course.syllabus || null }),
  }),
  [`${COURSE}/files`]: (call) =>
    listOf(call, matchingFiles(call), (file) =>
      fileJson(call.site, call.course, file, call.person),
    ),
  [`${COURSE}/files/:id`]: ({ site, course, person, request }) =>
    fileJson(
      site,
      course,
      exists(filesOf(course).find(({ id }) => id === request.params.id)),
      person,
    ),
  [`${COURSE}/folders`]: ({ site, response, course }) => paged(site, response, foldersJson(course)),
  [`${COURSE}/modules`]: (call) =>
    listOf(call, sectionsOf(call), (section) => moduleJson(call, section)),
  [`${COURSE}/modules/:module_id/items`]: (call) => {
    const section = exists(sectionsOf(call).find(({ id }) => id === call.request.params.module_id));
    return listOf(call, itemsOf(call, section), (item) => itemJson(call, item));
  },
  [`${COURSE}/pages`]: (call) =>
    listOf(call, ofKind(call, 'page'), (page) =>
      pageJson(call, page, call.includes.includes('body')),
    ),
  [`${COURSE}/pages/:url_or_id`]: (call) => pageJson(call, pageNamed(call), true),
  [`${COURSE}/pages/:url_or_id/date_details`]: (call) => pageDatesJson(pageNamed(call)),
  [`${COURSE}/assignments`]: async (call) =>
    paged(call.site, call.response, await assignmentsJson(call)),
};

export const API_SCOPES = [...Object.keys(ENDPOINTS), PUBLIC_URL_PATH, DOWNLOAD_PATH].map(scopeFor);

export function restRoutes(site: Site): Router {
  const router = Router();

  for (const [path, answer] of Object.entries(ENDPOINTS)) {
    router.get(path, async (request, response) => {
      const { person, allowIncludes } = authenticate(site, request, path);
      const course = exists(findCourse(site, request.params.course_id ?? request.params.id));
      if (!mayEnter(course, person)) throw forbidden(site);
      const includes = allowIncludes ? urlOf(request).searchParams.getAll('include[]') : [];
      sendJson(response, await answer({ site, course, person, request, response, includes }));
    });
  }

  router.get(PUBLIC_URL_PATH, (request, response) => {
    const { person } = authenticate(site, request, PUBLIC_URL_PATH);
    const [course, file] = exists(findFile(site, request.params.id));
    if (!mayDownload(course, file, person)) throw forbidden(site);
    response.json({ public_url: signedUrl(site, file) });
  });

  router.use('/api/v1', () => {
    throw notFound();
  });

  return router.use(
    downloadRoutes(site),
    onRefusal(({ body, message }, response) => response.json(body ?? { errors: [{ message }] })),
  );
}
