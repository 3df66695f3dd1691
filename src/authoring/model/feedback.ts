// What the writer and the judge are told of earlier questions.
import type { Question } from '../../domain/item.js';
import { terms } from '../../materials/words.js';
import { bulleted, promptOf, section } from './prompt.js';

const EXAMPLES_OF_EACH = 5;
const MOST_COVERED = 6;
const LONGEST_EXAMPLE = 600;

export interface Feedback {
  good: Question[];
  bad: (Question & { reason: string })[];
  turnedDown: Question[];
  /** A line for each question in the quiz, kept, or being written. */
  covered: string[];
}

export function withKey({ stem, options, answer }: Question): string {
  return `${stem} (${options[answer]})`.replace(/\s+/g, ' ').slice(0, LONGEST_EXAMPLE);
}

function withOptions({ stem, options }: Question): string {
  return `${stem} [${options.join(' | ')}]`.replace(/\s+/g, ' ').slice(0, LONGEST_EXAMPLE);
}

/** The first good and bad questions, which soon stop changing, then those near `subject`. */
export function feedbackSections(feedback: Feedback, subject: string): string {
  const { good, bad, turnedDown, covered } = feedback;
  const dropped = bad
    .slice(0, EXAMPLES_OF_EACH)
    .map((question) => `${withOptions(question)} Dropped because ${question.reason}.`);
  return promptOf(
    section('kept', bulleted(good.slice(0, EXAMPLES_OF_EACH).map(withOptions))),
    section('dropped', bulleted(dropped)),
    section(
      'turned_down',
      bulleted(nearest(turnedDown.map(withOptions), subject, EXAMPLES_OF_EACH)),
    ),
    coveredSection(covered, subject),
  );
}

export function coveredSection(covered: string[], subject: string): string {
  return section('covered', bulleted(nearest(covered, subject, MOST_COVERED)));
}

/** The lines that share most words with `subject`, so that prompts do not grow with the quiz. */
function nearest(lines: string[], subject: string, limit: number): string[] {
  if (lines.length <= limit) return lines;
  const wanted = new Set(terms(subject));
  return lines
    .map((line) => {
      const own = [...new Set(terms(line))];
      const shared = own.filter((term) => wanted.has(term)).length;
      return { line, likeness: shared / Math.sqrt(own.length + 1) };
    })
    .sort((left, right) => right.likeness - left.likeness)
    .slice(0, limit)
    .map(({ line }) => line);
}
