// Tells whether a file's question is one that a bank has. Formats respell text and round keys, so
// questions are compared by what students see, and by how they are marked after the same trip.
import { hash } from 'node:crypto';
import {
  BANK_FORMATS,
  type BankFormat,
  type BankItem,
  type BankSource,
} from '../../domain/bank.js';
import { replaceImages } from '../../domain/images.js';
import { ID } from '../../domain/kinds/kind.js';
import { partsOf, type Question } from '../../domain/question.js';
import { questionMarkdown, renderWith } from '../markdown.js';
import { readBank } from './read.js';
import { writeBank } from './write.js';
import { needsItsOrder } from './writer.js';

const markdown = questionMarkdown(
  (tex, display) => ` <math>${display ? '\\displaystyle ' : ''}${tex.trim()}</math> `,
);
const PLAIN_WORDS = /^[\p{L}\p{N}.,;:?'()%/ -]*$/u;

const withoutImages = (text: string): string =>
  replaceImages(
    text,
    ({ name, alt }) => ` ${name.slice(0, 24)} ${alt.replace(/[^\p{L}\p{N}]/gu, '')} `,
  );

/** The same for texts that differ only in how their Markdown is spelled, or where their lines break. */
function asSeen(text: string): string {
  const named = withoutImages(text);
  const html = PLAIN_WORDS.test(named) ? named : renderWith(markdown, named);
  return html
    .replace(/<pre>[^]*?<\/pre>|(?:\s|<\/?p>|<br>)+/g, (found) =>
      found.startsWith('<pre>') ? found : ' ',
    )
    .replace(/(?<=[{[]) | style="text-align:\w+"/g, '')
    .trim();
}

export interface Identity {
  /** Equal for questions that students cannot tell apart, in whatever order their options are. */
  words: string;
  /** Equal for those that are also marked alike. */
  key: string;
  /** Whether a file would say not to shuffle it. */
  keepsOrder: boolean;
  explanation: string;
  /** Each part's id, by its words. */
  parts: Map<string, string>;
  /** By their parts' words. */
  rationales: Map<string, string>;
}

const digest = (value: unknown): string => hash('sha256', JSON.stringify(value), 'base64');

/** A key with words for its ids, in no order of its own. */
function canonical(value: unknown, words: Map<string, string>): unknown {
  if (typeof value === 'string') return (ID.test(value) && words.get(value)) || value;
  if (typeof value === 'number') return value.toPrecision(9);
  if (typeof value !== 'object' || value === null) return value;
  const entries: unknown[][] = Array.isArray(value)
    ? value.map((one: unknown) => [one])
    : Object.entries(value).filter(([, one]) => one);
  return entries.map((entry) => digest(entry.map((one) => canonical(one, words)))).sort();
}

export function identityOf(question: Question): Identity {
  const { kind, stimulus, stem, key, feedback, keepOrder } = question;
  const parts = partsOf(question).map(({ id, text }) => ({ id, seen: asSeen(text) }));
  let blank = 0;
  const words = new Map(parts.map(({ id, seen }) => [id, seen || `\n${blank++}`]));
  // Some formats hold a passage only as the start of the stem.
  const asked = [stimulus?.text ?? '', stem].map(asSeen).join(' ').trim();
  return {
    words: digest([kind, asked, parts.map(({ seen }) => seen).sort()]),
    key: digest([canonical(key, words), 'unit' in question.body && question.body.unit]),
    keepsOrder: needsItsOrder({ keepOrder, stem, options: partsOf(question) }),
    explanation: asSeen(feedback.explanation),
    parts: new Map([...words].map(([id, seen]) => [seen, id])),
    rationales: new Map(
      Object.entries(feedback.rationales).map(([id, text]) => [words.get(id) ?? '', asSeen(text)]),
    ),
  };
}

export const identitiesOf = (questions: Question[]): Identity[] => questions.map(identityOf);

/** Each question's key as a file in this format would give it back. Null if it would not. */
export async function keysAfterTrip(
  source: BankSource,
  questions: Question[],
): Promise<(string | null)[]> {
  const format =
    (Object.keys(BANK_FORMATS) as BankFormat[]).find((one) => one === source) ?? 'jsonl';
  const items = questions.map((question, at): BankItem => {
    const { kind, body, key, points, keepOrder } = question;
    // Images have no bearing on a key, and their bytes are not at hand.
    const named = JSON.parse(JSON.stringify(body), (_, one: unknown) =>
      typeof one === 'string' ? withoutImages(one) : one,
    ) as typeof body;
    // Aiken has no titles, so a number opens the stem.
    const stem = `Q${at} ${withoutImages(question.stem)}`;
    const feedback = { explanation: '', rationales: {} };
    return {
      kind,
      stimulus: null,
      stem,
      body: named,
      key,
      feedback,
      points,
      keepOrder,
      id: at,
      concept: '',
      section: null,
    };
  });
  const { files, written } = await writeBank(format, { title: '', items, images: new Map() });
  const keys = new Map<number, string>();
  for (const file of written > 0 ? files : []) {
    const { bank } = await readBank(`bank.${BANK_FORMATS[format].extension}`, file, {
      repeatsStay: true,
    });
    for (const item of bank.items) keys.set(parseInt(item.stem.slice(1)), identityOf(item).key);
  }
  return questions.map((_, at) => keys.get(at) ?? null);
}
