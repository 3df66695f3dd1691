import { z } from 'zod';
import { LEVELS } from '../../../domain/item.js';
import { KIND_NAMES } from '../../../domain/kinds/index.js';
import { messageOf, Problem } from '../../../domain/problem.js';
import type { Intake } from '../intake.js';
import { anyText, flag, formIn, number, text, type LineReader } from './kinds.js';

const lineSchema = z.object(
  {
    id: z.union([z.string(), z.number()], 'must be text or a number').nullish(),
    kind: z.enum(KIND_NAMES, `must be one of ${KIND_NAMES.join(', ')}`).nullish(),
    stem: text,
    stimulus: anyText.nullish(),
    points: number.nullish(),
    keepOrder: flag,
    explanation: anyText.nullish(),
    concept: anyText.nullish(),
    // A script's line may use these names for anything, such as a part of a textbook.
    objective: z.string().catch(''),
    level: z.enum(['', ...LEVELS]).catch(''),
    use: z.enum(['', 'exam', 'practice']).catch(''),
    section: z
      .object({ title: text, draw: z.int().positive().nullable().default(null) })
      .nullable()
      .catch(null),
    images: z.record(z.string(), z.base64('must be base64'), 'must be an object').nullish(),
  },
  'must be one question, as {"id", "stem", "options", "answer"}',
);

const wholeSchema = z.union([
  z.array(z.looseObject({})),
  z.object({ items: z.array(z.unknown()) }).transform(({ items }) => items),
]);

interface JsonRecord {
  unit: 'Line' | 'Item';
  number: number;
  json: unknown;
}

/** A list of questions, as `generate --json` prints, is read as well as one question a line. */
function* recordsIn(source: string): Generator<JsonRecord> {
  let list: unknown[] | undefined;
  try {
    list = wholeSchema.safeParse(JSON.parse(source)).data;
  } catch {
    // Several lines of JSON are not one JSON text.
  }
  if (list)
    return yield* list.map((json, index) => ({ unit: 'Item' as const, number: index + 1, json }));
  for (const [index, line] of source.split('\n').entries()) {
    let json: unknown;
    if (line.trim() === '') continue;
    try {
      json = JSON.parse(line.trim());
    } catch (error) {
      const fix = 'Put each question whole on one line.';
      throw new Problem('invalid', `Line ${index + 1} is not JSON (${messageOf(error)}). ${fix}`);
    }
    yield { unit: 'Line', number: index + 1, json };
  }
}

const parserFor =
  ({ unit, number }: JsonRecord): LineReader['parse'] =>
  (schema, json, within) => {
    const result = schema.safeParse(json);
    if (result.success) return result.data;
    const { path, message } = result.error.issues[0]!;
    const field = z.core.toDotPath([...within, ...path]);
    throw new Problem('invalid', `${unit} ${number}${field && `: "${field}"`} ${message}.`);
  };

/** A question with no id goes by its line number. */
export function readJsonl(source: string, intake: Intake): void {
  for (const record of recordsIn(source)) {
    const parse = parserFor(record);
    const line = parse(lineSchema, record.json, []);
    const images = new Map(
      Object.entries(line.images ?? {}).map(([name, bytes]) => [
        `image:${name}`,
        Buffer.from(bytes, 'base64'),
      ]),
    );
    const own: LineReader['own'] = (markdown) => [
      { text: markdown ?? '', markup: 'itemwise', file: (address) => images.get(address) },
    ];
    const place = `${record.unit.toLowerCase()} ${record.number}`;
    intake.add({ name: line.id ?? record.number, place }, () => ({
      ...formIn(line.kind ?? 'single', record.json, { parse, own }),
      stem: own(line.stem),
      stimulus: own(line.stimulus),
      explanation: own(line.explanation),
      points: line.points ?? 1,
      keepOrder: line.keepOrder ?? false,
      concept: line.concept ?? '',
      tags: line,
      section: line.section,
    }));
  }
}
