// Gaps in a text or table, which the stem marks as [[1]], [[2]] and so on. Each gap is marked as a
// short text, a number or a single choice. The response is what each gap holds, by its id.
import { z } from 'zod';
import { shuffled } from '../random.js';
import {
  idSchema,
  idsOf,
  inOrder,
  partsSchema,
  valuesByPart,
  type Kind,
  type Part,
} from './kind.js';
import { numeric, remarkOnNumber, type NumericKey } from './numeric.js';
import { single, type SingleKey } from './single.js';
import { shortText, type TextKey } from './text.js';

export interface Gap {
  id: string;
  kind: 'text' | 'numeric' | 'single';
  /** Of a drop-down, as plain text. */
  options: Part[];
}

/** `weight` is its part of the question's points, beside the other gaps'. */
export type GapKey = { weight: number } & (
  | { kind: 'text'; key: TextKey }
  | { kind: 'numeric'; key: NumericKey }
  | { kind: 'single'; key: SingleKey }
);

export interface BlanksKey {
  gaps: Record<string, GapKey>;
}

export const GAP_MARK = /\[\[(\d{1,2})\]\]/g;
const MOST_GAPS = 60;
const NO_LAYOUT = { order: [] };

type GapKind = Kind<object, GapKey['key'], string>;
const GAP_KINDS: Record<Gap['kind'], GapKind> = { text: shortText, numeric, single };

const weight = z.number().positive();
const gapKeySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), key: shortText.key, weight }),
  z.object({ kind: z.literal('numeric'), key: numeric.key, weight }),
  z.object({ kind: z.literal('single'), key: single.key, weight }),
]);

const spelled = ({ options }: Gap, given: string): string =>
  options.find(({ id }) => id === given)?.text ?? given;

function rightAnswerOf(gap: Gap, gapKey: GapKey): string {
  if (gapKey.kind === 'single')
    return gapKey.key.accepted.map((id) => spelled(gap, id)).join(' or ');
  return GAP_KINDS[gapKey.kind].describeKey(gapKey.key, { unit: '' }, NO_LAYOUT);
}

const creditFor = ({ kind, key }: GapKey, given: string | undefined): number =>
  given === undefined ? 0 : (GAP_KINDS[kind].credit(key, given, NO_LAYOUT) ?? 0);

export const blanks: Kind<{ gaps: Gap[] }, BlanksKey, Record<string, string>> = {
  label: 'Blanks',
  listed: (stem) => stem.replace(GAP_MARK, '‹blank $1›'),
  body: z.object({
    gaps: z
      .array(
        z.object({
          id: idSchema,
          kind: z.enum(['text', 'numeric', 'single']),
          options: partsSchema,
        }),
      )
      .max(MOST_GAPS, `A question has at most ${MOST_GAPS} gaps.`),
  }),
  key: z.object({ gaps: z.record(idSchema, gapKeySchema) }),
  fault({ stem, body: { gaps }, key }) {
    if (gaps.length === 0) return 'Mark a gap in the question as [[1]].';
    const marked = Array.from(stem.matchAll(GAP_MARK), ([, number]) => Number(number));
    const stray = marked.find((number) => gaps[number - 1] === undefined);
    if (stray !== undefined) return `Give the answer to gap ${stray}.`;
    for (const [at, gap] of gaps.entries()) {
      if (marked.filter((number) => number === at + 1).length !== 1)
        return `Put [[${at + 1}]] in the question once.`;
      const gapKey = key.gaps[gap.id];
      const fault =
        gapKey?.kind === gap.kind
          ? GAP_KINDS[gap.kind].fault({ stem, body: gap, key: gapKey.key })
          : 'Give its answer.';
      if (fault) return `Gap ${at + 1}: ${fault}`;
    }
    return null;
  },
  parts: ({ gaps }) => gaps.flatMap(({ id, options }) => [{ id, text: '' }, ...options]),
  deal: ({ body }, random, shuffle) => ({
    order: body.gaps.flatMap(({ id, options }) => [
      id,
      ...idsOf(shuffle ? shuffled(options, random) : options),
    ]),
  }),
  present: ({ body }, { layout, response, key }) => ({
    gaps: body.gaps.map((gap, at) => {
      const [given, gapKey] = [response?.[gap.id], key?.gaps[gap.id]];
      return {
        id: gap.id,
        number: at + 1,
        typed: spelled(gap, given ?? ''),
        isNumber: gap.kind === 'numeric',
        remark: gap.kind === 'numeric' && given ? remarkOnNumber(given, {}) : '',
        options: inOrder(gap.options, layout).map((one) => ({ ...one, chosen: one.id === given })),
        ...(gapKey && {
          rightAnswer: rightAnswerOf(gap, gapKey),
          right: creditFor(gapKey, given) === 1,
          earns: creditFor(gapKey, given) > 0,
        }),
      };
    }),
  }),

  parse: valuesByPart,
  partsIn: (response) => Object.keys(response),
  isUnfinished: (response, { gaps }) => gaps.some(({ id }) => !(id in response)),
  remarksByPart: (response) =>
    Object.fromEntries(
      Object.entries(response).map(([id, text]) => [id, remarkOnNumber(text, {})]),
    ),
  credit({ gaps }, response) {
    let [earned, total] = [0, 0];
    for (const [id, gapKey] of Object.entries(gaps)) {
      earned += gapKey.weight * creditFor(gapKey, response[id]);
      total += gapKey.weight;
    }
    return earned / total;
  },
  rightAnswer: ({ gaps }) =>
    Object.fromEntries(
      Object.entries(gaps).map(([id, { kind, key }]) => [
        id,
        GAP_KINDS[kind].rightAnswer(key, NO_LAYOUT) ?? '',
      ]),
    ),

  describe: (response, { gaps }) =>
    gaps.map((gap, at) => `${at + 1}: ${spelled(gap, response[gap.id] ?? '–')}`).join('; '),
  describeKey: (key, { gaps }) =>
    gaps.map((gap, at) => `${at + 1}: ${rightAnswerOf(gap, key.gaps[gap.id]!)}`).join('; '),

  category: () => '',
};
