import { Router, type Request, type Response } from 'express';
import { fieldsOf, isoSeconds, onRefusal, urlOf } from '../http.js';
import { originOf, type Site } from '../site.js';
import { columnsOf } from '../world/activities.js';
import { factsOf, textOf } from '../world/content.js';
import { findCourse } from '../world/courses.js';
import { isStaff, mayEnter } from '../world/people.js';
import type { Content, Course, Person, Section } from '../world/records.js';
import { notFound, paged, sendJson } from './api.js';
import {
  datesJson,
  downloadRoutes,
  fileJson,
  filesOf,
  findFile,
  forbidden,
  lockedFor,
  mayDownload,
  signedUrl,
} from './files.js';
import { authenticate, DOWNLOAD_PATH, scopeFor } from './oauth.js';

const COURSE = '/api/v1/courses/:course_id';
const PUBLIC_URL_PATH = '/api/v1/files/:id/public_url';

const ITEM_TYPES: Partial<Record<Content['kind'], string>> = {
  file: 'File',
  page: 'Page',
  assignment: 'Assignment',
  label: 'SubHeader',
  url: 'ExternalUrl',
};

const SUBMISSION_TYPES = { none: 'online_upload', classic: 'online_quiz', new: 'external_tool' };

interface Call {
  site: Site;
  course: Course;
  person: Person;
  request: Request;
  response: Response;
  /** The `include[]` values that the key honours. */
  includes: string[];
}

function exists<T>(value: T | undefined): T {
  if (value === undefined) throw notFound();
  return value;
}

const slugOf = ({ name }: Content): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

/** A file can be published and hidden. Anything else that is hidden is unpublished. */
const isPublished = ({ kind, hidden, locked }: Content): boolean =>
  !locked && (kind === 'file' || !hidden);

const visible = ({ course, person }: Call): Content[] =>
  course.contents.filter(
    (content) => isStaff(course, person) || !(content.hidden || content.locked),
  );

const ofKind = (call: Call, kind: Content['kind']): Content[] =>
  visible(call).filter((content) => content.kind === kind);

const sectionsOf = ({ course, person }: Call): Section[] =>
  course.sections.filter(({ hidden }) => !hidden || isStaff(course, person));

const itemsOf = (call: Call, section: Section): Content[] =>
  visible(call).filter(({ sectionId, kind }) => sectionId === section.id && ITEM_TYPES[kind]);

const apiUrl = ({ site, course }: Call): string =>
  `${originOf(site, course)}/api/v1/courses/${course.id}`;

const listOf = <T>(call: Call, rows: T[], json: (row: T) => unknown): Promise<unknown[]> =>
  Promise.all(paged(call.site, call.response, rows).map(json));

async function itemJson(call: Call, content: Content): Promise<object> {
  const { kind, id } = content;
  return {
    id: BigInt(id),
    module_id: BigInt(content.sectionId ?? 0),
    position: call.course.contents.indexOf(content) + 1,
    title: content.name,
    indent: 0,
    type: ITEM_TYPES[kind],
    published: isPublished(content),
    ...(kind === 'url' && { external_url: await textOf(content) }),
    ...(kind === 'page' && {
      page_url: slugOf(content),
      url: `${apiUrl(call)}/pages/${slugOf(content)}`,
    }),
    ...((kind === 'file' || kind === 'assignment') && {
      content_id: BigInt(id),
      url: `${apiUrl(call)}/${kind}s/${id}`,
    }),
  };
}

async function moduleJson(call: Call, section: Section): Promise<object> {
  const items = itemsOf(call, section);
  const inline = call.includes.includes('items') && call.site.settings.inlineModuleItems;
  return {
    id: BigInt(section.id),
    name: section.name,
    position: call.course.sections.indexOf(section) + 1,
    unlock_at: section.unlockAt ? isoSeconds(section.unlockAt) : null,
    published: !section.hidden,
    items_count: items.length,
    items_url: `${apiUrl(call)}/modules/${section.id}/items`,
    ...(inline && { items: await Promise.all(items.map((item) => itemJson(call, item))) }),
  };
}

function bodyJson({ id, blockEditor }: Content, text: string): object {
  if (!blockEditor) return { body: text };
  const blocks = JSON.stringify({ ROOT: { type: { resolvedName: 'TextBlock' }, props: { text } } });
  return { block_editor_attributes: { id: BigInt(id), version: '0.2', blocks } };
}

async function pageJson(call: Call, page: Content, withBody: boolean): Promise<object> {
  const locked = lockedFor(call.course, page, call.person);
  return {
    page_id: BigInt(page.id),
    url: slugOf(page),
    title: page.name,
    updated_at: isoSeconds(factsOf(page).modifiedAt),
    published: isPublished(page),
    hide_from_students: !isPublished(page),
    publish_at: page.unlockAt ? isoSeconds(page.unlockAt) : null,
    front_page: false,
    locked_for_user: locked,
    editor: page.blockEditor ? 'block_editor' : 'rce',
    ...(withBody && !locked && bodyJson(page, await textOf(page))),
  };
}

async function assignmentsJson(call: Call): Promise<object[]> {
  const { course, person } = call;
  const written = ofKind(call, 'assignment').map(async (content) => ({
    id: BigInt(content.id),
    name: content.name,
    description: lockedFor(course, content, person) ? null : await textOf(content),
    updated_at: isoSeconds(factsOf(content).modifiedAt),
    due_at: null,
    ...datesJson(content),
    points_possible: 100,
    submission_types: [SUBMISSION_TYPES[content.quiz ?? 'none']],
    published: isPublished(content),
    quiz_id: content.quiz === 'classic' ? BigInt(content.id) : undefined,
    is_quiz_lti_assignment: content.quiz === 'new',
  }));
  const external = course.activities
    .filter(({ published }) => published || isStaff(course, person))
    .map((activity) => ({
      id: BigInt(activity.id),
      name: activity.title,
      description: activity.description || null,
      updated_at: isoSeconds(0),
      due_at: activity.dueAt ? isoSeconds(activity.dueAt) : null,
      ...datesJson(activity),
      points_possible: columnsOf(course, activity)[0]?.scoreMaximum ?? null,
      submission_types: [activity.url || activity.linkId ? 'external_tool' : 'none'],
      published: activity.published,
      is_quiz_lti_assignment: false,
    }));
  return [...(await Promise.all(written)), ...external];
}

function matchingFiles(call: Call): Content[] {
  const types = urlOf(call.request).searchParams.getAll('content_types[]');
  const term = fieldsOf(call.request).search_term?.toLowerCase() ?? '';
  const fits = (type: string): boolean =>
    types.length === 0 || types.some((wanted) => `${type}/`.startsWith(`${wanted}/`));
  return ofKind(call, 'file').filter(
    (file) => file.name.toLowerCase().includes(term) && fits(factsOf(file).type),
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
  [`${COURSE}/pages/:url_or_id`]: (call) => {
    const wanted = call.request.params.url_or_id;
    const page = ofKind(call, 'page').find((candidate) =>
      [slugOf(candidate), candidate.id, `page_id:${candidate.id}`].some((name) => name === wanted),
    );
    return pageJson(call, exists(page), true);
  },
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
