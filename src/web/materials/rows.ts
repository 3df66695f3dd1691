import { posix } from 'node:path';
import { restrictionAt, type Restriction } from '../../domain/availability.js';
import type { SkippedFile } from '../../domain/passage.js';
import type { ContentEntry } from '../../lms/content/entry.js';
import { documentPurpose, PURPOSE_MARKS } from '../../materials/purpose.js';
import type { MaterialRecord } from '../../store/materials.js';
import { isCurrent, refusalOf, type Material } from '../../workflows/materials/catalogue.js';
import type { Overview } from '../../workflows/materials/overview.js';
import { isOutdated, isScanToRead } from '../../workflows/materials/records.js';

/** One material as both the picker and the Course files page show it. */
export interface Row {
  id: string;
  title: string;
  /** What it is, and the folder or book that holds it. */
  detail: string;
  /** Reasons to think before using it. */
  marks: string[];
  readable: boolean;
  ticked: boolean;
  /** Why it cannot be read, or why the last download failed. */
  reason: string | null;
  read: { passageCount: number; at: Date; changed: boolean } | null;
  /** The files of a zip that gave no text, and what could not be read of a file that did. */
  leftOut: SkippedFile[];
  upload: string | null;
}

export interface Group {
  name: string;
  /** The uploaded zip that the rows came out of. */
  zip: string | null;
  rows: Row[];
}

const RESTRICTION_MARKS: Record<Restriction, string> = {
  hidden: 'Hidden from students',
  locked: 'Locked',
  'not-yet-open': 'Not yet open',
  closed: 'No longer open',
  unknown: 'May be restricted',
};

const KIND_NAMES: Record<Exclude<ContentEntry['kind'], 'file'>, string> = {
  page: 'Page',
  assignment: 'Assignment',
  syllabus: 'Page',
  text: 'Text',
  link: 'Link',
};

const detailOf = (what: string | undefined, folder: string): string =>
  [what, folder && `in ${folder}`].filter(Boolean).join(' ');

const ownReason = (record: MaterialRecord | undefined): string | null =>
  record?.skipped.find(({ path }) => path === record.path)?.reason ?? null;

const partsLeftOut = (record: MaterialRecord | undefined): SkippedFile[] =>
  record?.skipped.filter(({ path }) => path !== record.path) ?? [];

/** Only an upload's text is kept, so it cannot be read again. */
const OUTDATED_UPLOAD =
  'Read by an earlier version, which could misread symbols and units. Upload it again.';

/** By its text once that is known, and by each name that it has now. */
function purposeMark(material: Material): string | undefined {
  const { entry, record } = material;
  if (entry.kind === 'link') return undefined;
  if (entry.kind === 'syllabus') return PURPOSE_MARKS.logistics;
  const names = [entry.place, [`${entry.title}.html`]].map((place) =>
    documentPurpose({ path: [entry.section ?? '', ...place].join('/'), passages: [] }),
  );
  const purposes = [...names, isCurrent(material) ? record?.purpose : null];
  const purpose = Object.keys(PURPOSE_MARKS).find((marked) => purposes.includes(marked));
  return PURPOSE_MARKS[purpose ?? ''];
}

function materialRow(material: Material, now: Date): Row {
  const { id, entry, record } = material;
  // What an earlier reader could not read, the present one or a model may.
  const isWorthATry = (isOutdated(record) && record?.passageCount === 0) || isScanToRead(record);
  const current = isCurrent(material) && !isWorthATry;
  const refusal = refusalOf(material);
  const restriction = restrictionAt(now, entry.availability);
  const marks = [restriction && RESTRICTION_MARKS[restriction], purposeMark(material)].flatMap(
    (mark) => mark ?? [],
  );
  const readable = refusal === null && !(current && record?.passageCount === 0);
  const fileName = entry.place.at(-1) === entry.title ? '' : entry.place.at(-1);
  const folder = entry.place.slice(entry.section === null ? 1 : 0, -1).join(' / ');
  return {
    id,
    title: entry.title,
    detail: detailOf(entry.kind === 'file' ? fileName : KIND_NAMES[entry.kind], folder),
    marks,
    readable,
    ticked: readable && marks.length === 0,
    reason: refusal ?? (current || record?.version === null ? ownReason(record) : null),
    read: record?.passageCount
      ? { passageCount: record.passageCount, at: record.readAt, changed: !current }
      : null,
    leftOut: current ? partsLeftOut(record) : [],
    upload: null,
  };
}

function uploadRow(record: MaterialRecord): Row {
  const { id, path, passageCount, upload } = record;
  const mark = PURPOSE_MARKS[record.purpose ?? ''];
  const hasText = passageCount > 0;
  const readable = hasText || isScanToRead(record);
  return {
    id,
    title: posix.basename(path),
    detail: detailOf('', path.split('/').slice(2, -1).join(' / ')),
    marks: mark ? [mark] : [],
    readable,
    ticked: readable && !mark,
    reason: readable ? null : ownReason(record),
    read: hasText ? { passageCount, at: record.readAt, changed: false } : null,
    leftOut: [
      ...(hasText && isOutdated(record) ? [{ path, reason: OUTDATED_UPLOAD }] : []),
      ...partsLeftOut(record),
    ],
    upload,
  };
}

/** Modules or sections in the course's order, then what is in none, then uploads. */
export function groupsOf({ materials, uploads }: Overview): Group[] {
  const now = new Date();
  const groups: Group[] = [];
  const add = (name: string, row: Row, zip: string | null = null): void => {
    const last = groups.at(-1);
    if (last?.name === name) last.rows.push(row);
    else groups.push({ name, zip, rows: [row] });
  };
  for (const material of materials) {
    const { section, place } = material.entry;
    const outside = place.length > 1 ? `Other files: ${place[0]}` : 'Other files and pages';
    add(section ?? outside, materialRow(material, now));
  }
  const isInZip = ({ path }: MaterialRecord): boolean => path.split('/').length > 2;
  for (const record of uploads.filter((one) => !isInZip(one))) add('Uploads', uploadRow(record));
  for (const record of uploads.filter(isInZip))
    add(`Uploads: ${record.upload}`, uploadRow(record), record.upload);
  return groups;
}
