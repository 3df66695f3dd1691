import { OfficePackage } from '../../../archives/office/package.js';
import type { Section } from '../../passages/sections.js';
import { readOpenDocument } from './open-document.js';
import { readPowerPoint } from './powerpoint.js';
import { readWord } from './word.js';

/** How the container of old Office files begins. New ones are put in it when given a password. */
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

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
  if (!COMPOUND_FILE.equals(bytes.subarray(0, 4)))
    return READERS[format](await OfficePackage.open(bytes));
  return (await import('../other-office.js')).readOtherOffice(bytes);
}
