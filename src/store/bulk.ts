import { slicesOf } from '../domain/turns.js';

const AT_ONCE = 100;

/** Casting and encoding thousands of writes at once would hold up the process. There may be none. */
export async function writeAll<Write>(
  target: { bulkWrite(writes: Write[]): Promise<unknown> },
  writes: NoInfer<Write>[],
): Promise<void> {
  for (const slice of slicesOf(writes, AT_ONCE)) await target.bulkWrite(slice);
}
