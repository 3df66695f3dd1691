import mongoose from 'mongoose';
import { Problem } from '../domain/problem.js';
import { checkPause, PAUSED } from '../store/restoring.js';
import { backUp, openBackup, restore } from '../workflows/operations/backup.js';
import { keepReceipts } from './kept-receipts.js';
import { loadSettings, withDatabase } from './services.js';

/** Says in words what the system refused: a missing folder, a full disk, a lost connection. */
function explain(error: unknown): never {
  if (error instanceof mongoose.mongo.MongoError) {
    throw new Problem('upstream', `MongoDB failed part of the way (${error.message}).`);
  }
  const isOfFile = error instanceof Error && 'syscall' in error;
  throw isOfFile ? new Problem('invalid', `Cannot use that file (${error.message}).`) : error;
}

export async function backUpTo(path: string): Promise<void> {
  await withDatabase(async ({ local }) => {
    await backUp(path).catch(explain);
    // A paused install lacks the later receipts, and its own must not pass for all of them.
    if (!(await checkPause())) await keepReceipts();
    const secret = local ? "the data folder's local.json" : 'this ITEMWISE_SECRET';
    console.log(`Wrote ${path}. It opens only with ${secret}.`);
  });
}

export async function restoreFrom(path: string, onlyCheck: boolean): Promise<void> {
  await loadSettings('restore');
  const backup = await openBackup(path).catch(explain);
  const madeAt = backup.label.madeAt.toISOString();
  if (onlyCheck) return console.log(`${path} is a whole backup, made at ${madeAt}.`);
  await withDatabase(() => restore(backup).catch(explain), 'restore');
  console.log(`Restored the data as it was at ${madeAt}.`);
  console.log(PAUSED);
}
