import { groupBy } from '../../domain/grouping.js';
import { optionLetter } from '../../domain/wording.js';
import { numberIn } from './cells.js';
import type { Question } from './results.js';

// Moodle sums up a multiple-choice question as "stem: option; option", in the order it was shown.

/** The same for every order of the options, though stems and options may hold ":" and ";". */
export function unshuffled(text: string): string {
  return text
    .split(/[\s:;]+/)
    .filter(Boolean)
    .sort()
    .join(' ');
}

/** The same for every order of the options that a student ticked. */
export function choiceOf(response: string): string {
  return partsOf(response).sort().join('; ');
}

const partsOf = (text: string): string[] => text.split('; ').map((part) => part.trim());

/** Whether the right answer is one of the options shown, and so no other spelling of it counts. */
export function isChosenFromList(text: string, right: string): boolean {
  if (/^(true|false)$/i.test(right)) return true;
  const options = text.slice(text.indexOf(': ') + 1 || text.length);
  return partsOf(right).every((part) => options.includes(part));
}

/** Whether an answer differs from the right one only in case, or by under 1%, as typed ones do. */
export function isNearMiss(response: string, right: string): boolean {
  if (response === right || /^\d+$/.test(response + right)) return false;
  const ratio = (numberIn(response) ?? NaN) / (numberIn(right) ?? NaN);
  return response.toLowerCase() === right.toLowerCase() || Math.abs(ratio - 1) < 0.01;
}

/** What the summaries of one question share, up to the colon before its options. */
export function stemOf(texts: string[]): string {
  const [first, last] = [texts.toSorted()[0]!, texts.toSorted().at(-1)!];
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared++;
  const colon = first.lastIndexOf(': ', shared - 1);
  const hasOptions = colon > 0 && first.includes('; ', colon);
  return (hasOptions ? first.slice(0, colon) : first).replace(/\s+/g, ' ').trim();
}

/** Names each question after the first place it was shown in: 7, or 7a and 7b if drawn at random. */
export function numberQuestions(
  firstPlaces: Map<Question, { place: number; number: string }>,
): void {
  for (const rivals of groupBy(firstPlaces, ([, { place }]) => place).values()) {
    rivals.sort(([one], [other]) => one.id.localeCompare(other.id));
    for (const [at, [question, { number }]] of rivals.entries()) {
      const suffix = rivals.length > 26 ? `-${at + 1}` : optionLetter(at).toLowerCase();
      question.number = rivals.length > 1 ? number + suffix : number;
      question.id = `Q${question.number}`;
    }
  }
}
