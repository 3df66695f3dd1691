// The terms that a course defines, which alone are offered as answers.
import type { Candidate } from './candidates.js';
import { capitalised } from './grammar.js';
import type { Lexicon } from './lexicon.js';
import { traitsOf, type Traits } from './nearness.js';
import { GAP } from './patterns.js';
import { isPlural } from './terms.js';

export interface Option extends Candidate {
  profile: Traits;
}

export interface Askable extends Option {
  clue: string;
}

export const isAskable = (option: Option): option is Askable => option.clue !== null;

export function optionOf(candidate: Candidate, lexicon: Lexicon): Option {
  const { text, genus, statement: place } = candidate.definition;
  const described = { text: candidate.clue ?? text, genus, place };
  return { ...candidate, profile: traitsOf(candidate.concept, described, lexicon) };
}

/** The term in the number that its definition calls for. */
export function termOf(
  { concept, definition: { term, text } }: Candidate,
  lexicon: Lexicon,
): string {
  const definedAsOne =
    /^an? (?!group|set|series|class|collection)/i.test(text) && !text.includes(GAP);
  return lexicon.spelling(concept, isPlural(term) && !definedAsOne);
}

/** The definition as a whole sentence about the term. */
export function inWords(candidate: Candidate, lexicon: Lexicon): string {
  const { clue, definition } = candidate;
  const term = termOf(candidate, lexicon);
  if (clue === null)
    return `The course uses “${term}” for something else: “${definition.statement.text}”`;
  if (!clue.includes(GAP)) return `**${capitalised(term)}**: ${clue}.`;
  const article = /^[aeiou]/i.test(term) ? 'n' : '';
  return `${capitalised(clue.replace(`(n) ${GAP}`, `${article} ${GAP}`).replace(GAP, () => `**${clue.startsWith(GAP) ? capitalised(term) : term}**`))}.`;
}
