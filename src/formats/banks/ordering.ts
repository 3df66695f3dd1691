import type { ParsedBody } from './intake.js';
import type { SourceText } from './text/read-text.js';

/** A question that asks for things in order, as one that matches each place with a thing. */
export const asMatching = (inOrder: SourceText[][]): ParsedBody => ({
  kind: 'matching',
  prompts: inOrder.map((_, at) => ({
    text: [{ text: `${at + 1}`, markup: 'plain' }],
    matches: [at],
  })),
  options: inOrder,
  keepOrder: true,
  notes: ['It asked for an order. Here each numbered place is matched, and earns its share.'],
});
