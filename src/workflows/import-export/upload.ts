import type { BankItem, Omission } from '../../domain/bank.js';
import { LONGEST_CONCEPT } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import type { readBank } from '../../formats/banks/read.js';
import type { CourseFile } from '../../materials/file-types.js';
import { newId } from '../../plumbing/ids.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { storeImport } from '../../store/bank-imports.js';
import { storeImages } from '../../store/images.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { compareWithBank, keyText, wordsOf } from './compare.js';

export const MOST_IMPORTED = 20_000;
const LONGEST_NAME = 100;

const read = isolated<typeof readBank>(
  new URL('../../formats/banks/read.js', import.meta.url),
  'readBank',
);

function tidied(item: BankItem): BankItem {
  // A rationale says why an option is wrong, so feedback on the key joins the explanation.
  const parts = new Set([item.rationales[item.answer], item.explanation]);
  return {
    ...item,
    id: typeof item.id === 'number' ? `Question ${item.id}` : item.id.slice(0, LONGEST_NAME),
    concept: item.concept.slice(0, LONGEST_CONCEPT),
    explanation: [...parts].filter(Boolean).join('\n\n'),
    rationales: item.rationales.with(item.answer, ''),
  };
}

function withoutRepeats(all: BankItem[]): { items: BankItem[]; repeats: Omission[] } {
  const first = new Map<string, BankItem>();
  const repeats: Omission[] = [];
  for (const item of all) {
    const words = wordsOf(item);
    const earlier = first.get(words);
    if (earlier === undefined) {
      first.set(words, item);
      continue;
    }
    const reason =
      keyText(earlier) === keyText(item)
        ? `It repeats “${earlier.id}” word for word.`
        : `It repeats “${earlier.id}” with another key. Check which key is right.`;
    repeats.push({ name: String(item.id), place: '', reason, kept: false });
  }
  return { items: [...first.values()], repeats };
}

/** Reads a bank and holds it for a preview, whose id it gives. The course's bank does not change. */
export async function uploadBank(scope: InCourse, { path, bytes }: CourseFile): Promise<string> {
  const { format, bank, leftOut } = await read(path, bytes);
  const lost = leftOut.filter(({ kept }) => !kept);
  const partial = leftOut.filter(({ kept }) => kept);
  if (bank.items.length + lost.length > MOST_IMPORTED) {
    throw new Problem(
      'invalid',
      `${path} has over ${counted(MOST_IMPORTED, 'question')}. Split it into smaller files.`,
    );
  }
  const { items, repeats } = withoutRepeats(bank.items.map(tidied));
  const matches = await compareWithBank(scope, items);
  const statuses = { new: 0, known: 0, edited: 0, changed: 0 };
  for (const { status } of matches) statuses[status]++;
  const counts = {
    ...statuses,
    questions: items.length,
    leftOut: lost.length + repeats.length,
    partial: partial.length,
    images: bank.images.size,
  };
  const id = newId();
  await storeImages(scope, bank.images);
  await storeImport(
    {
      ...inCourse(scope),
      id,
      fileName: path,
      title: bank.title,
      format,
      counts,
      createdAt: new Date(),
    },
    [
      ...[...lost, ...repeats, ...partial].map((omission) => ({ omission })),
      ...matches.map(({ item, status }) => ({ item, status })),
    ],
  );
  return id;
}
