// What the writer and the judge are told of earlier questions.
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { describeImages } from '../../domain/images.js';
import { terms } from '../../materials/words.js';
import { bulleted, promptOf, section } from './prompt.js';

const EXAMPLES_OF_EACH = 5;
const MOST_COVERED = 6;
const LONGEST_EXAMPLE = 600;

export interface Feedback {
  good: ChoiceQuestion[];
  bad: (ChoiceQuestion & { reason: string })[];
  turnedDown: Line[];
  /** A line for each question in the quiz, kept, or being written. */
  covered: Line[];
}

/** A line of a prompt, with its words worked out once. */
export interface Line {
  text: string;
  terms: string[];
}

export const lineOf = (text: string): Line => ({ text, terms: [...new Set(terms(text))] });

const asExample = (text: string): string =>
  describeImages(text).replace(/\s+/g, ' ').slice(0, LONGEST_EXAMPLE);

export function withKey({ stem, options, answer }: ChoiceQuestion): string {
  return asExample(`${stem} (${options[answer]})`);
}

export function withOptions({ stem, options }: ChoiceQuestion): string {
  return asExample(`${stem} [${options.join(' | ')}]`);
}

/** The first good and bad drafts. They soon stop changing, so they come early in a prompt. */
export function exampleSections({ good, bad }: Feedback): string {
  const dropped = bad
    .slice(0, EXAMPLES_OF_EACH)
    .map((question) => `${withOptions(question)} Dropped because ${question.reason}.`);
  return promptOf(
    section('kept', bulleted(good.slice(0, EXAMPLES_OF_EACH).map(withOptions))),
    section('dropped', bulleted(dropped)),
  );
}

/** What not to ask again, of the questions nearest to `subject`. */
export function avoidSections({ turnedDown, covered }: Feedback, subject: string): string {
  return promptOf(
    section('turned_down', bulleted(nearest(turnedDown, subject, EXAMPLES_OF_EACH))),
    coveredSection(covered, subject),
  );
}

export function coveredSection(covered: Line[], subject: string): string {
  const wanted = new Set(terms(subject));
  const related =
    covered.length > MOST_COVERED
      ? covered.filter((line) => line.terms.some((term) => wanted.has(term)))
      : covered;
  return section('covered', bulleted(nearest(related, subject, MOST_COVERED)));
}

/** The lines that share most words with `subject`, so that prompts do not grow with the quiz. */
export function nearest(lines: Line[], subject: string, limit: number): string[] {
  if (lines.length <= limit) return lines.map(({ text }) => text);
  const wanted = new Set(terms(subject));
  return lines
    .map(({ text, terms: own }) => ({
      text,
      likeness: own.filter((term) => wanted.has(term)).length / Math.sqrt(own.length + 1),
    }))
    .sort((left, right) => right.likeness - left.likeness)
    .slice(0, limit)
    .map(({ text }) => text);
}
