// A QTI zip or a Common Cartridge. The manifest is passed over, as many are wrong or missing.
import { MEGABYTE } from '../../../domain/sizes.js';
import { checkRoomFor, type ZipEntry } from '../../../archives/zip.js';
import { parseXml } from '../../../archives/xml.js';
import { MAX_BANK_BYTES } from '../../../domain/bank.js';
import { MAX_IMAGE_BYTES } from '../../../domain/images.js';
import { Problem } from '../../../domain/problem.js';
import { decodeXml, rootOf } from '../decode.js';
import type { Intake } from '../intake.js';
import { type QtiDocument, readQti } from './read.js';

const XML = /\.(xml|qti|dat)$/i;
const PICTURE = /\.(png|jpe?g|jfif|gif|webp|svg|bmp|tiff?)$|\/[^./]+$/i;
/** Stands for every picture that is too large to be worth unpacking. */
const oversize = (): Uint8Array => new Uint8Array(MAX_IMAGE_BYTES + 1);

/** Canvas puts each quiz in a cartridge twice, and only its own form has every question. */
function withoutReducedCopies(entries: ZipEntry[]): ZipEntry[] {
  const full = new Set(
    entries.map(({ name }) => /non_cc_assessments\/(.+)\.xml\.qti$/.exec(name)?.[1]),
  );
  return entries.filter(
    ({ name }) => !full.has(/([^/]{1,100})\/assessment_qti\.xml$/.exec(name)?.[1] ?? ''),
  );
}

export async function readQtiPackage(all: ZipEntry[], intake: Intake): Promise<void> {
  const entries = all.filter(({ name }) => !name.startsWith('__MACOSX/'));
  const texts = withoutReducedCopies(entries.filter(({ name }) => XML.test(name)));
  const pictures = entries.filter(({ name }) => PICTURE.test(name));
  checkRoomFor([...texts, ...pictures.filter(({ size }) => size <= MAX_IMAGE_BYTES)]);
  if (texts.reduce((sum, { size }) => sum + size, 0) > MAX_BANK_BYTES) {
    const limit = `${MAX_BANK_BYTES / MEGABYTE} MB`;
    throw new Problem('too-large', `Its XML unpacks to more than ${limit}. Export fewer quizzes.`);
  }
  const documents: QtiDocument[] = [];
  for (const { name, read } of texts) {
    const bytes = await read();
    const root = rootOf(bytes);
    try {
      if (root === 'questestinterop')
        documents.push({ path: name, root: parseXml(decodeXml(bytes)) });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw new Problem(error.kind, `In ${name}: ${error.message}`);
    }
    if (/^(assessmentItem|qti-assessment-item)$/.test(root)) {
      intake.refuse(
        { name: name.replace(/.*\//s, ''), place: name },
        'It is in QTI 2 or 3. Export it as QTI 1.2.',
      );
    }
  }
  if (documents.length === 0 && intake.leftOut.length === 0) {
    throw new Problem('invalid', 'The zip holds no QTI quiz. If it holds another bank, unzip it.');
  }
  const files = new Map<string, Uint8Array>();
  let tooLarge: Uint8Array | undefined;
  for (const { name, size, read } of pictures) {
    files.set(name, size > MAX_IMAGE_BYTES ? (tooLarge ??= oversize()) : await read());
  }
  readQti(documents, files, intake);
}
