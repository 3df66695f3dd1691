// Backup and restore of a large institution: `npm run bench -- backup [courses]`.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { database } from '#itemwise/plumbing/database';
import { scratchFolder } from '../../tests/support/cli.js';
import { openDatabase } from '../../tests/support/database.js';
import { storeCampus, usageOf } from '../privacy/campus.js';

export async function run(figure, [courses = '2000']) {
  const { env, close } = await openDatabase();
  const file = join(scratchFolder(), 'campus.backup');
  const copy = { ...env, MONGODB_URI: env.MONGODB_URI.replace('/itemwise?', '/copy?') };
  try {
    figure('responses', `${await storeCampus(Number(courses))}`);
    figure('stored data', (await database().stats()).dataSize / 2 ** 20, { unit: ' MB' });
    for (const [command, settings] of Object.entries({ backup: env, restore: copy })) {
      const { cpu, megabytes } = await usageOf([command, file], settings);
      figure(`${command}, CPU`, cpu, { unit: ' s' });
      figure(`${command}, peak memory`, megabytes, { atMost: 500, unit: ' MB' });
    }
    figure('the file', statSync(file).size / 2 ** 20, { unit: ' MB' });
  } finally {
    await close();
  }
}
