import type { z } from 'zod';
import { restrictionAt, strictest, type Availability } from '../../../domain/availability.js';
import type { LaunchCourse } from '../../../domain/launch.js';
import { naturalOrder } from '../../../domain/natural-order.js';
import { Problem } from '../../../domain/problem.js';
import {
  inline,
  link,
  refused,
  titled,
  written,
  type ContentEntry,
  type Listing,
} from '../entry.js';
import type { CanvasApi } from './api.js';
import {
  assignmentRecord,
  courseRecord,
  fileRecord,
  folderRecord,
  itemRecord,
  moduleRecord,
  pageBody,
  pageDates,
  pageRecord,
  type AssignmentRecord,
  type FileRecord,
  type FolderRecord,
  type ItemRecord,
  type ModuleRecord,
  type PageRecord,
} from './records.js';

type Module = ModuleRecord & { items: ItemRecord[] };

export async function listCanvasCourse(
  api: CanvasApi,
  { apiId }: Pick<LaunchCourse, 'apiId'>,
  maxFileBytes: number,
): Promise<Listing> {
  if (apiId === null) {
    throw new Problem(
      'conflict',
      "Canvas did not say which course this is. An administrator must add Itemwise's custom fields to its LTI key.",
    );
  }
  const course = `courses/${encodeURIComponent(apiId)}`;
  const details = await api.get(`${course}?include[]=syllabus_body`, courseRecord);
  if (details === null) {
    throw new Problem('forbidden', 'Canvas does not let your account read this course.');
  }
  const gaps = new Set<string>();
  const all = async <T>(path: string, row: z.ZodType<T>): Promise<T[]> => {
    const rows = await api.list(`${course}/${path}`, row);
    if (rows === null) gaps.add(`Canvas would not list this course's ${path.split(/\W/)[0]}.`);
    return rows ?? [];
  };
  // A scoped key may ignore `include[]`, and Canvas leaves out the items of a long module.
  const withItems = async (module: ModuleRecord): Promise<Module> => ({
    ...module,
    items: module.items ?? (await all(`modules/${module.id}/items`, itemRecord)),
  });
  const [files, folders, pages, assignments, modules] = await Promise.all([
    all('files', fileRecord),
    all('folders', folderRecord),
    all('pages', pageRecord),
    all('assignments', assignmentRecord),
    all('modules?include[]=items', moduleRecord).then((rows) => Promise.all(rows.map(withItems))),
  ]);

  const foldersById = new Map(folders.map((folder) => [folder.id, folder]));
  const entries = [
    ...syllabusEntry(details.syllabus_body),
    ...(await Promise.all(pages.map((page) => pageEntry(api, course, page)))),
    ...assignments.flatMap(assignmentEntry),
    ...files.map((file) => fileEntry(api, file, foldersById, maxFileBytes)).sort(byFolder),
  ];
  const pageIds = new Map(pages.map(({ url, page_id }) => [url, page_id]));
  return { entries: arrange(entries, modules, pageIds), gaps: [...gaps] };
}

/** In a sequential module, whatever follows an item with a requirement waits for it. */
function mustBeEarned({ require_sequential_progress, items }: Module, position: number): boolean {
  return (
    require_sequential_progress &&
    items.slice(0, position).some((item) => item.completion_requirement)
  );
}

/** Puts each entry under one module, by preference one that students can open. The rest follow. */
function arrange(
  entries: ContentEntry[],
  modules: Module[],
  pageIds: Map<string, string>,
): ContentEntry[] {
  const unplaced = new Map(entries.map((entry) => [entry.key, entry]));
  const placements = modules.flatMap((module) =>
    module.items.flatMap((item, position): ContentEntry[] => {
      const id = item.type === 'Page' ? pageIds.get(item.page_url ?? '') : item.content_id;
      const entry =
        item.type === 'ExternalUrl'
          ? link({ key: `link:${item.id}`, title: item.title, availability: strictest() })
          : unplaced.get(`${item.type.toLowerCase()}:${id}`);
      if (entry === undefined) return [];
      const availability = strictest(entry.availability, {
        hidden: !module.published || !item.published,
        locked: module.prerequisite_module_ids.length > 0 || mustBeEarned(module, position),
        opensAt: module.unlock_at,
      });
      return [
        {
          ...entry,
          section: module.name,
          sectionId: String(module.id),
          place: entry.place.slice(-1),
          availability,
        },
      ];
    }),
  );
  const now = new Date();
  const isOpen = ({ availability }: ContentEntry): boolean => !restrictionAt(now, availability);
  const chosen = new Map<string, ContentEntry>();
  for (const entry of [...placements.filter(isOpen), ...placements]) {
    if (!chosen.has(entry.key)) chosen.set(entry.key, entry);
    unplaced.delete(entry.key);
  }
  return [...placements.filter((entry) => chosen.get(entry.key) === entry), ...unplaced.values()];
}

