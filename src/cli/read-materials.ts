import type { CourseDocument } from '../domain/passage.js';
import { Problem } from '../domain/problem.js';
import { type Extraction, extractPath } from '../materials/extract.js';
import { SCANNED } from '../materials/file-types.js';
import { quotable } from '../materials/quotable.js';

/** Reads a file or folder, with a count of the files read so far when a person is watching. */
export async function extractWithProgress(fileOrFolder: string): Promise<Extraction> {
  return extractPath(fileOrFolder, (done, total) => {
    if (!process.stderr.isTTY) return;
    process.stderr.write(done < total ? `\rRead ${done} of ${total} files` : '\r\x1b[K');
  });
}

export function nothingReadable(fileOrFolder: string, { skipped }: Extraction): Problem {
  const [only] = skipped;
  const reason = only && skipped.length === 1 ? `${only.path}: ${only.reason}` : null;
  return new Problem('invalid', reason ?? `${fileOrFolder} holds no file that can be read.`);
}

/**
 * The documents in a file or folder. What is skipped is listed on stderr. `withScans` gives a scan
 * as a document with no passages yet.
 */
export async function readMaterials(
  fileOrFolder: string,
  withScans = false,
): Promise<CourseDocument[]> {
  const extraction = quotable(await extractWithProgress(fileOrFolder));
  const scans = extraction.skipped.filter(
    ({ path, reason }) => withScans && reason === SCANNED && !/\.zip\//i.test(path),
  );
  const skipped = extraction.skipped.filter((one) => !scans.includes(one));
  const documents: Extraction['documents'] = [
    ...extraction.documents,
    ...scans.map(({ path }) => ({ path, passages: [] })),
  ];
  if (documents.length > 0 || skipped.length > 1) {
    for (const { path, reason } of skipped) console.error(`Skipped ${path}: ${reason}`);
  }
  for (const { path, notices = [] } of documents) {
    for (const notice of notices) console.error(`${path}: ${notice}`);
  }
  if (documents.length === 0) throw nothingReadable(fileOrFolder, extraction);
  return documents;
}
