import { z } from 'zod';
import type { Question } from '../domain/item.js';
import { messageOf, Problem } from '../domain/problem.js';

export interface BankQuestion extends Question {
  id: string | number;
}

const MAX_OPTIONS = 26;
const MAX_TEXT_LENGTH = 20_000;

const text = z
  .string('must be text in quotes')
  .max(MAX_TEXT_LENGTH, `must be at most ${MAX_TEXT_LENGTH.toLocaleString('en')} characters`)
  .regex(/\S/, 'must not be blank');
const POSITION = 'must be the position of the right option, counting from 0';

const lineSchema = z
  .object(
    {
      id: z.union([z.string(), z.number()], 'must be text or a number').optional(),
      stem: text,
      options: z
        .array(z.union([text, z.number().transform(String)], 'must be text'), 'must be a list')
        .min(2, 'must hold at least 2 options')
        .max(MAX_OPTIONS, `must hold at most ${MAX_OPTIONS} options`),
      answer: z.int(POSITION).min(0, POSITION),
    },
    'must be one question, as {"id", "stem", "options", "answer"}',
  )
  .refine(({ options, answer }) => answer < options.length, { path: ['answer'], error: POSITION });

/** Reads a bank with one question a line. A question with no id goes by its line number. */
export function readJsonl(source: string, fileName: string): BankQuestion[] {
  const questions = source.split('\n').flatMap((line, position) => {
    if (line.trim() === '') return [];
    const place = `${fileName}, line ${position + 1}`;
    const { data, error } = lineSchema.safeParse(parseJson(line.trim(), place));
    if (data) return [{ ...data, id: data.id ?? position + 1 }];
    const [issue] = error.issues;
    const field = issue?.path.length ? `"${z.core.toDotPath(issue.path)}"` : 'the line';
    throw new Problem('invalid', `${place}: ${field} ${issue?.message}.`);
  });
  if (questions.length === 0) throw new Problem('invalid', `${fileName} holds no questions.`);
  return questions;
}

function parseJson(line: string, place: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    throw new Problem(
      'invalid',
      `${place}: not JSON (${messageOf(error)}). Put each question whole on one line.`,
    );
  }
}
