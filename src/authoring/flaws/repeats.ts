// Options that say the same thing.
import { words } from '../../materials/words.js';
import { sensesOf } from '../wordnet.js';
import { optionNames, type Rule } from './flaw.js';

/** Formulas, code and symbols such as the genotypes "Aa" and "aa": every character counts. */
function isNotation(text: string): boolean {
  return (
    /[\\`=+<>^/[\]{}()_'"]|(?:^|\s)[-−*]\s?\w|\p{L}\p{Lu}.*\p{Ll}|\p{Ll}\p{Lu}/u.test(text) ||
    !/\p{Ll}{3}|\p{Lo}/u.test(text)
  );
}

/** Keeps order and small words: "A causes B" is not "B causes A", nor "can" "cannot". */
function wordsThatMatter(option: string): string[] {
  return words(option.replace(/(?<=\S) A\b/g, ' letterA'))
    .filter((word) => !/^(?:an?|the|very|that)$/.test(word))
    .join(' ')
    .replace(/(\S+) of (\S+)$/, '$2 $1')
    .split(' ');
}

/** The same word, its plural, or a word whose commonest meaning is the same. */
function meanTheSame(left: string, right: string): boolean {
  if (left === right) return true;
  if (Math.min(left.length, right.length) < 4) return false;
  if (left === `${right}s` || right === `${left}s`) return true;
  const [meaning] = sensesOf(left, 'noun');
  return meaning !== undefined && meaning === sensesOf(right, 'noun')[0];
}

function sameOption(left: string, right: string): boolean {
  const tidy = (text: string): string => text.trim().replace(/\s+/g, ' ').replace(/\.$/, '');
  if (tidy(left) === tidy(right)) return true;
  if (isNotation(left) || isNotation(right)) return false;
  const [one, other] = [wordsThatMatter(left), wordsThatMatter(right)];
  return (
    meanTheSame(one.join(' '), other.join(' ')) ||
    (one.length === other.length && one.every((word, at) => meanTheSame(word, other[at] ?? '')))
  );
}

export const duplicateOptions: Rule = ({ options }) => {
  for (const [later, option] of options.entries()) {
    const earlier = options.slice(0, later).findIndex((other) => sameOption(other, option));
    if (earlier >= 0) {
      return `The same answer seems to be given twice, in ${optionNames([earlier, later])}. Replace one of them with a different answer.`;
    }
  }
  return null;
};
