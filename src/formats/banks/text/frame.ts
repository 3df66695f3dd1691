// No LMS's file has a place for a shared passage, or shows a unit. They go into the stem's HTML, in
// elements by which they are known when the file comes back.
import { escapeHtml } from '../../../domain/plain-text.js';
import type { Outgoing } from '../forms.js';
import type { ParsedQuestion } from '../intake.js';
import { decodeEntities } from './entities.js';

const PASSAGE = '<div class="itemwise-passage">';
const UNIT = '<div class="itemwise-unit">Give the answer in ';

export function framedStem(question: Outgoing, toHtml: (text: string) => string): string {
  const unit =
    'unit' in question && !('options' in question && question.options.length > 0) && question.unit;
  return [
    question.stimulus && `${PASSAGE}${toHtml(question.stimulus)}</div>`,
    toHtml(question.stem),
    unit ? `${UNIT}${escapeHtml(unit)}.</div>` : '',
  ].join('');
}

/** The element's content, and the HTML without it. */
function cut(html: string, opening: string, closing: string): [string, string] {
  const start = html.indexOf(opening);
  const end = start < 0 ? -1 : html.indexOf(closing, start);
  const content = html.slice(start + opening.length, end);
  if (end < 0 || content.includes('<div')) return ['', html];
  return [content, html.slice(0, start) + html.slice(end + closing.length)];
}

export function unframed(question: ParsedQuestion): ParsedQuestion {
  const [first, ...others] = question.stem;
  if (first?.markup !== 'html' || !first.text.includes('"itemwise-')) return question;
  const [passage, below] = cut(first.text, PASSAGE, '</div>');
  const [unit, text] = 'unit' in question ? cut(below, UNIT, '.</div>') : ['', below];
  return {
    ...question,
    ...(passage && { stimulus: [{ ...first, text: passage }] }),
    ...(unit && { unit: decodeEntities(unit) }),
    stem: [{ ...first, text }, ...others],
  };
}
