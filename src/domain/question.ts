// A question of any kind, as people, files and writers give it. Its text is Markdown with TeX.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { withValues } from './kinds/calculated.js';
import { kindOf, type Body, type Key, type KindName } from './kinds/index.js';
import { idsOf, type Layout, type Part } from './kinds/kind.js';
import { seededRandom } from './random.js';

/** A scenario, table or figure. Questions that share its id stay together, and it is shown once. */
export interface Stimulus {
  id: string;
  text: string;
}

export interface Feedback {
  explanation: string;
  /** Why an option is wrong, by its id. */
  rationales: Record<string, string>;
}

export interface Question<K extends KindName = KindName> {
  kind: K;
  stimulus: Stimulus | null;
  stem: string;
  body: Body<K>;
  key: Key<K>;
  feedback: Feedback;
  /** What it is worth when it joins a quiz. */
  points: number;
  /** Its options are never shuffled, whatever the quiz says. */
  keepOrder: boolean;
}

/** For a kind's own codecs, writers and checks. */
export const isKind = <K extends KindName>(question: Question, kind: K): question is Question<K> =>
  question.kind === kind;

export const newPartId = (): string => randomBytes(12).toString('hex');

export const partsOf = (question: Question): Part[] => kindOf(question).parts(question.body);

export function questionTexts(question: Question): string[] {
  const { stimulus, stem, feedback } = question;
  const parts = partsOf(question).map(({ text }) => text);
  return [
    stimulus?.text ?? '',
    stem,
    ...parts,
    feedback.explanation,
    ...Object.values(feedback.rationales),
  ];
}

/** Why a question cannot be set, in words for its author. Null if it can. */
export function faultOf(question: Question): string | null {
  const kind = kindOf(question);
  const { error } = z.object({ body: kind.body, key: kind.key }).safeParse(question);
  if (error) return error.issues[0]!.message;
  return question.stem.trim() === '' ? 'The question cannot be empty.' : kind.fault(question);
}

/** Whether students read the same thing, whatever the key and feedback. */
export function sameWords(one: Question, other: Question): boolean {
  const words = ({ kind, stimulus, stem, body }: Question): unknown => [
    kind,
    stimulus?.text,
    stem,
    body,
  ];
  return isDeepStrictEqual(words(one), words(other));
}

/** Without what a bank keeps about it. */
export function questionOf(item: Question): Question {
  const { kind, stimulus, stem, body, key, feedback, points, keepOrder } = item;
  return { kind, stimulus, stem, body, key, feedback, points, keepOrder };
}

export const isSameQuestion = (one: Question, other: Question): boolean =>
  isDeepStrictEqual(questionOf(one), questionOf(other));

/** The layout that staff see: parts in the order written, and the same numbers each time. */
export function sampleLayout(question: Question): Layout {
  const layout = kindOf(question).deal(question, seededRandom(1), false);
  return { ...layout, order: idsOf(partsOf(question)) };
}

/** The stem by itself, as staff read it in a list: with sample numbers, and its gaps named. */
export const stemInList = (question: Question, layout = sampleLayout(question)): string =>
  withValues(kindOf(question).listed?.(question.stem) ?? question.stem, layout);

export const keyInWords = (question: Question, layout = sampleLayout(question)): string =>
  kindOf(question).describeKey(question.key, question.body, layout);

/** For a key that is named without a student's numbers beside it. */
export const keyForAll = (question: Question): string =>
  kindOf(question).describeForAll?.(question.key) ?? keyInWords(question);

/** A key read from a file and the same key from the editor list their fields differently. */
const inOneOrder = (_name: string, value: unknown): unknown =>
  value instanceof Object && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort())
    : value;

export const keyIdentity = ({ kind, key }: Pick<Question, 'kind' | 'key'>): string =>
  kindOf({ kind }).keyIdentity?.(key) ?? JSON.stringify(key, inOneOrder);
