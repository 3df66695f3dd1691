// What each kind of question must provide. `index.ts` holds the table of kinds.
import { z } from 'zod';
import { MAX_OPTIONS, MAX_TEXT_LENGTH } from '../sizes.js';
import type { Random } from '../random.js';
import type { Presented } from './presented.js';

/** An option, a gap or a prompt. Its id is random, so it tells a student nothing. */
export interface Part {
  id: string;
  text: string;
}

/** How one attempt laid a question out. A student may see all of it. */
export interface Layout {
  /** The ids of its parts, in the order shown. */
  order: string[];
  /** The numbers drawn for it: by a variable's name, or by an option's id. */
  values?: Record<string, number>;
  unit?: string;
}

/** What a question's fieldset sent: by a part's id, or by '' for the question as a whole. */
export type Fields = Record<string, string[] | undefined>;

export interface Asked<Body> {
  stem: string;
  body: Body;
}

export interface Keyed<Body, Key> extends Asked<Body> {
  key: Key;
}

export interface Presentation<Key, Response> {
  layout: Layout;
  response: Response | null;
  /** Null unless the reader may see it, so that no partial can give it away. */
  key: Key | null;
  /** Why an option is wrong, by its id. Empty unless the reader may see them. */
  rationales: Record<string, string>;
}

export interface Kind<Body, Key, Response> {
  label: string;
  /** Only a person can mark it. For no other kind is `credit` null. */
  isMarkedByHand?: true;
  /** Each deal draws numbers of its own. */
  drawsNumbers?: true;
  body: z.ZodType<Body>;
  key: z.ZodType<Key>;
  /** Why this is not a question that can be set, in words for its author. */
  fault(question: Keyed<Body, Key>): string | null;
  parts(body: Body): Part[];
  deal(question: Keyed<Body, Key>, random: Random, shuffle: boolean): Layout;
  present(question: Asked<Body>, as: Presentation<Key, Response>): Presented;

  /** The stem in a list, where no partial fills in its marks. */
  listed?(stem: string): string;

  /** Null for an empty or cleared answer. */
  parse(fields: Fields): Response | null;
  /** The parts that a response names, all of which the attempt must have offered. */
  partsIn(response: Response): string[];
  /** Whether it leaves some of its gaps or prompts empty. */
  isUnfinished?(response: Response, body: Body): boolean;
  /** Tells the student how a typed response was read. */
  remark?(response: Response, layout: Layout): string;
  /** The same for each part, by its id. The partial shows those that apply. */
  remarksByPart?(response: Response): Record<string, string>;
  /** From 0 to 1. Null if a person must mark it. */
  credit(key: Key, response: Response, layout: Layout): number | null;
  /** A response that earns full credit, if the key names one. */
  rightAnswer(key: Key, layout: Layout): Response | null;

  /** In one line, with options lettered in the layout's order. */
  describe(response: Response, body: Body, layout: Layout): string;
  describeKey(key: Key, body: Body, layout: Layout): string;
  /** The key in words that hold for every attempt, where `describeKey` gives only one draw's. */
  describeForAll?(key: Key): string;
  /** Markdown for whoever marks it by hand. */
  guide?(key: Key): string;

  /** What item analysis counts a response as: an option's id, or the value given. Else empty. */
  category(response: Response, layout: Layout, key?: Key): string;
  /** The options that are its categories, with the ids of the right ones. Absent if typed. */
  choices?(body: Body, key: Key): { options: Part[]; rightIds: string[] };
  /** The key that also accepts a category or, with `alone`, only that one. */
  accepting?(key: Key, category: string, alone: boolean): Key;
  /** Equal for keys that mark alike. Without this, the key's JSON serves. */
  keyIdentity?(key: Key): string;
}

export const ID = /^[0-9a-f]{24}$/;
export const idSchema = z.string().regex(ID);
export const textSchema = z.string().max(MAX_TEXT_LENGTH);
export const creditSchema = z.number().min(0).max(1);
export const partsSchema = z
  .array(z.object({ id: idSchema, text: textSchema }))
  .max(MAX_OPTIONS, `A question has at most ${MAX_OPTIONS} options.`);

export const idsOf = (parts: { id: string }[]): string[] => parts.map(({ id }) => id);

export function inOrder<T extends { id: string }>(parts: T[], { order }: Layout): T[] {
  return order.flatMap((id) => parts.filter((part) => part.id === id));
}

/** The one value of a field, as typed. Null if it is blank. */
export function valueOf(fields: Fields, partId = ''): string | null {
  const value = fields[partId]?.at(-1) ?? '';
  return value.trim() === '' ? null : value;
}

/** The filled fields that belong to parts. Null if there are none. */
export function valuesByPart(fields: Fields): Record<string, string> | null {
  const filled = Object.keys(fields).flatMap((id) => {
    const value = ID.test(id) ? valueOf(fields, id) : null;
    return value === null ? [] : [[id, value] as const];
  });
  return filled.length === 0 ? null : Object.fromEntries(filled);
}
