import { strictest, type Availability } from '../../../domain/availability.js';
import { inline, link, refused, textOf, titled, written, type ContentEntry } from '../entry.js';
import {
  bookStructure,
  type AssignmentRecord,
  type FileRecord,
  type ModuleRecord,
} from './records.js';

export interface ModuleContext {
  download: (url: string, name: string) => Promise<Buffer>;
  /** By module id. */
  assignments: Map<number, AssignmentRecord>;
}

const KINDS: Partial<Record<string, ContentEntry['kind']>> = {
  resource: 'file',
  folder: 'file',
  page: 'page',
  book: 'page',
  label: 'text',
  assign: 'assignment',
  url: 'link',
};

/** Moodle makes a page or a chapter on request, so it has no size or type. */
const isMadeHtml = ({ filename, filesize }: FileRecord): boolean =>
  filename === 'index.html' && filesize === 0;

const isIllustration = ({ mimetype }: FileRecord): boolean => /^image\//.test(mimetype ?? '');

/** What one activity or resource holds. Forums, quizzes and the like hold students' work, not ours. */
export function moduleEntries(
  module: ModuleRecord,
  availability: Availability,
  { download, assignments }: ModuleContext,
): ContentEntry[] {
  const kind = KINDS[module.modname];
  if (kind === undefined) return [];
  const identity = { key: `module:${module.id}`, kind, title: module.name, availability };
  // A URL module's `fileurl` is an outside address.
  if (kind === 'link') return [link(identity)];
  if (!module.uservisible) {
    return [refused(identity, 'Moodle keeps it from Itemwise while it is restricted.')];
  }

  const fileEntry = (file: FileRecord, rules = availability): ContentEntry => ({
    key: `${identity.key}${file.filepath}${file.filename}`,
    kind: 'file',
    title: file.filename,
    section: null,
    place: [module.name, ...(file.filepath ?? '').split('/').filter(Boolean), file.filename],
    size: file.filesize,
    version: `${file.timemodified} ${file.filesize}`,
    availability: rules,
    source: { read: () => download(file.fileurl ?? '', file.filename) },
  });
  const files = module.contents.filter(({ type }) => type === 'file');
  const writtenFiles = files.filter((file) => !isIllustration(file));

  switch (module.modname) {
    case 'label':
      return inline(identity, module.description);
    case 'assign': {
      const assignment = assignments.get(module.id);
      if (assignment === undefined) {
        return [refused(identity, "Itemwise's service account lacks mod/assign:view here.")];
      }
      const { intro, introattachments, allowsubmissionsfromdate: opens } = assignment;
      const rules = strictest(availability, { opensAt: opens ? new Date(opens * 1000) : null });
      const dated = { ...identity, availability: rules };
      if (intro === undefined) return [refused(dated, 'Moodle withholds it until it opens.')];
      return [...inline(dated, intro), ...introattachments.map((file) => fileEntry(file, rules))];
    }
    case 'page':
      return writtenFiles.map((file) => {
        if (!isMadeHtml(file)) return fileEntry(file);
        const read = async (): Promise<Buffer> =>
          titled(module.name, String(await download(file.fileurl ?? '', file.filename)));
        return written(identity, String(file.timemodified), { read });
      });
    case 'book': {
      const shown = shownChapters(module);
      return writtenFiles.map((file) => {
        const chapterId = file.filepath?.split('/')[1] ?? '';
        const entry = fileEntry(file, strictest(availability, { hidden: !shown.has(chapterId) }));
        if (!isMadeHtml(file)) return { ...entry, place: [module.name, file.filename] };
        const title = textOf(file.content ?? '');
        return { ...entry, kind, title, place: [module.name, `${title}.html`] };
      });
    }
    default: {
      const entries = files.map((file) => fileEntry(file));
      const [only] = entries;
      if (module.modname === 'folder' || only === undefined || entries.length > 1) return entries;
      return [{ ...only, title: module.name, place: [only.title] }];
    }
  }
}

/** The ids of the chapters that students see. A hidden chapter hides those below it. */
function shownChapters({ contents }: ModuleRecord): Set<string> {
  const structure = contents.find(({ type }) => type === 'content')?.content ?? '';
  const shown = (bookStructure.safeParse(structure).data ?? [])
    .flatMap((chapter) => (chapter.hidden ? [] : [chapter, ...chapter.subitems]))
    .filter(({ hidden }) => !hidden);
  return new Set(shown.map(({ href }) => href.split('/')[0] ?? ''));
}
