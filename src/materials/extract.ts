import { posix } from 'node:path';
import pLimit from 'p-limit';
import type { CourseDocument, SkippedFile } from '../domain/passage.js';
import { Problem } from '../domain/problem.js';
import { isolated, PARSE_LIMITS } from '../plumbing/parsing/pool.js';
import { distinctDocuments } from './distinct.js';
import { type CourseFile, formatOf, unreadableReason } from './file-types.js';
import { listFiles, type Source } from './folder.js';
import type { parseFile } from './readers/index.js';
import { macroSources } from './readers/latex/includes.js';
import { listZip } from './readers/zip.js';

export interface Extraction {
  /** `notices` say what could not be read, in a file that has just been read. */
  documents: (CourseDocument & { notices?: string[] })[];
  skipped: SkippedFile[];
}

/** Raised when text that was read before could be wrong, so that it is read again. */
export const READER_VERSION = 2;

type OnProgress = (done: number, total: number) => void;

const parse = isolated<typeof parseFile>(
  new URL('./readers/index.js', import.meta.url),
  'parseFile',
);

// Shared by all requests, so that only the files being parsed are unpacked and in memory.
const fileTurn = pLimit(PARSE_LIMITS.processes);
const zipTurn = pLimit(PARSE_LIMITS.processes);

/**
 * Reads each file into a document, or names it with the reason why not. A zip gives a document for
 * each file in it. TeX files given together share their macros.
 */
export function extractFiles(files: CourseFile[], onProgress?: OnProgress): Promise<Extraction> {
  const sources = files.map(({ path, bytes }) => ({
    path,
    size: bytes.length,
    read: () => Promise.resolve(bytes),
  }));
  return extractSources(sources, onProgress);
}

/** Reads a file or a whole folder, counting a lecture saved in several formats once. */
export async function extractPath(
  fileOrFolder: string,
  onProgress?: OnProgress,
): Promise<Extraction> {
  const { sources, neighbours } = await listFiles(fileOrFolder);
  const all = await extractSources(sources, onProgress, neighbours);
  const { documents, skipped } = distinctDocuments(all.documents);
  return { documents, skipped: [...all.skipped, ...skipped] };
}

async function extractSources(
  sources: Source[],
  onProgress?: OnProgress,
  neighbours?: (path: string) => Promise<Source | undefined>,
): Promise<Extraction> {
  const macrosFor = macroSources(sources, neighbours);
  let done = 0;
  // A few at a time, so that a large course takes turns with other people's files.
  const results = await pLimit(PARSE_LIMITS.processes).map(sources, async (source) => {
    const result = await extractSource(source, macrosFor);
    onProgress?.(++done, sources.length);
    return result;
  });
  return {
    documents: results.flatMap(({ documents }) => documents),
    skipped: results.flatMap(({ skipped }) => skipped),
  };
}

async function extractZip(zip: CourseFile): Promise<Extraction> {
  const { sources, skipped } = await listZip(zip);
  const inside = await extractSources(sources);
  return { documents: inside.documents, skipped: [...skipped, ...inside.skipped] };
}

const NOTICE = /^(licen[cs]e|copying|notice)$/i;

async function extractSource(
  { path, size, read }: Source,
  macrosFor: (path: string) => Promise<Uint8Array[]>,
): Promise<Extraction> {
  const skip = (reason: string): Extraction => ({ documents: [], skipped: [{ path, reason }] });
  if (NOTICE.test(posix.parse(path).name)) return skip('A licence, not course material.');
  const reason = size === 0 ? 'The file is empty.' : unreadableReason(path, size);
  if (reason !== null) return skip(reason);
  try {
    if (formatOf(path) === 'zip')
      return await zipTurn(async () => extractZip({ path, bytes: await read() }));
    const parsed = await fileTurn(async () => {
      const macros = formatOf(path) === 'latex' ? await macrosFor(path) : [];
      return parse({ path, bytes: await read(), macros });
    });
    if ('reason' in parsed) return skip(parsed.reason);
    return { documents: [{ path, ...parsed }], skipped: [] };
  } catch (error) {
    if (error instanceof Problem) return skip(error.message);
    throw error;
  }
}
