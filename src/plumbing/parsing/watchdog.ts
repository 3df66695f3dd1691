// A thread of the parsing process. It still runs when a parser is stuck, and it counts the memory
// that V8's heap limit misses: buffers and native code.
import { readFileSync } from 'node:fs';
import { MEGABYTE } from '../../domain/sizes.js';

const maxBytes = Number(process.argv[2]) * MEGABYTE;
/** The server holds copies of the file too. Near the cap, it must not be the one that is killed. */
const maxWithParent = 0.85 * Number(process.argv[3]);
const parent = process.ppid;

/** Only Linux tells, and only there is memory capped. */
function parentBytes(): number {
  try {
    return (
      1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${parent}/status`, 'utf8'))?.[1])
    );
  } catch {
    return 0;
  }
}

setInterval(() => {
  const orphaned = process.ppid !== parent;
  const bytes = process.memoryUsage.rss();
  if (orphaned || bytes > maxBytes || bytes + parentBytes() > maxWithParent)
    process.kill(process.pid, 'SIGKILL');
}, 25);
