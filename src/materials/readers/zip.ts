import { buffer } from 'node:stream/consumers';
import yauzl from 'yauzl';
import type { SkippedFile } from '../../domain/passage.js';
import { messageOf, Problem } from '../../domain/problem.js';
import {
  type CourseFile,
  formatOf,
  isClutter,
  MEGABYTE,
  passwordProtected,
  unreadableReason,
} from '../file-types.js';

export interface Unpacked {
  files: CourseFile[];
  skipped: SkippedFile[];
}

const MAX_ENTRIES = 5000;
const MAX_UNPACKED_BYTES = 250 * MEGABYTE;
/** A zip may hold zips, but those may not. */
const MAX_DEPTH = 2;

/** What one file has used of the limits, the zips inside it included. */
interface Spent {
  entries: number;
  bytes: number;
}

interface ZipEntry {
  name: string;
  size: number;
  read: () => Promise<Buffer>;
}

const pastLimit = (what: string): Problem =>
  new Problem('too-large', `Unpacks to more than ${what}. Split it into smaller files.`);

/** Lists a zip. Reading counts towards the limits, and stops at an entry's declared size. */
export async function zipEntries(
  bytes: Uint8Array,
  spent: Spent = { entries: 0, bytes: 0 },
): Promise<ZipEntry[]> {
  const zip = await yauzl.fromBufferPromise(Buffer.from(bytes), { decodeStrings: false });
  spent.entries += zip.entryCount;
  if (spent.entries > MAX_ENTRIES) throw pastLimit(`${MAX_ENTRIES.toLocaleString('en')} files`);
  const entries: ZipEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    const read = async (): Promise<Buffer> => {
      if (entry.isEncrypted()) throw passwordProtected();
      spent.bytes += entry.uncompressedSize;
      if (spent.bytes > MAX_UNPACKED_BYTES) throw pastLimit(`${MAX_UNPACKED_BYTES / MEGABYTE} MB`);
      return buffer(await zip.openReadStreamPromise(entry));
    };
    // Names are only ever labels, never places on disk. macOS writes UTF-8 without saying so.
    const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
    if (!name.endsWith('/')) entries.push({ name, size: entry.uncompressedSize, read });
  }
  return entries;
}

/** The readable files in a zip, each named `outer.zip/inner.pdf`. */
export async function unpackCourseFiles(outermost: CourseFile): Promise<Unpacked> {
  const spent = { entries: 0, bytes: 0 };
  const unpacked: Unpacked = { files: [], skipped: [] };

  async function unpack(zip: CourseFile, depth: number): Promise<void> {
    for (const { name, size, read } of await zipEntries(zip.bytes, spent)) {
      if (isClutter(name)) continue;
      const path = `${zip.path}/${name}`;
      const skip = (reason: string): void => void unpacked.skipped.push({ path, reason });
      const reason = unreadableReason(path, size);
      try {
        if (reason !== null) skip(reason);
        else if (formatOf(path) !== 'zip') unpacked.files.push({ path, bytes: await read() });
        else if (depth < MAX_DEPTH) await unpack({ path, bytes: await read() }, depth + 1);
        else skip(`Zips are opened only ${MAX_DEPTH} deep. Unzip the outer ones.`);
      } catch (error) {
        if (!(error instanceof Problem)) skip(`Damaged (${messageOf(error)}). Zip it again.`);
        else if (error.kind === 'too-large') throw error;
        else skip(error.message);
      }
    }
  }

  await unpack(outermost, 1);
  if (unpacked.files.length + unpacked.skipped.length > 0) return unpacked;
  throw new Problem('invalid', 'The zip holds no files.');
}
