import Handlebars from 'handlebars';
import { unixSeconds } from '../http.js';
import type { Site } from '../site.js';
import { factsOf, isHidden, isLocked, textOf } from '../world/content.js';
import type { Activity, Content, Course, Part, Section } from '../world/records.js';

export const FILES_PATH = '/webservice/pluginfile.php';

const MODULES: Record<Content['kind'] | 'lti', [name: string, plural: string]> = {
  file: ['resource', 'Files'],
  folder: ['folder', 'Folders'],
  page: ['page', 'Pages'],
  book: ['book', 'Books'],
  label: ['label', 'Text and media areas'],
  url: ['url', 'URLs'],
  assignment: ['assign', 'Assignments'],
  lti: ['lti', 'External tools'],
};

const RESTRICTED = 'Not available unless its conditions are met';
const NO_AUTHOR = { userid: null, author: null, license: null };

/** The web service gives names as HTML. */
export const asHtml = (name: string): string =>
  Handlebars.escapeExpression(name).replaceAll('&#x27;', "'").replaceAll('&#x3D;', '=');

export const asBlock = (html: string): string => `<div class="no-overflow">${html}</div>`;

const timeOf = (part: Part): number => unixSeconds(factsOf(part).modifiedAt);

/** What a module offers for download, by its path below the module's context. */
export function downloadsOf(content: Content): [path: string, part: Part][] {
  const each = (path: (part: Part) => string): [string, Part][] =>
    content.parts.map((part) => [path(part), part]);
  switch (content.kind) {
    case 'file':
      return [[`mod_resource/content/0/${content.name}`, content]];
    case 'page':
      return [['mod_page/content/index.html', content]];
    case 'folder':
      return each(({ name }) => `mod_folder/content/0/${name}`);
    case 'book':
      return each(({ id }) => `mod_book/chapter/${id}/index.html`);
    case 'assignment':
      return each(({ name }) => `mod_assign/introattachment/0/${name}`);
    default:
      return [];
  }
}

/** The fields that every listing gives for a stored file. */
export function storedFileJson(
  site: Site,
  content: Content,
  [path, part]: [string, Part],
): Record<string, unknown> {
  const cut = part.name.lastIndexOf('/') + 1;
  const { size, type } = factsOf(part);
  const encoded = path.split('/').map(encodeURIComponent).join('/');
  return {
    filename: part.name.slice(cut),
    filepath: `/${part.name.slice(0, cut)}`,
    filesize: size,
    fileurl: `${site.url}${FILES_PATH}/${content.id}/${encoded}`,
    timemodified: timeOf(part),
    mimetype: type,
    isexternalfile: false,
  };
}

async function entriesOf(site: Site, content: Content): Promise<Record<string, unknown>[]> {
  const { kind } = content;
  const base = {
    timecreated: timeOf(content),
    timemodified: timeOf(content),
    sortorder: 0,
    ...NO_AUTHOR,
  };
  if (kind === 'url') {
    const link = { filename: content.name, filepath: null, fileurl: await textOf(content) };
    return [{ ...base, type: 'url', ...link, filesize: 0, timecreated: null, sortorder: null }];
  }
  const downloads = downloadsOf(content).filter(
    ([, part]) => site.settings.serviceSeesHidden || !part.hidden,
  );
  const entries = downloads.map((download) => {
    const [, part] = download;
    const stored = storedFileJson(site, content, download);
    const file = {
      type: 'file',
      ...base,
      ...stored,
      fileurl: `${String(stored.fileurl)}?forcedownload=1`,
    };
    // Pages and chapters are made on request, so they have no size or type.
    const made = {
      ...file,
      filename: 'index.html',
      filesize: 0,
      mimetype: undefined,
      isexternalfile: undefined,
    };
    if (kind === 'page') return { ...made, filepath: '/', timecreated: null };
    if (kind !== 'book') return file;
    return {
      ...made,
      filepath: `/${part.id}/`,
      fileurl: stored.fileurl,
      content: part.name,
      tags: [],
    };
  });
  if (kind !== 'book') return entries;
  const chapters = downloads.map(([, { id, name, hidden }]) => ({
    title: name,
    href: `${id}/index.html`,
    level: 0,
    hidden: hidden ? '1' : '0',
    subitems: [],
  }));
  const structure = { filename: 'structure', filepath: '/', filesize: 0, fileurl: null };
  return [
    { type: 'content', ...structure, content: JSON.stringify(chapters), ...base },
    ...entries,
  ];
}

