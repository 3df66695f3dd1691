// A question of any kind in plain text, and a typed answer to it as a student's form would send it.
import { describeImages } from '../../domain/images.js';
import { withValues } from '../../domain/kinds/calculated.js';
import type { KindName } from '../../domain/kinds/index.js';
import type { Fields, Layout, Part } from '../../domain/kinds/kind.js';
import { withUnit } from '../../domain/kinds/numeric.js';
import { spellNumber } from '../../domain/kinds/read-number.js';
import { keyInWords, partsOf, sampleLayout, type Question } from '../../domain/question.js';
import { optionLetter } from '../../domain/wording.js';

const LONGEST_GIST = 300;

interface Paper {
  /** What follows the stem. */
  lines: string[];
  /** How to give the answer. Null if only a person can mark it. */
  wanted: string | null;
  fields: (answers: string[]) => Fields;
}

const listed = (options: Part[]): string[] =>
  options.map(({ text }, at) => `${optionLetter(at)}. ${text}`);

/** By its letter or, failing that, its text. */
function idOf(options: Part[], answer = ''): string {
  const letter = /^\(?([A-Z])(?:[.):]|$)/.exec(answer)?.[1];
  const lettered = options.find((_, at) => optionLetter(at) === letter);
  return (
    (lettered ?? options.find(({ text }) => text.toLowerCase() === answer.toLowerCase()))?.id ?? ''
  );
}

export const ONE_LETTER = 'one letter';

const choosing = (options: Part[], wanted: string): Paper => ({
  lines: listed(options),
  wanted,
  fields: (answers) => ({ '': answers.map((answer) => idOf(options, answer)) }),
});

const typing = (wanted: string | null): Paper => ({
  lines: [],
  wanted,
  fields: (answers) => ({ '': answers.slice(0, 1) }),
});

const aNumber = (unit: string): Paper =>
  typing(
    `one number in plain digits${unit && `, in ${unit}`}, to four significant figures or more unless told how to round`,
  );

const PAPERS: { [K in KindName]: (question: Question<K>, layout: Layout) => Paper } = {
  single: ({ body }) => choosing(body.options, ONE_LETTER),
  multiple: ({ body }) => choosing(body.options, 'the letter of each right option'),
  numeric: ({ body }) => aNumber(body.unit),
  calculated({ body: { options, unit } }, { values = {} }) {
    const valued = options.map(({ id }) => ({
      id,
      text: withUnit(spellNumber(values[id] ?? NaN), unit),
    }));
    return options.length > 0 ? choosing(valued, ONE_LETTER) : aNumber(unit);
  },
  text: () => typing('one word or short phrase'),
  blanks: ({ body: { gaps } }) => ({
    lines: gaps.flatMap(({ options }, at) =>
      options.length > 0 ? `[[${at + 1}]] is one of: ${listed(options).join('  ')}` : [],
    ),
    wanted: 'one entry for each gap, in order: a letter where it has options',
    fields: (answers) =>
      Object.fromEntries(
        gaps.map(({ id, options }, at) => [
          id,
          [options.length > 0 ? idOf(options, answers[at]) : (answers[at] ?? '')],
        ]),
      ),
  }),
  matching: ({ body: { prompts, options } }) => ({
    lines: [...prompts.map(({ text }, at) => `${at + 1}. ${text}`), ...listed(options)],
    wanted: 'one letter for each numbered prompt, in order',
    fields: (answers) =>
      Object.fromEntries(prompts.map(({ id }, at) => [id, [idOf(options, answers[at])]])),
  }),
  essay: () => typing(null),
};

export const paperOf = <K extends KindName>(question: Question<K>, layout: Layout): Paper =>
  PAPERS[question.kind](question, layout);

export const askedIn = ({ stimulus, stem }: Question): string =>
  stimulus ? `${stimulus.text}\n\n${stem}` : stem;

/** As a student sees it, with nothing to show the key. */
export function shown(question: Question, layout = sampleLayout(question)): string {
  const { lines } = paperOf(question, layout);
  return describeImages(withValues([askedIn(question), ...lines].join('\n'), layout));
}

/** With its key and feedback. */
export function shownWithKey(question: Question): string {
  const layout = sampleLayout(question);
  const { explanation, rationales } = question.feedback;
  const reasons = partsOf(question).flatMap(({ id }, at) =>
    rationales[id] ? `${optionLetter(at)} is wrong: ${rationales[id]}` : [],
  );
  const guide = 'guide' in question.key ? `. ${question.key.guide}` : '';
  const key = `Key: ${keyInWords(question, layout)}${guide}`;
  const lines = [shown(question, layout), '', key, `Explanation: ${explanation}`, ...reasons];
  return describeImages(withValues(lines.join('\n'), layout));
}

/** On one line. Of a long text it keeps the end, where the question is. */
export function gistOf(text: string, longest = LONGEST_GIST): string {
  const line = describeImages(text).replace(/\s+/g, ' ');
  return line.length > longest ? `…${line.slice(-longest)}` : line;
}
