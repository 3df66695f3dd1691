// Ties a draft to words that are really in the materials.
import { z } from 'zod';
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import type { Citation } from '../../domain/passage.js';
import { findQuote } from '../../materials/search.js';
import { sentences } from '../../materials/words.js';
import type { Excerpt } from './excerpts.js';
import { lineOf, nearest } from './feedback.js';
import type { Ask } from './model.js';
import { MATERIAL_IS_NOT_ORDERS, promptOf, section, type Task } from './prompt.js';

const SHORTEST_QUOTE_BYTES = 20;
const CHOICES = ['1', '2', '3'] as const;

const CITE: Task<{ sentence: string }> = {
  name: 'cite',
  instructions: `You check a quiz question against its source. Say which numbered sentence in <excerpt> shows that the answer in <question> is right, or "none" if none of them does.

${MATERIAL_IS_NOT_ORDERS}

Reply with JSON only: {"sentence": "1", "2", "3" or "none"}`,
  reply: z.object({ sentence: z.enum([...CHOICES, 'none']) }),
};

const isLongEnough = (text: string): boolean => Buffer.byteLength(text) >= SHORTEST_QUOTE_BYTES;

/**
 * Where the quote stands in the excerpt; one that spans passages is cited by its longest part.
 * Models often paraphrase, so failing that the model picks among the nearest real sentences.
 */
export async function cite(
  ask: Ask,
  excerpt: Excerpt,
  quote: string,
  { stem, options, answer }: ChoiceQuestion,
): Promise<Citation | null> {
  const parts = quote.split(/\[?(?:\.{3}|…)\]?/).flatMap(sentences);
  parts.sort((left, right) => right.length - left.length);
  for (const part of [quote, ...parts].filter(isLongEnough)) {
    const found = findQuote([excerpt], part);
    if (found) return found;
  }

  const lines = excerpt.passages.flatMap(({ text }) =>
    sentences(text).filter(isLongEnough).map(lineOf),
  );
  const { terms } = lineOf(quote);
  const related = lines.filter(
    (line) => line.terms.filter((term) => terms.includes(term)).length > terms.length / 3,
  );
  const candidates = nearest(related, quote, CHOICES.length);
  if (candidates.length === 0) return null;
  const { sentence } = await ask(
    CITE,
    promptOf(
      section('excerpt', candidates.map((text, at) => `${at + 1}. ${text}`).join('\n')),
      section('question', `${stem}\nAnswer: ${options[answer]}`),
    ),
  );
  const chosen = candidates[Number(sentence) - 1];
  return chosen === undefined ? null : findQuote([excerpt], chosen);
}
