import { OfficePackage } from '../../../archives/office/package.js';
import { isCompoundFile } from '../../file-types.js';
import type { Section } from '../../passages/sections.js';
import { readOpenDocument } from './open-document.js';
import { readPowerPoint } from './powerpoint.js';
import { readWord } from './word.js';

const READERS = {
  docx: readWord,
  pptx: readPowerPoint,
  odt: readOpenDocument,
  odp: readOpenDocument,
};

export async function readOffice(
  bytes: Uint8Array,
  format: keyof typeof READERS,
): Promise<Section[]> {
  if (!isCompoundFile(bytes)) return READERS[format](await OfficePackage.open(bytes));
  return (await import('../old-office/index.js')).readOtherOffice(bytes);
}
