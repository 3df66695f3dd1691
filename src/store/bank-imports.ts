// An uploaded bank, held between its preview and the instructor's choice of where it goes.
import type { BankItem, BankSource, Omission } from '../domain/bank.js';
import { Problem } from '../domain/problem.js';
import type { Question } from '../domain/question.js';
import { writeAll } from './bulk.js';
import { PENDING_SECONDS } from './images.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse } from './model.js';
import type { Window } from './search.js';

/**
 * How a question of the file stands to the course's bank: not there, there already, there but
 * edited since, there with another key or other feedback, or perhaps there in other words.
 */
export type ImportStatus = 'new' | 'known' | 'edited' | 'changed' | 'reworded';

export interface BankImport extends InCourse {
  id: string;
  fileName: string;
  title: string;
  format: BankSource;
  /** `retagged` are those that the bank has, with other tags than the file's. */
  counts: Record<
    Exclude<ImportStatus, 'reworded'> | 'questions' | 'leftOut' | 'partial' | 'images',
    number
  > &
    Partial<Record<'reworded' | 'retagged', number>>;
  createdAt: Date;
}

/** `original` is the bank's question that a reworded one would replace. */
export type ImportRow =
  { omission: Omission } | { item: BankItem; status: ImportStatus; original?: Question };

interface StoredRow extends InCourse {
  importId: string;
  position: number;
  row: ImportRow;
  createdAt: Date;
}

// The upload goes before its rows, and those before their images.
const expiry = (share: number): { expireAfterSeconds: number } => ({
  expireAfterSeconds: share * PENDING_SECONDS,
});

const BankImports = defineOwnedModel<BankImport>(
  'bankImports',
  {
    courseId: text,
    id: text,
    fileName: String,
    title: String,
    format: text,
    counts: embedded,
    createdAt: Date,
  },
  [
    [{ institutionId: 1, courseId: 1, id: 1 }, { unique: true }],
    [{ createdAt: 1 }, expiry(1 / 3)],
  ],
);

const BankImportRows = defineOwnedModel<StoredRow>(
  'bankImportRows',
  { courseId: text, importId: text, position: Number, row: embedded, createdAt: Date },
  [
    [{ institutionId: 1, courseId: 1, importId: 1, position: 1 }],
    [{ createdAt: 1 }, expiry(1 / 2)],
  ],
);

const ofImport = (upload: BankImport): InCourse & { importId: string } => ({
  ...inCourse(upload),
  importId: upload.id,
});

export async function storeImport(upload: BankImport, rows: ImportRow[]): Promise<void> {
  const { createdAt } = upload;
  await writeAll(
    BankImportRows.collection,
    rows.map((row, position) => ({
      insertOne: { document: { ...ofImport(upload), position, row, createdAt } },
    })),
  );
  await BankImports.create(upload);
}

export async function loadImport(scope: InCourse, id: string): Promise<BankImport> {
  const upload = await BankImports.findOne({ ...inCourse(scope), id }).lean();
  if (upload) return upload;
  throw new Problem('not-found', 'This upload is no longer held. Upload the file again.');
}

/** The rows that would change a question of the bank. */
export async function correctingRows(upload: BankImport, window: Window): Promise<ImportRow[]> {
  const filter = { ...ofImport(upload), 'row.status': { $in: ['changed', 'reworded'] } };
  const found = await BankImportRows.find(filter, 'row', window).sort('position').lean();
  return found.map(({ row }) => row);
}

export async function importRows(upload: BankImport, window?: Window): Promise<ImportRow[]> {
  const position = window ? { $gte: window.skip, $lt: window.skip + window.limit } : { $gte: 0 };
  const found = await BankImportRows.find({ ...ofImport(upload), position }, 'row')
    .sort('position')
    .lean();
  return found.map(({ row }) => row);
}
