// Exports that are not read. Each is named, with the way to one that is.
import { constants, gunzipSync } from 'node:zlib';
import type { XmlElement } from '../../archives/xml.js';
import { Problem } from '../../domain/problem.js';

const ADVICE = {
  blackboard:
    "It is in Blackboard's own format. In Blackboard, export the pool or question bank as a QTI 2.1 package, and use that.",
  brightspace:
    "It is in Brightspace's (D2L) own format. In Brightspace, open Import/Export/Copy Components, export the quizzes as a Common Cartridge, and use that.",
  moodle:
    'It is a Moodle backup. In Moodle, open the Question bank, choose Export, then Moodle XML, and use that.',
};

const refusal = (product: keyof typeof ADVICE): Problem => new Problem('invalid', ADVICE[product]);

const BY_ELEMENT =
  /^(mat_formattedtext|bbmd_questiontype|response_extension|question_categories|moodle_backup)$/;

export function refuseOtherProducts(root: XmlElement): void {
  if (root.name === 'POOL') throw refusal('blackboard');
  for (const element of BY_ELEMENT.test(root.name) ? [root] : root.find(BY_ELEMENT)) {
    if (/^(question_categories|moodle_backup)$/.test(element.name)) throw refusal('moodle');
    if (element.name !== 'response_extension') throw refusal('blackboard');
    if (element.find(/^(enumeration|display_style|grading_type)$/).length > 0)
      throw refusal('brightspace');
  }
}

export function refuseOtherText(text: string): void {
  const start = text.slice(0, 10_000);
  if (/^"?NewQuestion"?[,;\t]/m.test(start)) throw refusal('brightspace');
  if (
    /^(MC|MA)\t.*\t(in)?correct\s*$/im.test(start) &&
    /^\s*(MC|MA|TF|ESS|FIB|MAT|NUM)\t/.test(start)
  )
    throw refusal('blackboard');
}

/** A backup is a zip of these names or, since Moodle 2.6, a gzipped tar. */
export function refuseBackup(bytes: Uint8Array, names: string[] = []): void {
  if (names.includes('moodle_backup.xml') || names.includes('moodle.xml')) throw refusal('moodle');
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return;
  let start = '';
  try {
    start = gunzipSync(bytes.subarray(0, 2048), { finishFlush: constants.Z_SYNC_FLUSH }).toString(
      'latin1',
      0,
      10_000,
    );
  } catch {
    // It is refused below, as any other packed file is.
  }
  if (/ARCHIVE_INDEX|moodle_backup|questions\.xml|activities\//.test(start))
    throw refusal('moodle');
  throw new Problem(
    'invalid',
    'It is packed with gzip. Unpack it or, if it is a Moodle backup, export the question bank as Moodle XML.',
  );
}
