import { Command } from 'commander';
import { counted } from '../../domain/wording.js';
import type { Extraction } from '../../materials/extract.js';
import { jsonOption } from '../options.js';
import { printResult } from '../terminal.js';

export const extractCommand = new Command('extract')
  .description('read course files into passages, and say which could not be read')
  .argument('<file or folder>')
  .addOption(jsonOption)
  .action(async (fileOrFolder: string, { json }: { json?: boolean }) => {
    const { extractWithProgress, nothingReadable } = await import('../read-materials.js');
    const extraction = await extractWithProgress(fileOrFolder);
    const { documentPurpose } = await import('../../materials/purpose.js');
    const documents = extraction.documents.map((document) => ({
      ...document,
      purpose: documentPurpose(document),
      notice: document.notices?.join(' ') || undefined,
    }));
    await printResult(
      json ? JSON.stringify({ ...extraction, documents }, null, 2) : summary(extraction),
    );
    if (extraction.documents.length === 0) throw nothingReadable(fileOrFolder, extraction);
  });

function summary({ documents, skipped }: Extraction): string {
  const total = documents.reduce((sum, { passages }) => sum + passages.length, 0);
  return [
    `Read ${counted(documents.length, 'document')} into ${counted(total, 'passage')}.`,
    ...documents.map(({ path, passages, notices = [] }) =>
      [`  ${path}: ${counted(passages.length, 'passage')}`, notices.join(' ')]
        .filter(Boolean)
        .join('. '),
    ),
    ...(skipped.length > 0 ? [`Skipped ${counted(skipped.length, 'file')}.`] : []),
    ...skipped.map(({ path, reason }) => `  ${path}: ${reason}`),
  ].join('\n');
}
