import { checkRoomFor, zipEntries } from '../../archives/zip.js';
import type { SkippedFile } from '../../domain/passage.js';
import { messageOf, Problem } from '../../domain/problem.js';
import { type CourseFile, formatOf, isClutter, unreadableReason } from '../file-types.js';

export interface Unpacked {
  files: CourseFile[];
  skipped: SkippedFile[];
}

/** A zip may hold zips, but those may not. */
const MAX_DEPTH = 2;

/** The readable files in a zip, each named `outer.zip/inner.pdf`. */
export async function unpackCourseFiles(outermost: CourseFile): Promise<Unpacked> {
  const spent = { entries: 0, bytes: 0 };
  const unpacked: Unpacked = { files: [], skipped: [] };

  async function unpack(zip: CourseFile, depth: number): Promise<void> {
    const entries = (await zipEntries(zip.bytes, spent)).filter(({ name }) => !isClutter(name));
    const readable = entries.filter(({ name, size }) => unreadableReason(name, size) === null);
    checkRoomFor(readable, spent.bytes);
    for (const { name, size, read } of entries) {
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
