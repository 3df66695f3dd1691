import { decodeText } from '../../archives/text.js';
import { parseXml, type XmlElement } from '../../archives/xml.js';
import { isZip, zipEntries } from '../../archives/zip.js';
import { type Bank, type BankSource, MAX_BANK_BYTES, type Omission } from '../../domain/bank.js';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { ANSWER_LINE, readAiken } from './aiken/read.js';
import { decodeXml, rootOf } from './decode.js';
import { readGift } from './gift/read.js';
import { Intake, type IntakeOptions } from './intake.js';
import { readJsonl } from './jsonl/read.js';
import { readMoodleXml } from './moodle/read.js';
import { refuseBackup, refuseOtherProducts, refuseOtherText } from './other-products.js';
import { readQtiPackage } from './qti/package.js';
import { readQti } from './qti/read.js';
import { isQti2, readQti2 } from './qti2/read.js';
import { readSheet } from './sheet/read.js';
import { looksTyped, readTyped } from './typed/read.js';
import { readWord, WORD_BODY } from './typed/word.js';

export interface BankReading {
  format: BankSource;
  bank: Bank;
  leftOut: Omission[];
}

const FORMATS_READ =
  'Use QTI, Common Cartridge, Moodle XML, GIFT, Aiken, CSV, xlsx, JSONL, or a quiz typed in Word (docx) or plain text.';
const GIFT_QUESTION = /\{\s{0,100}(?:[=~#]|(?:T|F|TRUE|FALSE) ?[#}])|^::.{0,300}::|^\$CATEGORY:/m;
const AIKEN_OPTION = /^[ \t]*\*?[ \t]?\(?B[.)]/im;
const SHEET_HEADING = /(?:^|[,;\t]) ?"?(?:question|stem)(?: text)?"? ?[,;\t]/im;
const TEXT_READERS = { jsonl: readJsonl, gift: readGift, aiken: readAiken, typed: readTyped };

/** Moodle ends both GIFT and Aiken in .txt, as Excel does its text, so there the content decides. */
function textFormatOf(name: string, text: string): 'csv' | keyof typeof TEXT_READERS {
  if (/\.(jsonl?|ndjson)$/i.test(name)) return 'jsonl';
  if (/\.[ct]sv$/i.test(name) || text.trim() === '') return 'csv';
  if (/\.gift$/i.test(name)) return 'gift';
  if (looksTyped(text) && !GIFT_QUESTION.test(text)) return 'typed';
  if (AIKEN_OPTION.test(text) && ANSWER_LINE.test(text)) return 'aiken';
  if (/^[\s[]*\{\s*"/.test(text)) return 'jsonl';
  const [gift, sheet] = [GIFT_QUESTION, SHEET_HEADING].map(
    (sign) => sign.exec(text)?.index ?? Infinity,
  );
  if (gift !== sheet) return gift! < sheet! ? 'gift' : 'csv';
  if (AIKEN_OPTION.test(text)) return 'typed';
  throw new Problem('invalid', `It is not a question bank. ${FORMATS_READ}`);
}

function readXml(root: XmlElement, intake: Intake): BankSource {
  if (root.name === 'quiz') {
    readMoodleXml(root, intake);
    return 'moodle';
  }
  refuseOtherProducts(root);
  const documents = [{ path: '', root }];
  if (isQti2(root.name)) {
    readQti2(documents, new Map(), intake);
    return 'qti2';
  }
  if (root.name !== 'questestinterop')
    throw new Problem('invalid', `Its XML is <${root.name}>, not a bank. ${FORMATS_READ}`);
  readQti({ documents, files: new Map(), unshuffled: new Set() }, intake);
  return 'qti';
}

async function readInto(intake: Intake, name: string, bytes: Uint8Array): Promise<BankSource> {
  if (bytes.length > MAX_BANK_BYTES) {
    throw new Problem('too-large', `It is over ${MAX_BANK_BYTES / MEGABYTE} MB. Split the bank.`);
  }
  if (isZip(bytes)) {
    const entries = await zipEntries(bytes);
    if (entries.some((entry) => entry.name === 'xl/workbook.xml')) return 'xlsx';
    refuseBackup(
      bytes,
      entries.map((entry) => entry.name),
    );
    if (!entries.some((entry) => entry.name === WORD_BODY)) return readQtiPackage(entries, intake);
    await readWord(entries, intake);
    return 'typed';
  }
  refuseBackup(bytes);
  if (
    /\.(xlsx?|docx?|pdf|zip|imscc|mbz)$/i.test(name) &&
    bytes.subarray(0, 1024).some((byte) => byte < 9)
  ) {
    throw new Problem('invalid', `It is not a bank, or is damaged or protected. ${FORMATS_READ}`);
  }
  const root = rootOf(bytes);
  if (
    root === 'quiz' ||
    root === 'questestinterop' ||
    isQti2(root) ||
    /\.(xml|qti|dat)$/i.test(name)
  ) {
    const tree = parseXml(decodeXml(bytes));
    return readXml(tree, intake);
  }
  const text = decodeText(bytes);
  refuseOtherText(text);
  const format = textFormatOf(name, text);
  if (format !== 'csv') TEXT_READERS[format](text, intake);
  return format;
}

/** Reads a bank in any format. Every question in it is either in `bank` or in `leftOut`. */
export async function readBank(
  name: string,
  bytes: Uint8Array,
  options?: IntakeOptions,
): Promise<BankReading> {
  const intake = new Intake(name.replace(/^.*[\\/]|\.\w+$/g, ''), options);
  const format = await readInto(intake, name, bytes).catch((error: unknown) => {
    throw error instanceof Problem ? new Problem(error.kind, `${name}: ${error.message}`) : error;
  });
  // The table reader names the file in its own messages.
  if (format === 'csv' || format === 'xlsx') await readSheet({ name, bytes }, intake);
  const { bank, leftOut } = intake;
  if (bank.items.length + leftOut.length > 0) return { format, bank, leftOut };
  throw new Problem('invalid', `${name} holds no questions.`);
}
