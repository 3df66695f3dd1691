import type { Request, Response } from 'express';
import { isoSeconds } from '../http.js';
import { originOf, type Site } from '../site.js';
import { columnsOf } from '../world/activities.js';
import { factsOf, textOf } from '../world/content.js';
import { isStaff } from '../world/people.js';
import type { Content, Course, Person, Section } from '../world/records.js';
import { datesJson, lockedFor } from './files.js';

const ITEM_TYPES: Partial<Record<Content['kind'], string>> = {
  file: 'File',
  page: 'Page',
  assignment: 'Assignment',
  label: 'SubHeader',
  url: 'ExternalUrl',
};

const SUBMISSION_TYPES = { none: 'online_upload', classic: 'online_quiz', new: 'external_tool' };

export interface Call {
  site: Site;
  course: Course;
  person: Person;
  request: Request;
  response: Response;
  /** The `include[]` values that the key honours. */
  includes: string[];
}

export const slugOf = ({ name }: Content): string =>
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

export const ofKind = (call: Call, kind: Content['kind']): Content[] =>
  visible(call).filter((content) => content.kind === kind);

export const sectionsOf = ({ course, person }: Call): Section[] =>
  course.sections.filter(({ hidden }) => !hidden || isStaff(course, person));

export const itemsOf = (call: Call, section: Section): Content[] =>
  visible(call).filter(({ sectionId, kind }) => sectionId === section.id && ITEM_TYPES[kind]);

const apiUrl = ({ site, course }: Call): string =>
  `${originOf(site, course)}/api/v1/courses/${course.id}`;

export async function itemJson(call: Call, content: Content): Promise<object> {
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

export async function moduleJson(call: Call, section: Section): Promise<object> {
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

export async function pageJson(call: Call, page: Content, withBody: boolean): Promise<object> {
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

export const pageDatesJson = (page: Content): object => ({
  id: BigInt(page.id),
  ...datesJson(page),
  only_visible_to_overrides: page.forSomeOnly === true,
  visible_to_everyone: page.forSomeOnly !== true,
  overrides: page.forSomeOnly ? [{ id: 1, title: '1 student' }] : [],
});

export async function assignmentsJson(call: Call): Promise<object[]> {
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
