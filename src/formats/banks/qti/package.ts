// A QTI zip or a Common Cartridge. The manifest is passed over, as many are wrong or missing.
import { MEGABYTE } from '../../../domain/sizes.js';
import { checkRoomFor, type ZipEntry } from '../../../archives/zip.js';
import { parseXml } from '../../../archives/xml.js';
import { MAX_BANK_BYTES } from '../../../domain/bank.js';
import { MAX_IMAGE_BYTES } from '../../../domain/images.js';
import { Problem } from '../../../domain/problem.js';
import { decodeXml, rootOf } from '../decode.js';
import type { Intake } from '../intake.js';
import { refuseOtherProducts } from '../other-products.js';
import { isQti2, readQti2 } from '../qti2/read.js';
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

export async function readQtiPackage(all: ZipEntry[], intake: Intake): Promise<'qti' | 'qti2'> {
  const entries = all.filter(({ name }) => !name.startsWith('__MACOSX/'));
  const texts = withoutReducedCopies(entries.filter(({ name }) => XML.test(name)));
  const pictures = entries.filter(({ name }) => PICTURE.test(name));
  checkRoomFor([...texts, ...pictures.filter(({ size }) => size <= MAX_IMAGE_BYTES)]);
  if (texts.reduce((sum, { size }) => sum + size, 0) > MAX_BANK_BYTES) {
    const limit = `${MAX_BANK_BYTES / MEGABYTE} MB`;
    throw new Problem('too-large', `Its XML unpacks to more than ${limit}. Export fewer quizzes.`);
  }
  const documents: QtiDocument[] = [];
  const unshuffled = new Set<string | undefined>();
  for (const { name, read } of texts) {
    const bytes = await read();
    const kind = rootOf(bytes);
    // Canvas keeps a quiz's settings beside its questions.
    const isSettings = kind === 'quiz' && name.endsWith('assessment_meta.xml');
    if (kind !== 'questestinterop' && !isQti2(kind) && !isSettings) continue;
    try {
      const root = parseXml(decodeXml(bytes));
      if (!isSettings) documents.push({ path: name, root });
      else if (root.child('shuffle_answers')?.text.trim() === 'false')
        unshuffled.add(root.attributes.identifier);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw new Problem(error.kind, `In ${name}: ${error.message}`);
    }
  }
  if (documents.length === 0) {
    throw new Problem('invalid', 'The zip holds no QTI quiz. If it holds another bank, unzip it.');
  }
  for (const { root } of documents) refuseOtherProducts(root);
  const files = new Map<string, Uint8Array>();
  let tooLarge: Uint8Array | undefined;
  for (const { name, size, read } of pictures) {
    files.set(name, size > MAX_IMAGE_BYTES ? (tooLarge ??= oversize()) : await read());
  }
  const older = documents.filter(({ root }) => !isQti2(root.name));
  readQti({ documents: older, files, unshuffled }, intake);
  readQti2(
    documents.filter(({ root }) => isQti2(root.name)),
    files,
    intake,
  );
  return older.length > 0 ? 'qti' : 'qti2';
}
