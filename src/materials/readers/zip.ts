import { checkRoomFor, zipEntries } from '../../archives/zip.js';
import type { SkippedFile } from '../../domain/passage.js';
import { Problem } from '../../domain/problem.js';
import { type CourseFile, formatOf, isClutter, unreadableReason } from '../file-types.js';
import type { Source } from '../folder.js';

interface Listing {
  sources: Source[];
  skipped: SkippedFile[];
}

/** A zip may hold zips, but those may not. */
const MAX_DEPTH = 2;

/** The files in a zip, each named `outer.zip/inner.pdf`. Each is unpacked only when it is read. */
export async function listZip(outermost: CourseFile): Promise<Listing> {
  const spent = { entries: 0, bytes: 0 };
  const readable: { size: number }[] = [];
  const { sources, skipped }: Listing = { sources: [], skipped: [] };

  async function list(zip: CourseFile, depth: number): Promise<void> {
    const all = await zipEntries(zip.bytes, spent);
    const entries = all.filter(({ name }) => !isClutter(name));
    readable.push(...entries.filter(({ name, size }) => unreadableReason(name, size) === null));
    checkRoomFor(readable);
    for (const entry of entries) {
      const { size, read } = entry;
      const path = `${zip.path}/${entry.name}`;
      const skip = (reason: string): void => void skipped.push({ path, reason });
      const reason = unreadableReason(path, size);
      try {
        if (reason !== null) skip(reason);
        else if (formatOf(path) !== 'zip') sources.push({ path, size, read });
        else if (depth < MAX_DEPTH) await list({ path, bytes: await read() }, depth + 1);
        else skip(`Zips are opened only ${MAX_DEPTH} deep. Unzip the outer ones.`);
      } catch (error) {
        if (!(error instanceof Problem) || error.kind === 'too-large') throw error;
        skip(error.message);
      }
    }
  }

  await list(outermost, 1);
  if (sources.length + skipped.length > 0) return { sources, skipped };
  throw new Problem('invalid', 'The zip holds no files.');
}