function availabilityOf({ kind, locked, unlockAt, lockAt }: Content): string | null {
  // An assignment's opening date is a setting of its own, not a restriction.
  const from = unlockAt &&
    kind !== 'assignment' && { type: 'date', d: '>=', t: unixSeconds(unlockAt) };
  const until = lockAt && { type: 'date', d: '<', t: unixSeconds(lockAt) };
  const c = [from, until, locked && { type: 'group', id: 1 }].filter(Boolean);
  return c.length > 0 ? JSON.stringify({ op: '&', c, showc: c.map(() => true) }) : null;
}

export const isRestricted = (content: Content): boolean =>
  availabilityOf(content) !== null && isLocked(content);

function moduleBase(site: Site, kind: keyof typeof MODULES, id: string, name: string): object {
  const [modname, modplural] = MODULES[kind];
  return {
    id: Number(id),
    url: kind === 'label' ? undefined : `${site.url}/mod/${modname}/view.php?id=${id}`,
    name: asHtml(name),
    instance: Number(id),
    contextid: Number(id),
    uservisible: true,
    visibleoncoursepage: 1,
    modicon: `${site.url}/theme/image.php/boost/${modname}/1/monologo`,
    modname,
    purpose: kind === 'assignment' ? 'assessment' : 'content',
    branded: false,
    modplural,
    availability: null,
    indent: 0,
    onclick: '',
    afterlink: null,
    activitybadge: kind === 'file' ? [] : undefined,
    customdata: '""',
    noviewlink: kind === 'label',
    completion: 0,
    downloadcontent: 1,
    dates: [],
    groupmode: 0,
  };
}

async function moduleJson(site: Site, course: Course, content: Content): Promise<object> {
  const { kind, unlockAt } = content;
  const { serviceSeesHidden } = site.settings;
  const availability = availabilityOf(content);
  const uservisible = serviceSeesHidden || !isRestricted(content);
  const hasContents = uservisible && kind !== 'label' && kind !== 'assignment';
  const contents = hasContents ? await entriesOf(site, content) : undefined;
  return {
    ...moduleBase(site, kind, content.id, content.name),
    visible: isHidden(course, content) ? 0 : 1,
    uservisible,
    availability: serviceSeesHidden ? availability : undefined,
    availabilityinfo: availability ? RESTRICTED : undefined,
    description: kind === 'label' && uservisible ? asBlock(await textOf(content)) : undefined,
    ...(kind === 'assignment' &&
      unlockAt && {
        dates: [
          { label: 'Opens:', timestamp: unixSeconds(unlockAt), dataid: 'allowsubmissionsfromdate' },
        ],
      }),
    contents,
    contentsinfo: contents && {
      filescount: contents.length,
      filessize: contents.reduce((sum, { filesize }) => sum + Number(filesize), 0),
      lastmodified: Math.max(0, ...contents.map(({ timemodified }) => Number(timemodified))),
      mimetypes: [...new Set(contents.flatMap(({ mimetype }) => mimetype ?? []))],
      repositorytype: '',
    },
  };
}

/** The reply to core_course_get_contents. Whatever is in no section is in "General". */
export function courseContents(site: Site, course: Course): Promise<object[]> {
  const sees = (hidden: boolean): boolean => site.settings.serviceSeesHidden || !hidden;
  const toolJson = ({ id, title, published }: Activity): object => ({
    ...moduleBase(site, 'lti', id, title),
    visible: published ? 1 : 0,
  });
  const general: Section = { id: course.id, name: 'General', hidden: false };
  const sections = [general, ...course.sections]
    .map((section, number) => ({ ...section, number }))
    .filter(({ hidden }) => sees(hidden))
    .map(async ({ id, name, hidden, unlockAt, number }) => {
      const uservisible = sees(Date.parse(unlockAt ?? '') > Date.now());
      const contents = course.contents.filter(
        (c) => uservisible && (c.sectionId ?? course.id) === id && sees(c.hidden),
      );
      const tools = course.activities.filter(({ published }) => number === 0 && sees(!published));
      return {
        id: Number(id),
        name: asHtml(name),
        visible: hidden ? 0 : 1,
        summary: '',
        summaryformat: 1,
        section: number,
        hiddenbynumsections: 0,
        uservisible,
        availabilityinfo: unlockAt && RESTRICTED,
        component: null,
        itemid: null,
        modules: [
          ...(await Promise.all(contents.map((content) => moduleJson(site, course, content)))),
          ...tools.map(toolJson),
        ],
      };
    });
  return Promise.all(sections);
}
