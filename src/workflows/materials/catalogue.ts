import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { strictest, type Availability } from '../../domain/availability.js';
import { LMS_NAMES } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import type { ContentEntry, Listing } from '../../lms/content/entry.js';
import { listCourse } from '../../lms/content/list-course.js';
import type { Sender } from '../../lms/content/transport.js';
import { MAX_FILE_BYTES, unreadableReason } from '../../materials/file-types.js';
import { derivedId } from '../../plumbing/ids.js';
import type { Actor } from '../../store/audit.js';
import { loadCourse } from '../../store/courses.js';
import { Materials, setAvailability, type MaterialRecord } from '../../store/materials.js';
import { inCourse } from '../../store/model.js';
import { contentAccessOf } from '../../store/registrations.js';
import { naturalPath, pathDispenser } from './paths.js';
import { StoredTokens } from './tokens.js';

/** Something that the LMS lists now, beside what was read of it before. */
export interface Material {
  id: string;
  path: string;
  entry: ContentEntry;
  record: MaterialRecord | undefined;
}

/** Whether what is stored came from the content that the LMS has now. */
export const isCurrent = ({ entry, record }: Material): boolean =>
  record?.key === entry.key && record.version === entry.version;

/** Why it need not even be fetched, or null. */
export const refusalOf = ({ entry, path }: Material): string | null =>
  'refusal' in entry.source ? entry.source.refusal : unreadableReason(path, entry.size);

async function listContent(actor: Actor, send: Sender): Promise<Listing> {
  const course = await loadCourse(actor);
  const access = await contentAccessOf(course);
  if (access === null) {
    throw new Problem(
      'conflict',
      `An administrator has not yet given Itemwise access to course files in ${LMS_NAMES[course.lms]}.`,
    );
  }
  return listCourse(
    { access, send, tokensFor: (key) => new StoredTokens(actor, key) },
    course,
    MAX_FILE_BYTES,
  );
}

/** Lists the course, and notes which of the stored materials students may now see. */
export async function listMaterials(
  actor: Actor,
  send: Sender,
): Promise<{ materials: Material[]; gaps: string[] }> {
  const { entries, gaps } = await listContent(actor, send);
  const records = await Materials.find({ ...inCourse(actor), upload: null }).lean();
  const materials = match(actor, entries, records);
  const listed = new Map(materials.map((material) => [material.record, material]));
  const changes: MaterialRecord[] = [];
  for (const record of records) {
    const availability = availabilityOfText(record, listed.get(record));
    if (!isDeepStrictEqual(availability, record.availability)) changes.push(record);
    record.availability = availability;
  }
  await setAvailability(actor, changes);
  return { materials, gaps };
}

function availabilityOfText(record: MaterialRecord, material: Material | undefined): Availability {
  if (material === undefined) return strictest({ hidden: true });
  const { availability } = material.entry;
  // A hidden file may have had its answers taken out before it was published; ours still has them.
  return isCurrent(material) ? availability : strictest(availability, record.availability);
}

/**
 * Something renamed or moved keeps its record, by its key. So does something put in the place of
 * one that has gone, by its path: Canvas gives an overwritten file a new id.
 */
function match(actor: Actor, entries: ContentEntry[], records: MaterialRecord[]): Material[] {
  const byKey = new Map(records.map((record) => [record.key, record]));
  const byPath = new Map(records.map((record) => [record.path, record]));
  const known = entries.map((entry) => {
    const wanted = naturalPath(entry);
    const record = byKey.get(entry.key);
    const sameFormat = record && posix.extname(record.path) === posix.extname(wanted);
    return { entry, wanted, kept: sameFormat ? record.path : undefined };
  });
  const dispense = pathDispenser(known.flatMap(({ kept }) => kept ?? []));
  return known.map(({ entry, wanted, kept }) => {
    const path = kept ?? dispense(wanted);
    const record = byPath.get(path);
    return { id: record?.id ?? derivedId(actor.courseId, entry.key), path, entry, record };
  });
}
