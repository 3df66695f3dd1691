// Finds the drafts in a reply as a chat tool gives it. Each is read by itself, so that one that is
// broken or cut short costs no other.
import { jsonrepair } from 'jsonrepair';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { draftSchema, type WrittenDraft } from '../model/draft.js';
import { restoreTex } from '../model/tex.js';

export const LONGEST_REPLY = 300_000;
const MOST_DRAFTS = 100;
const LONGEST_DRAFT = 20_000;

/** No object inside a draft has one of these fields. */
const DRAFT_START =
  /\{\s*["“”„'‘’]?(?:concept|level|objective|quote|scenario|question|explanation|answer)["“”'‘’]?\s*:/g;
const QUESTION = /question["“”'‘’]?\s*:\s*["“”„'‘’]([^"”\n]{0,200})/;
/** What chat tools add where they drew on an attached file. */
const CITATION_MARK =
  /\[cite_start\]| ?\[cite: [\d, -]+\]| ?:contentReference\[oaicite:\d+\]\{index=\d+\}| ?【[^【】†]{0,20}†[^【】]{0,200}】/g;
/** Copied from outside a code block, TeX has lost half of its backslashes. */
const UNESCAPED_MATHS = /(?<!\\)\\[([][^"]{0,1000}?(?<!\\)\\[)\]]/g;

const schema = draftSchema();

export type PastedDraft = { opening: string } & ({ draft: WrittenDraft } | { reason: string });

const parsed = (json: string): unknown =>
  JSON.parse(json, (_, value: unknown) => (typeof value === 'string' ? restoreTex(value) : value));

/** The object that the text starts with, or null if it never ends. Repair would invent its end. */
function objectIn(text: string): string | null {
  const upTo = (marks: RegExp): string | null => {
    let depth = 0;
    for (const { 0: mark, index } of text.matchAll(marks)) {
      if (mark === '{') depth++;
      if (mark === '}' && --depth === 0) return text.slice(0, index + 1);
    }
    return null;
  };
  // Braces in strings are passed over, unless a stray quotation mark hides the real ones.
  return upTo(/"(?:[^"\\]|\\[^])*"|[{}]/g) ?? upTo(/[{}]/g);
}

function draftIn(text: string): { draft: WrittenDraft } | { reason: string } {
  const object = objectIn(text);
  if (object === null) return { reason: 'It is cut short. Ask your assistant to give it again.' };
  let value: unknown;
  try {
    const escaped = object.replace(UNESCAPED_MATHS, (maths) => maths.replaceAll('\\', '\\\\'));
    value = parsed(jsonrepair(escaped));
  } catch {
    return { reason: 'It is not valid JSON. Ask your assistant to give it again.' };
  }
  const { data, error } = schema.safeParse(value);
  if (data) return { draft: data };
  const fields = [...new Set(error.issues.map(({ path }) => path.filter(isName).join('.')))];
  return { reason: `It is not in the form that the prompt asks for: see ${fields.join(', ')}.` };
}

const isName = (step: PropertyKey): boolean => typeof step === 'string';

/** In the reply's order. Throws if there is nothing like a draft in it. */
export function draftsInReply(reply: string): PastedDraft[] {
  if (reply.length > LONGEST_REPLY)
    throw new Problem('too-large', `A reply has at most ${counted(LONGEST_REPLY, 'character')}.`);
  const text = reply.replace(CITATION_MARK, '');
  const starts = [...text.matchAll(DRAFT_START)].map(({ index }) => index);
  if (starts.length > MOST_DRAFTS)
    throw new Problem('too-large', `Paste at most ${MOST_DRAFTS} questions at a time.`);
  if (starts.length === 0) {
    throw new Problem(
      'invalid',
      'No question was found. Paste the JSON that your assistant gave in answer to the prompt. If it answered in prose, ask it for “the JSON code block that the prompt describes”.',
    );
  }
  return starts.map((start, at) => {
    const own = text.slice(start, Math.min(starts[at + 1] ?? Infinity, start + LONGEST_DRAFT));
    return { opening: QUESTION.exec(own)?.[1] ?? '', ...draftIn(own) };
  });
}
