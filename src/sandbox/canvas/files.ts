import { Router, type Request } from 'express';
import { bearerOf, fieldsOf, isoSeconds } from '../http.js';
import { render } from '../pages/render.js';
import { originOf, Refusal, Tickets, type Site } from '../site.js';
import { bytesOf, factsOf, isLocked, sectionOf } from '../world/content.js';
import { isStaff, mayEnter } from '../world/people.js';
import type { Content, Course, Person } from '../world/records.js';
import { authenticate, DOWNLOAD_PATH } from './oauth.js';

const MIME_CLASSES: [RegExp, string][] = [
  [/pdf/, 'pdf'],
  [/word/, 'doc'],
  [/presentation|powerpoint/, 'ppt'],
  [/html/, 'html'],
  [/^text/, 'text'],
  [/^image/, 'image'],
];

const ROOT_FOLDER = 'course files';

const signedLinks = new Tickets<Content>('download', 60);

export const filesOf = (course: Course): Content[] =>
  course.contents.filter(({ kind }) => kind === 'file');

export function findFile(site: Site, id: unknown): [Course, Content] | undefined {
  for (const course of site.state.courses) {
    const file = filesOf(course).find((candidate) => candidate.id === id);
    if (file) return [course, file];
  }
  return undefined;
}

export const forbidden = ({ settings }: Site): Refusal => {
  const message = 'user not authorized to perform that action';
  return new Refusal(settings.forbiddenStatus, message, {
    status: 'unauthorized',
    errors: [{ message }],
  });
};

export const lockedFor = (course: Course, content: Content, person: Person): boolean =>
  !isStaff(course, person) &&
  (isLocked(content) || (content.kind === 'file' && !!sectionOf(course, content)?.folderLocked));

export const mayDownload = (course: Course, file: Content, person: Person): boolean =>
  mayEnter(course, person) && !lockedFor(course, file, person);

export const signedUrl = (site: Site, file: Content): string =>
  `${site.filesOrigin}/storage/${signedLinks.issue(site, file)}`;

export const datesJson = ({
  unlockAt,
  lockAt,
}: {
  unlockAt?: string;
  lockAt?: string;
}): object => ({
  unlock_at: unlockAt ? isoSeconds(unlockAt) : null,
  lock_at: lockAt ? isoSeconds(lockAt) : null,
});

export function fileJson(site: Site, course: Course, file: Content, person: Person): object {
  const { size, modifiedAt, type } = factsOf(file);
  const verifier = site.settings.fileVerifiers ? `&verifier=${signedLinks.issue(site, file)}` : '';
  const url = `${originOf(site, course)}/files/${file.id}/download?download_frd=1${verifier}`;
  return {
    id: BigInt(file.id),
    folder_id: BigInt(file.sectionId ?? course.id),
    display_name: file.name,
    filename: encodeURIComponent(file.name).replaceAll('%20', '+'),
    'content-type': type,
    mime_class: MIME_CLASSES.find(([pattern]) => pattern.test(type))?.[1] ?? 'file',
    url: lockedFor(course, file, person) ? '' : url,
    size,
    updated_at: isoSeconds(modifiedAt),
    modified_at: isoSeconds(modifiedAt),
    ...datesJson(file),
    locked: file.locked,
    hidden: file.hidden,
    locked_for_user: lockedFor(course, file, person),
    hidden_for_user: file.hidden && !isStaff(course, person),
  };
}

/** The root folder, and one in it for each module's files. */
export function foldersJson(course: Course): object[] {
  const root = {
    id: BigInt(course.id),
    name: ROOT_FOLDER,
    full_name: ROOT_FOLDER,
    parent_folder_id: null,
    locked: false,
  };
  const folders = course.sections.map(({ id, name, folderLocked = false }) => ({
    id: BigInt(id),
    name,
    full_name: `${ROOT_FOLDER}/${name}`,
    parent_folder_id: root.id,
    locked: folderLocked,
  }));
  return [root, ...folders].map((folder) => ({ ...folder, hidden: false, ...datesJson({}) }));
}

/** Where a download goes next: to the files host, or to the login page. */
function nextHop(site: Site, request: Request): string {
  const [course, file] = findFile(site, request.params.file_id) ?? [];
  if (!course || !file) return '/files/deleted';
  if (signedLinks.read(site, fieldsOf(request).verifier) !== file) {
    if (!bearerOf(request)) return '/login';
    const { person } = authenticate(site, request, DOWNLOAD_PATH);
    if (!mayDownload(course, file, person)) throw forbidden(site);
  }
  return file.loginPage ? '/login' : signedUrl(site, file);
}

export function downloadRoutes(site: Site): Router {
  const router = Router();
  router.get(DOWNLOAD_PATH, (request, response) => response.redirect(nextHop(site, request)));
  router.get('/files/deleted', (_, response) => {
    render(response, 'message', { title: 'File not found', message: 'This file was deleted.' });
  });
  return router;
}

/** The files host. As signed storage does, it refuses a request that also carries a token. */
export function storageRoutes(site: Site): Router {
  return Router().get('/storage/:ticket', async (request, response) => {
    const file = signedLinks.read(site, request.params.ticket);
    if (request.get('authorization')) throw new Refusal(400, 'Only one auth mechanism allowed.');
    if (!file) throw new Refusal(403, 'This link has expired.');
    if (file.loginPage) return response.redirect(`${site.url}/login`);
    const bytes = await bytesOf(file);
    response.attachment(file.name).send(bytes);
  });
}
