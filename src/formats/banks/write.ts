import { MEGABYTE } from '../../domain/sizes.js';
import type { Bank, BankFormat, BankItem, Omission } from '../../domain/bank.js';
import { imagesOf } from '../../domain/images.js';
import { Problem } from '../../domain/problem.js';
import { writeAiken } from './aiken/write.js';
import { writeGift } from './gift/write.js';
import { writeJsonl } from './jsonl.js';
import { writeMoodleXml } from './moodle/write.js';
import { writeQti } from './qti/write.js';
import { writeCsv, writeXlsx } from './sheet/write.js';
import { type Losses, withTexts, type Writer } from './writer.js';

interface WrittenBank {
  bytes: Uint8Array;
  /** How many questions the file holds. */
  written: number;
  leftOut: Omission[];
}

const WRITERS: Record<BankFormat, Writer> = {
  qti: writeQti,
  moodle: writeMoodleXml,
  gift: writeGift,
  aiken: writeAiken,
  csv: writeCsv,
  xlsx: writeXlsx,
  jsonl: writeJsonl,
};

/** Characters that show as nothing, and that would make XML unreadable. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu;
const visible = (text: string): string => text.replace(/\r\n?/g, '\n').replace(UNPRINTABLE, ' ');

const cleaned = (item: BankItem): BankItem => ({
  ...withTexts(item, (text) => visible(text).trim()),
  id: typeof item.id === 'string' ? visible(item.id) : item.id,
  concept: visible(item.concept),
});

/** These formats hold an image again for each question that shows it. */
const COPIES_IMAGES = new Set<BankFormat>(['moodle', 'gift', 'jsonl']);
const MAX_COPIED_MEGABYTES = 100;

function checkImageCopies(items: BankItem[], images: Bank['images']): void {
  const bytes = items
    .flatMap(imagesOf)
    .reduce((sum, { name }) => sum + images.get(name)!.length, 0);
  if (bytes <= MAX_COPIED_MEGABYTES * MEGABYTE) return;
  const cause = `The images would take over ${MAX_COPIED_MEGABYTES} MB in this format.`;
  throw new Problem('too-large', `${cause} Export fewer questions, or as QTI.`);
}

/** Writes what the format can hold of a bank, and lists the rest. */
export async function writeBank(format: BankFormat, bank: Bank): Promise<WrittenBank> {
  const numbers = new Map(bank.items.map((item, place) => [cleaned(item), place + 1]));
  const leftOut: Omission[] = [];
  const list = (kept: boolean) => (item: BankItem, reason: string) =>
    void leftOut.push({
      name: String(item.id),
      place: `question ${numbers.get(item)}`,
      reason,
      kept,
    });
  const losses: Losses = { refuse: list(false), note: list(true) };
  const items = [...numbers.keys()].filter((item) => {
    const whole = imagesOf(item).every(({ name }) => bank.images.has(name));
    if (!whole) losses.refuse(item, 'One of its images is missing.');
    return whole;
  });
  if (COPIES_IMAGES.has(format)) checkImageCopies(items, bank.images);
  const file = await WRITERS[format]({ ...bank, title: visible(bank.title), items }, losses);
  return {
    bytes: typeof file === 'string' ? Buffer.from(file) : file,
    written: bank.items.length - leftOut.filter(({ kept }) => !kept).length,
    leftOut,
  };
}
