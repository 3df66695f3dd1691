// A server and the commands beside it share one MongoDB, which the last to leave stops.
// Each leaves a file named after its process, so one that was killed is seen to be gone.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from './ids.js';

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Counts this process among a database folder's users. Gives a way to leave, true for the last. */
export function joinUsers(folder: string): () => boolean {
  const users = join(folder, 'users');
  const own = join(users, `${process.pid}-${newId()}`);
  mkdirSync(users, { recursive: true });
  writeFileSync(own, '');
  return () => {
    rmSync(own, { force: true });
    if (!existsSync(users)) return true;
    for (const name of readdirSync(users)) {
      if (isRunning(parseInt(name))) return false;
      rmSync(join(users, name), { force: true });
    }
    return true;
  };
}
