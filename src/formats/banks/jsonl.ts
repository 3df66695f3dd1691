import { z } from 'zod';
import type { Bank } from '../../domain/bank.js';
import { imagesOf } from '../../domain/images.js';
import { messageOf, Problem } from '../../domain/problem.js';
import { MAX_OPTIONS, MAX_TEXT_LENGTH } from '../../domain/sizes.js';
import type { Intake } from './intake.js';
import type { SourceText } from './text/read-text.js';
import { base64 } from './writer.js';

const anyText = z
  .string('must be text in quotes')
  .max(MAX_TEXT_LENGTH, `must be at most ${MAX_TEXT_LENGTH.toLocaleString('en')} characters`);
const text = anyText.regex(/\S/, 'must not be blank');
const POSITION = 'must be the position of the right option, counting from 0';

const lineSchema = z
  .object(
    {
      id: z.union([z.string(), z.number()], 'must be text or a number').nullish(),
      stem: text,
      options: z
        .array(z.union([text, z.number().transform(String)], 'must be text'), 'must be a list')
        .min(2, 'must hold at least 2 options')
        .max(MAX_OPTIONS, `must hold at most ${MAX_OPTIONS} options`),
      answer: z.int(POSITION).min(0, POSITION),
      explanation: anyText.nullish(),
      rationales: z.array(anyText.nullable(), 'must be a list').nullish(),
      concept: anyText.nullish(),
      images: z.record(z.string(), z.base64('must be base64'), 'must be an object').nullish(),
    },
    'must be one question, as {"id", "stem", "options", "answer"}',
  )
  .refine(({ options, answer }) => answer < options.length, { path: ['answer'], error: POSITION })
  .refine(
    ({ options, rationales }) => !rationales?.length || rationales.length === options.length,
    {
      path: ['rationales'],
      error: 'must hold one text for each option',
    },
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

function questionIn({ unit, number, json }: JsonRecord): z.infer<typeof lineSchema> {
  const { data, error } = lineSchema.safeParse(json);
  if (data) return data;
  const [issue] = error.issues;
  const field = issue?.path.length ? `: "${z.core.toDotPath(issue.path)}"` : '';
  throw new Problem('invalid', `${unit} ${number}${field} ${issue?.message}.`);
}

/** A question with no id goes by its line number. */
export function readJsonl(source: string, intake: Intake): void {
  for (const record of recordsIn(source)) {
    const { id, stem, options, answer, ...rest } = questionIn(record);
    const images = new Map(
      Object.entries(rest.images ?? {}).map(([name, bytes]) => [
        `image:${name}`,
        Buffer.from(bytes, 'base64'),
      ]),
    );
    const own = (markdown?: string | null): SourceText[] => [
      { text: markdown ?? '', markup: 'itemwise', file: (address) => images.get(address) },
    ];
    intake.add({
      name: id ?? record.number,
      place: `${record.unit.toLowerCase()} ${record.number}`,
      stem: own(stem),
      options: options.map((option, place) => ({
        text: own(option),
        credit: Number(place === answer),
        feedback: own(rest.rationales?.[place]),
      })),
      explanation: own(rest.explanation),
      concept: rest.concept ?? '',
    });
  }
}

/** Each line stands alone, with its own images, so that lines can be picked out or reordered. */
export function writeJsonl({ items, images }: Bank): string {
  const lines = items.map((item) => {
    const { id, stem, options, answer, explanation, rationales, concept } = item;
    const files = imagesOf(item).map(({ name }) => [name, base64(images.get(name)!)] as const);
    return JSON.stringify({
      ...{ id, stem, options, answer },
      ...(explanation && { explanation }),
      ...(rationales.some(Boolean) && { rationales }),
      ...(concept && { concept }),
      ...(files.length > 0 && { images: Object.fromEntries(files) }),
    });
  });
  return lines.map((line) => `${line}\n`).join('');
}
