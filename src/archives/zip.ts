import yauzl from 'yauzl';
import { messageOf, Problem } from '../domain/problem.js';
import { MEGABYTE } from '../domain/sizes.js';

export const MAX_ENTRIES = 5000;
const MAX_UNPACKED_MEGABYTES = 250;

/** What one file has used of the limits, the zips inside it included. */
interface Spent {
  entries: number;
  bytes: number;
}

export interface ZipEntry {
  name: string;
  size: number;
  read: () => Promise<Buffer>;
}

const pastLimit = (what: string): Problem =>
  new Problem('too-large', `Unpacks to more than ${what}. Split it into smaller files.`);

export const passwordProtected = (): Problem =>
  new Problem('invalid', 'Protected by a password. Save a copy without one.');

export const isZip = (bytes: Uint8Array): boolean =>
  bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] === 3 || bytes[2] === 5);

/** Refuses entries that are too large together, before any of them is unpacked. */
export function checkRoomFor(entries: { size: number }[], spentBytes = 0): void {
  const total = entries.reduce((sum, { size }) => sum + size, spentBytes);
  if (total > MAX_UNPACKED_MEGABYTES * MEGABYTE) throw pastLimit(`${MAX_UNPACKED_MEGABYTES} MB`);
}

/** A damaged zip may fail at its list of files, or only once one is unpacked. */
function damaged(error: unknown): never {
  if (error instanceof Problem) throw error;
  throw new Problem('invalid', `Damaged (${messageOf(error)}). Save or export it again.`);
}

/** Lists a zip. Reading counts towards the limits, and stops at an entry's declared size. */
export function zipEntries(
  bytes: Uint8Array,
  spent: Spent = { entries: 0, bytes: 0 },
): Promise<ZipEntry[]> {
  return list(bytes, spent).catch(damaged);
}

async function list(bytes: Uint8Array, spent: Spent): Promise<ZipEntry[]> {
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const zip = await yauzl.fromBufferPromise(whole, { decodeStrings: false });
  spent.entries += zip.entryCount;
  if (spent.entries > MAX_ENTRIES) throw pastLimit(`${MAX_ENTRIES.toLocaleString('en')} files`);
  const entries: ZipEntry[] = [];
  for await (const entry of zip.eachEntry()) {
    const read = async (): Promise<Buffer> => {
      if (entry.isEncrypted()) throw passwordProtected();
      checkRoomFor([{ size: entry.uncompressedSize }], spent.bytes);
      spent.bytes += entry.uncompressedSize;
      const unpacked = Buffer.alloc(entry.uncompressedSize);
      let filled = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        filled += (chunk as Buffer).copy(unpacked, filled);
      }
      return unpacked;
    };
    // Names are only ever labels, never places on disk. macOS writes UTF-8 without saying so.
    const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
    if (!name.endsWith('/'))
      entries.push({ name, size: entry.uncompressedSize, read: () => read().catch(damaged) });
  }
  return entries;
}
