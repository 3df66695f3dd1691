import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { z } from 'zod';
import { Problem } from '../../domain/problem.js';
import { database } from '../../plumbing/database.js';
import { newId } from '../../plumbing/ids.js';
import { openSealed, writeSealed, type SealedFile } from '../../plumbing/sealed-file.js';
import { Courses } from '../../store/courses.js';
import { loadDump, writeDump } from '../../store/dump.js';
import { gradeKey, Grades } from '../../store/grades.js';
import { Institutions } from '../../store/institutions.js';
import { FORMAT, migrate } from '../../store/migrations/run.js';
import { ACROSS_INSTITUTIONS, AWAITS_RESCORE } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';
import { fillEmptyDatabase } from '../../store/restoring.js';
import { publishedKeys } from '../../store/signing-keys.js';
import { eachUnsettled } from '../../store/unqueued-attempts.js';

const label = z.object({ madeAt: z.coerce.date(), format: z.number() });
export type Backup = SealedFile<z.infer<typeof label>>;

/** The file has its name only once it is whole. */
export async function backUp(path: string): Promise<void> {
  if (existsSync(path)) throw new Problem('conflict', `${path} exists. Give a new name.`);
  const stored = await database().collection('format').findOne();
  // With a mistyped database or folder, every backup would succeed and hold nothing.
  if (stored === null || !(await Institutions.exists({}))) {
    throw new Problem(
      'not-found',
      `The database "${database().databaseName}" holds no institution. Give this command the same settings as the server.`,
    );
  }
  // Fails unless this is the secret that a restored copy will need.
  await publishedKeys();
  const partial = `${path}.${newId()}.partial`;
  const discard = (): Promise<void> => rm(partial, { force: true });
  try {
    await writeDump(async (bytes) => {
      await discard();
      await writeSealed(partial, { madeAt: new Date(), format: Number(stored.version) }, bytes);
    });
    await rename(partial, path);
  } finally {
    await discard();
  }
}

/** Checks all of a backup. It needs no database. */
export async function openBackup(path: string): Promise<Backup> {
  const backup = await openSealed(path, label);
  if (backup.label.format <= FORMAT) return backup;
  throw new Problem('conflict', `${path} is from a later release. Upgrade Itemwise.`);
}

/**
 * A grade that was on its way when the backup was made may have been overtaken since. With no
 * gradebook value counted as sent, delivery replaces none until an instructor asks.
 */
async function disownUnsettledGrades(): Promise<void> {
  const disown = { $set: { sentScores: [] } };
  await Grades.updateMany({ state: { $ne: 'delivered' } }, disown).setOptions(ACROSS_INSTITUTIONS);
  const regraded = await Quizzes.find(AWAITS_RESCORE, 'id', ACROSS_INSTITUTIONS).lean();
  for await (const attempt of eachUnsettled(regraded.map(({ id }) => id))) {
    await Grades.updateOne(gradeKey(attempt), disown);
  }
}

/** Where the gradebook cannot be read, delivery then waits for an instructor's request. */
async function noteRestore(): Promise<void> {
  await Courses.updateMany({}, { restoredAt: new Date() }).setOptions(ACROSS_INSTITUTIONS);
  const asked = { requested: true };
  await Grades.updateMany(asked, { requested: false }).setOptions(ACROSS_INSTITUTIONS);
}

export function restore(backup: Backup): Promise<void> {
  return fillEmptyDatabase(async () => {
    await backup.read(loadDump);
    await migrate();
    await disownUnsettledGrades();
    await noteRestore();
  });
}
