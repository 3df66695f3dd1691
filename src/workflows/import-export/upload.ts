import type { BankItem, Omission } from '../../domain/bank.js';
import { LONGEST_CONCEPT } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import { Problem } from '../../domain/problem.js';
import { questionOf, sampleLayout, type Question } from '../../domain/question.js';
import { mapInTurns } from '../../domain/turns.js';
import { counted } from '../../domain/wording.js';
import type { BankReading, readBank } from '../../formats/banks/read.js';
import type { CourseFile } from '../../materials/file-types.js';
import { newId } from '../../plumbing/ids.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { storeImport } from '../../store/bank-imports.js';
import { storeImages } from '../../store/images.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { compareWithBank, type Match } from './compare.js';
import { countRetagged } from './tags.js';

export const MOST_IMPORTED = 20_000;
const LONGEST_NAME = 100;
const PASTED = 'Pasted questions';

const read = isolated<typeof readBank>(
  new URL('../../formats/banks/read.js', import.meta.url),
  'readBank',
);

/** The options that a rationale, which says why one is wrong, cannot be about. */
export function rightIdsOf(item: Question): string[] {
  if (Object.keys(item.feedback.rationales).length === 0) return [];
  const kind = kindOf(item);
  const right = kind.rightAnswer(item.key, sampleLayout(item));
  return (
    kind.choices?.(item.body, item.key).rightIds ?? (right === null ? [] : kind.partsIn(right))
  );
}

function tidied(item: BankItem): BankItem {
  // A rationale says why an option is wrong, so feedback on the key joins the explanation.
  const reasons = Object.entries(item.feedback.rationales);
  const right = rightIdsOf(item);
  const parts = new Set([
    ...right.map((id) => item.feedback.rationales[id]),
    item.feedback.explanation,
  ]);
  return {
    ...item,
    id: typeof item.id === 'number' ? `Question ${item.id}` : item.id.slice(0, LONGEST_NAME),
    concept: item.concept.slice(0, LONGEST_CONCEPT),
    section: item.section && { ...item.section, title: item.section.title.slice(0, LONGEST_NAME) },
    feedback: {
      explanation: [...parts].filter(Boolean).join('\n\n'),
      rationales: Object.fromEntries(reasons.filter(([id]) => !right.includes(id))),
    },
  };
}

function withoutRepeats(all: Match[]): { matches: Match[]; repeats: Omission[] } {
  const first = new Map<string, Match>();
  const repeats: Omission[] = [];
  for (const match of all) {
    const { item, identity } = match;
    const earlier = first.get(identity.words);
    if (earlier === undefined) {
      first.set(identity.words, match);
      continue;
    }
    earlier.item.section ??= item.section;
    const reason =
      earlier.identity.key === identity.key
        ? `It repeats “${earlier.item.id}” word for word.`
        : `It repeats “${earlier.item.id}” with another key. Check which key is right.`;
    repeats.push({ name: String(item.id), place: '', reason, kept: false });
  }
  return { matches: [...first.values()], repeats };
}

/** Reads a bank and holds it for a preview, whose id it gives. The course's bank does not change. */
export async function uploadBank(scope: InCourse, { path, bytes }: CourseFile): Promise<string> {
  return hold(scope, path, await read(path, bytes));
}

async function hold(
  scope: InCourse,
  path: string,
  { format, bank, leftOut }: BankReading,
): Promise<string> {
  const lost = leftOut.filter(({ kept }) => !kept);
  const partial = leftOut.filter(({ kept }) => kept);
  if (bank.items.length + lost.length > MOST_IMPORTED) {
    throw new Problem(
      'invalid',
      `${path} has over ${counted(MOST_IMPORTED, 'question')}. Split it into smaller files.`,
    );
  }
  const { matches, repeats } = withoutRepeats(
    await compareWithBank(scope, await mapInTurns(bank.items, tidied), format, {
      rewordings: true,
    }),
  );
  const statuses = { new: 0, known: 0, edited: 0, changed: 0, reworded: 0 };
  for (const { status } of matches) statuses[status]++;
  const counts = {
    ...statuses,
    retagged: await countRetagged(scope, matches),
    questions: matches.length,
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
      ...matches.map((match) => ({
        item: match.item,
        status: match.status,
        ...(match.status === 'reworded' && { original: questionOf(match.latest) }),
      })),
    ],
  );
  return id;
}

/** As `uploadBank`. Text that gives no question is refused, so that it can be mended where it was pasted. */
export async function pasteBank(scope: InCourse, text: string): Promise<string> {
  if (text.trim() === '') throw new Problem('invalid', 'Paste some questions first.');
  const reading = await read(PASTED, Buffer.from(text));
  const [first] = reading.leftOut;
  if (reading.bank.items.length > 0 || !first) return hold(scope, PASTED, reading);
  throw new Problem('invalid', `No question was understood. At ${first.place}: ${first.reason}`);
}
