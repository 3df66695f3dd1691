import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { optionLetter } from '../../domain/wording.js';

export interface Flaw {
  rule: string;
  /** For the instructor: what was found and what to change. */
  message: string;
}

/** Looks at one question, and gives a message if it has the flaw. */
export type Rule = (question: ChoiceQuestion) => string | null;

/** Wherever a stem leaves a gap for the answer. */
export const BLANK = /(?:\\?_){3,}/;

const list = new Intl.ListFormat('en-GB');

/** "option B", "options A and C". */
export function optionNames(positions: number[]): string {
  return `${positions.length === 1 ? 'option' : 'options'} ${list.format(positions.map(optionLetter))}`;
}

export function positionsWhere(
  options: string[],
  holds: (option: string, position: number) => boolean,
): number[] {
  return options.flatMap((option, position) => (holds(option, position) ? [position] : []));
}

export function keyOf({ options, answer }: ChoiceQuestion): string {
  return options[answer] ?? '';
}

export function distractorsOf({ options, answer }: ChoiceQuestion): string[] {
  return options.filter((_, position) => position !== answer);
}
