import {
  BANK_FORMATS,
  MAX_BANK_BYTES,
  type Bank,
  type BankFormat,
  type BankItem,
  type Omission,
} from '../../domain/bank.js';
import { groupBy } from '../../domain/grouping.js';
import { imagesOfQuestion } from '../../domain/images.js';
import { kindOf, type KindName } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { aikenWriter } from './aiken/write.js';
import { outgoing, type Outgoing } from './forms.js';
import { giftWriter } from './gift/write.js';
import { MAX_QUESTIONS } from './intake.js';
import { jsonlWriter } from './jsonl/write.js';
import { LeftOut } from './left-out.js';
import { moodleWriter } from './moodle/write.js';
import { qtiWriter } from './qti/write.js';
import { csvWriter, xlsxWriter } from './sheet/write.js';
import type { Codecs, Writer, Writing, Written } from './writer.js';

interface WrittenBank {
  /** One, unless Itemwise would refuse to read a file so large. */
  files: Uint8Array[];
  /** How many questions they hold. */
  written: number;
  leftOut: Omission[];
}

const WRITERS: Record<BankFormat, Writer<unknown>> = {
  qti: qtiWriter,
  moodle: moodleWriter,
  gift: giftWriter,
  aiken: aikenWriter,
  csv: csvWriter,
  xlsx: xlsxWriter,
  jsonl: jsonlWriter,
};

/** Characters that show as nothing, and that would make XML unreadable. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu;
const visible = (text: string): string => text.replace(/\r\n?/g, '\n').replace(UNPRINTABLE, ' ');

const cleaned = (item: BankItem): BankItem =>
  JSON.parse(
    JSON.stringify(item, (_, value: unknown) =>
      typeof value === 'string' ? visible(value).trim() : value,
    ),
  ) as BankItem;

/** These formats hold an image again for each question that shows it. */
const COPIES_IMAGES = new Set<BankFormat>(['moodle', 'gift', 'jsonl']);
const MAX_COPIED_MEGABYTES = 100;

function checkImageCopies({ items, images }: Bank): void {
  const bytes = items
    .flatMap(imagesOfQuestion)
    .reduce((sum, { name }) => sum + (images.get(name)?.length ?? 0), 0);
  if (bytes <= MAX_COPIED_MEGABYTES * MEGABYTE) return;
  const cause = `The images would take over ${MAX_COPIED_MEGABYTES} MB in this format.`;
  throw new Problem('too-large', `${cause} Export fewer questions, or as QTI.`);
}

function pieceOf<K extends KindName>(
  format: BankFormat,
  kind: K,
  question: Outgoing<K>,
  writing: Writing,
): unknown {
  const codec: Codecs<unknown>[K] = WRITERS[format].codecs[kind];
  if (!codec) {
    const { label } = BANK_FORMATS[format];
    throw new LeftOut(`${label} holds no questions of the kind “${kindOf({ kind }).label}”.`);
  }
  if (!imagesOfQuestion(writing.item).every(({ name }) => writing.images.has(name)))
    throw new LeftOut('One of its images is missing.');
  return codec(question, writing);
}

/** Writes what the format can hold of a bank, and lists the rest. */
export async function writeBank(
  format: BankFormat,
  bank: Bank,
  mostInFile = MAX_QUESTIONS,
): Promise<WrittenBank> {
  if (COPIES_IMAGES.has(format)) checkImageCopies(bank);
  const { images } = bank;
  const leftOut: Omission[] = [];
  const list = ({ id }: BankItem, number: number, reason: string, kept: boolean): void =>
    void leftOut.push({ name: String(id), place: `question ${number}`, reason, kept });
  const items = bank.items.map(cleaned);
  const pools = groupBy(items, ({ section }) => (section?.draw ? section.title : null));
  const uneven = new Set(
    [...pools].flatMap(([title, pool]) =>
      title !== null && pool.some(({ points }) => points !== pool[0].points) ? pool : [],
    ),
  );
  const questions = items.flatMap((item, at) => {
    const notes = new Set<string>();
    try {
      const piece = pieceOf(format, item.kind, outgoing(item), {
        item,
        images,
        inUnevenPool: uneven.has(item),
        note: (reason) => notes.add(reason),
      });
      for (const reason of notes) list(item, at + 1, reason, true);
      return { item, piece, number: at + 1 };
    } catch (error) {
      if (!(error instanceof LeftOut)) throw error;
      list(item, at + 1, error.message, false);
      return [];
    }
  });

  async function filesOf(some: (Written<unknown> & { number: number })[]): Promise<Uint8Array[]> {
    const file =
      some.length > mostInFile
        ? null
        : await WRITERS[format].file(some, { title: visible(bank.title), images });
    const bytes = typeof file === 'string' ? Buffer.from(file) : file;
    if (bytes && bytes.length <= MAX_BANK_BYTES) return [bytes];
    if (some.length === 1) {
      list(some[0]!.item, some[0]!.number, `It takes over ${MAX_BANK_BYTES / MEGABYTE} MB.`, false);
      return [];
    }
    const half = Math.ceil(some.length / 2);
    return [...(await filesOf(some.slice(0, half))), ...(await filesOf(some.slice(half)))];
  }

  const files = await filesOf(questions);
  return {
    files,
    written: bank.items.length - leftOut.filter(({ kept }) => !kept).length,
    leftOut,
  };
}
