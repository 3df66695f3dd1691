import type { Passage } from '../domain/passage.js';
import { UNREAD_SIGN } from '../domain/symbol-font.js';
import type { Extraction } from './extract.js';
import { sentences } from './words.js';

/** Stays in a sentence's place, so that a "This" after it is not taken for the one before. */
const GAP = `[${UNREAD_SIGN}].`;

const isMarked = (text: string): boolean => text.includes(UNREAD_SIGN);

function quotableLine(line: string): string {
  if (!isMarked(line)) return line;
  if (line.startsWith('| ')) return `| ${GAP} |`;
  const lead = /^\s*(#+ |- |\d+\. )?/.exec(line)?.[0] ?? '';
  const kept = sentences(line.slice(lead.length)).map((one) => (isMarked(one) ? GAP : one));
  return lead + kept.join(' ');
}

const quotablePassages = (passages: Passage[]): Passage[] =>
  passages
    .map((passage) =>
      isMarked(passage.text)
        ? { ...passage, text: passage.text.split('\n').map(quotableLine).join('\n') }
        : passage,
    )
    .filter(({ text }) => /\p{L}/u.test(text));

/**
 * The documents without the sentences and table rows that hold a mark. Only this is stored, or
 * given to a writer or a check, so that no key can rest on what was not read faithfully.
 */
export function quotable({ documents, skipped }: Extraction): Extraction {
  const all = documents.map((one) => ({ ...one, passages: quotablePassages(one.passages) }));
  const emptied = all.filter(({ passages }) => passages.length === 0);
  return {
    documents: all.filter(({ passages }) => passages.length > 0),
    skipped: [
      ...skipped,
      ...emptied.map(({ path, notices = [] }) => ({ path, reason: notices.join(' ') })),
    ],
  };
}
