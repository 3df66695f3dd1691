// Receipts are kept outside the database and the data folder, both of which a restore replaces.
// Each is a file of its own, so commands given at once, or by several users, never share one.
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../domain/problem.js';
import { USER_FOLDERS } from '../plumbing/data-folder.js';
import { keyFor } from '../plumbing/secrets.js';
import { settings } from '../plumbing/settings.js';
import { listReceipts, receiptsIn } from '../workflows/privacy/receipts.js';

/** By default one for each secret, since receipts mean nothing under another. */
export const receiptsFolder = (): string =>
  settings().ITEMWISE_RECEIPTS ??
  join(USER_FOLDERS.data, 'receipts', keyFor('receipts folder').toString('hex', 0, 8));

export const receiptsKeptIn = async (folder: string): Promise<string[]> =>
  receiptsIn((await readdir(folder)).join('\n'));

/** Copies out the database's receipts. What they record is done either way, so it only warns. */
export async function keepReceipts(): Promise<void> {
  const folder = receiptsFolder();
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const kept = new Set(await receiptsKeptIn(folder));
    for (const receipt of await listReceipts()) {
      if (!kept.has(receipt))
        await writeFile(join(folder, receipt), `${receipt}\n`, { flush: true });
    }
  } catch (error) {
    console.error(
      `Receipts could not be kept (${messageOf(error)}). Set ITEMWISE_RECEIPTS to another folder, or keep what "itemwise receipts" prints.`,
    );
  }
}

export const describeReceipt = (receipt: string): string[] => [
  `This receipt repeats it after a restore. Receipts go in ${receiptsFolder()}; copy that folder with your backups.`,
  `  ${receipt}`,
];
