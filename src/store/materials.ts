import type { Availability } from '../domain/availability.js';
import type { CourseDocument, SkippedFile } from '../domain/passage.js';
import { writeAll } from './bulk.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  optionalText,
  text,
  type InCourse,
} from './model.js';

/** A file, page or upload that Itemwise has tried to read. */
export interface MaterialRecord extends InCourse {
  id: string;
  /** Questions cite it, so it stays when the material is renamed or moved in the LMS. */
  path: string;
  /** The LMS's identity for it, or null for an upload. */
  key: string | null;
  /** The name of the uploaded file that it is, or came out of. */
  upload: string | null;
  /** The LMS's version when it was read, or null if the last download failed. */
  version: string | null;
  /** As of the latest listing. */
  availability: Availability;
  /** A zip gives many documents, and an unreadable file none. */
  documentPaths: string[];
  passageCount: number;
  /** What its text suggests that it is for. */
  purpose: string | null;
  skipped: SkippedFile[];
  readAt: Date;
  /** Which of Itemwise's readers read it. */
  readerVersion: number;
}

export const Materials = defineOwnedModel<MaterialRecord>(
  'materials',
  {
    courseId: text,
    id: text,
    path: text,
    key: optionalText,
    upload: optionalText,
    version: optionalText,
    availability: embedded,
    documentPaths: [String],
    passageCount: Number,
    purpose: optionalText,
    skipped: embedded,
    readAt: Date,
    readerVersion: Number,
  },
  [
    [{ institutionId: 1, courseId: 1, path: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, documentPaths: 1 }],
  ],
);

interface StoredDocument extends InCourse, Pick<CourseDocument, 'path' | 'passages'> {
  /** An uploaded PDF, for a model to look at. A scan has this before it has passages. */
  original?: { buffer: Uint8Array };
}

const Documents = defineOwnedModel<StoredDocument>(
  'documents',
  { courseId: text, path: text, passages: embedded, original: embedded },
  [[{ institutionId: 1, courseId: 1, path: 1 }, { unique: true }]],
);

const replacing = <T extends InCourse & { path: string }>(
  record: T,
): { replaceOne: { filter: InCourse & { path: string }; replacement: T; upsert: true } } => ({
  replaceOne: {
    filter: { ...inCourse(record), path: record.path },
    replacement: record,
    upsert: true,
  },
});

/** Documents go first, so that after a crash no record claims text that is missing. */
export async function saveMaterials(
  scope: InCourse,
  records: MaterialRecord[],
  documents: CourseDocument[],
): Promise<void> {
  const texts = documents.map(({ path, passages }) => ({
    updateOne: {
      filter: { ...inCourse(scope), path },
      update: { $set: { passages } },
      upsert: true,
    },
  }));
  // Through the driver: casting a course's files would cost more than storing them.
  await writeAll(Documents.collection, texts);
  await writeAll(Materials.collection, records.map(replacing));
}

/** With null, forgets the file that was kept for this path. */
export async function keepOriginal(
  scope: InCourse,
  path: string,
  original: Uint8Array | null,
): Promise<void> {
  // Past mongoose, which would copy the bytes.
  await Documents.collection.updateOne(
    { ...inCourse(scope), path },
    original ? { $set: { original }, $setOnInsert: { passages: [] } } : { $unset: { original: 1 } },
    { upsert: original !== null },
  );
}

export async function loadOriginal(scope: InCourse, path: string): Promise<Uint8Array | null> {
  const found = await Documents.findOne({ ...inCourse(scope), path }, 'original').lean();
  return found?.original?.buffer ?? null;
}

export async function setAvailability(
  scope: InCourse,
  changes: Pick<MaterialRecord, 'path' | 'availability'>[],
): Promise<void> {
  await writeAll(
    Materials,
    changes.map(({ path, availability }) => ({
      updateOne: { filter: { ...inCourse(scope), path }, update: { $set: { availability } } },
    })),
  );
}

export async function deleteDocuments(scope: InCourse, paths: string[]): Promise<void> {
  if (paths.length > 0) await Documents.deleteMany({ ...inCourse(scope), path: { $in: paths } });
}

/** The paths of the documents whose best passage matches most of the patterns. */
export async function pathsMatching(
  scope: InCourse,
  patterns: RegExp[],
  most: number,
): Promise<string[]> {
  const hits = patterns.map((regex) => ({
    $toInt: { $regexMatch: { input: '$$this.text', regex } },
  }));
  const found = await Documents.aggregate<{ path: string }>([
    { $match: inCourse(scope) },
    {
      $project: { path: 1, score: { $max: { $map: { input: '$passages', in: { $sum: hits } } } } },
    },
    { $sort: { score: -1, path: 1 } },
    { $limit: most },
  ]);
  return found.map(({ path }) => path);
}

/** The text already read: of the given paths in that order, or all of the course's. */
export async function storedDocuments(
  scope: InCourse,
  paths?: string[],
): Promise<CourseDocument[]> {
  const filter = { ...inCourse(scope), ...(paths && { path: { $in: paths } }) };
  const found = await Documents.find(filter, 'path passages')
    .sort({ path: 1 })
    .batchSize(25)
    .lean();
  const byPath = new Map(
    found
      .filter(({ passages }) => passages.length > 0)
      .map(({ path, passages }) => [path, { path, passages }]),
  );
  return [...new Set(paths ?? byPath.keys())].flatMap((path) => byPath.get(path) ?? []);
}