const folderOf = ({ place }: ContentEntry): string => place.slice(0, -1).join('/');
const byFolder = (a: ContentEntry, b: ContentEntry): number =>
  naturalOrder.compare(folderOf(a), folderOf(b));

const datesOf = (record: Pick<FileRecord, 'unlock_at' | 'lock_at'>): Partial<Availability> => ({
  opensAt: record.unlock_at,
  closesAt: record.lock_at,
});

function fileEntry(
  api: CanvasApi,
  file: FileRecord,
  foldersById: Map<string, FolderRecord>,
  maxFileBytes: number,
): ContentEntry {
  const folders: FolderRecord[] = [];
  let folder = foldersById.get(file.folder_id ?? '');
  while (folder && !folders.includes(folder)) {
    folders.unshift(folder);
    folder = foldersById.get(folder.parent_folder_id ?? '');
  }
  // A file does not say that its folder is unpublished. The `_for_user` fields speak of the teacher.
  const rules = [file, ...folders].map((record) => ({
    hidden: record.hidden || record.locked,
    ...datesOf(record),
  }));
  const name = file.display_name;
  return {
    key: `file:${file.id}`,
    kind: 'file',
    title: name,
    section: null,
    place: [...folders.slice(1).map((parent) => parent.name), name],
    size: file.size ?? 0,
    version: `${file.modified_at ?? file.updated_at} ${file.size}`,
    availability: strictest(...rules),
    source:
      file.url === ''
        ? { refusal: 'Canvas has locked this file for your account.' }
        : { read: () => api.download(file.id, name, maxFileBytes) },
  };
}

async function pageEntry(api: CanvasApi, course: string, page: PageRecord): Promise<ContentEntry> {
  const { title, published } = page;
  const path = `${course}/pages/${encodeURIComponent(page.url)}`;
  const rules = published ? await api.getIfAllowed(`${path}/date_details`, pageDates) : null;
  const availability = strictest(
    { hidden: !published, opensAt: page.publish_at },
    rules
      ? { ...datesOf(rules), locked: rules.only_visible_to_overrides || rules.overrides.length > 0 }
      : { unknown: true },
  );
  const read = async (): Promise<Buffer> => {
    const found = await api.get(path, pageBody);
    if (found === null) throw new Problem('not-found', 'Canvas would not open this page.');
    if (!found.body && found.block_editor_attributes) {
      throw new Problem(
        'invalid',
        'Made with the block editor, which Itemwise cannot read. Print it to PDF and upload that.',
      );
    }
    return titled(title, found.body ?? '');
  };
  const key = `page:${page.page_id}`;
  return written({ key, kind: 'page', title, availability }, page.updated_at, { read });
}

function assignmentEntry(assignment: AssignmentRecord): ContentEntry[] {
  if (assignment.quiz_id || assignment.is_quiz_lti_assignment) return [];
  const availability = strictest(datesOf(assignment), {
    hidden: !assignment.published,
    locked: assignment.only_visible_to_overrides,
  });
  const key = `assignment:${assignment.id}`;
  const identity = { key, kind: 'assignment', title: assignment.name, availability } as const;
  return inline(identity, assignment.description);
}

function syllabusEntry(body: string | null | undefined): ContentEntry[] {
  const availability = strictest();
  const identity = { key: 'syllabus', kind: 'syllabus', title: 'Syllabus', availability } as const;
  if (body !== undefined) return inline(identity, body);
  const fix = 'an administrator ticks "Allow Include Parameters" on the API key';
  return [refused(identity, `Canvas gives the syllabus only once ${fix}.`)];
}
