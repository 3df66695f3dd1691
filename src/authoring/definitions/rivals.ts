// Finds the terms that could be defended as a second right answer.
import { terms } from '../../materials/words.js';
import { ancestorsOf, sensesOf, type Sense } from '../wordnet.js';
import { singular } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import { wordingOf } from './statements.js';
import { headOf } from './terms.js';

/** What stands between two terms when one is another name for the other, or a kind of it. */
const SAME_OR_KIND_OF =
  /^(?:or|(?:(?:which|that) )?(?:(?:is|are|was|were) )?(?:\w+ ){0,3}(?:called|known as|referred to as|termed|named)|(?:(?:which|that) )?(?:is|are|was|were)(?! not)(?: (?!of|in|by|to|from|than|for|with|on)\w+){0,3}(?: (?:type|kind|form|example|class|case|subset|category) of(?: \w+)?)?|such as(?: \w+){0,5}|like|includ(?:e|ing)(?: \w+){0,6}|(?:and|or) other|for example|e g|i e|that is|an? (?:\w+ )?(?:type|kind|form) of|)(?: (?:an?|the))?$/;

function meaningsOf({ name }: Concept): Sense[] {
  return [...sensesOf(name, 'noun'), ...sensesOf(name, 'adj')];
}

function kinInDictionary(lower: Concept, upper: Concept): boolean {
  const above = meaningsOf(upper);
  const own = meaningsOf(lower);
  return (own.length > 0 ? own : sensesOf(headOf(lower.name), 'noun').slice(0, 2)).some((sense) => {
    const ancestors = ancestorsOf(sense);
    return above.some((other) => ancestors.has(other));
  });
}

/** The materials define `lower` as a kind of `upper`, directly or through one other term. */
function definedAs(lower: Concept, upper: Concept, lexicon: Lexicon, steps = 2): boolean {
  return (
    lower.aliases.has(upper.wording) ||
    lower.definitions.some(({ genus, text }) => {
      if (!genus) return false;
      if (
        singular(genus) === singular(headOf(upper.name)) &&
        wordingOf(text).includes(upper.wording)
      )
        return true;
      const parent = lexicon.concepts.get(wordingOf(genus));
      return steps > 1 && parent !== undefined && definedAs(parent, upper, lexicon, steps - 1);
    })
  );
}

function equatedInText(first: Concept, second: Concept, lexicon: Lexicon): boolean {
  const together = lexicon
    .mentions(first.wording)
    .filter(({ wording }) => wording.includes(second.wording));
  const links = together.flatMap(({ wording, text }) => {
    const start = wording.indexOf(first.wording) + first.wording.length - 1;
    const end = wording.indexOf(second.wording, start);
    return end < 0 ? [] : [{ between: wording.slice(start, end).trim(), text: text.toLowerCase() }];
  });
  // "X or Y" and "X, Y" also list alternatives; "X, or Y" and "X (Y)" rename.
  const opening = second.name.slice(0, 4).toLowerCase();
  const contrasted = links.some(({ between }) => /^(?:and|versus|vs)(?: an?| the)?$/.test(between));
  return links.some(({ between, text }) => {
    if (/^(?:an?|the|)$/.test(between)) return text.includes(`(${opening}`);
    if (/^or(?: an?| the)?$/.test(between)) return !contrasted && !/\beither\b/.test(text);
    return SAME_OR_KIND_OF.test(between);
  });
}

function initialsOf({ name }: Concept): string {
  return ` ${terms(name)
    .map((word) => word[0])
    .join('')} `;
}

function includes(lower: Concept, upper: Concept, lexicon: Lexicon): boolean {
  const lowerWords = terms(lower.name);
  const [lowerHead, upperHead] = [singular(headOf(lower.name)), singular(headOf(upper.name))];
  return (
    (terms(upper.name).every((word) => lowerWords.includes(word)) &&
      (lowerHead === upperHead ||
        terms(upper.name).length === 1 ||
        terms(upper.name).length === lowerWords.length)) ||
    (upper.wording === ` ${upperHead} ` && upperHead.length > 4 && lowerHead.endsWith(upperHead)) ||
    initialsOf(lower) === upper.wording.replace(/s $/, ' ') ||
    definedAs(lower, upper, lexicon) ||
    equatedInText(lower, upper, lexicon) ||
    kinInDictionary(lower, upper)
  );
}

/** The share of a clue's weight that the materials say of `other` in a sentence without the key. */
function fitOf(clue: Map<string, number>, key: Concept, other: Concept, lexicon: Lexicon): number {
  const total = [...clue.values()].reduce((sum, weight) => sum + weight, 0);
  const descriptions = [
    ...lexicon
      .mentions(other.wording)
      .filter(({ wording }) => !wording.includes(key.wording))
      .slice(0, 60)
      .map(({ text }) => text),
    ...meaningsOf(other).map(({ gloss }) => gloss),
  ];
  const shares = descriptions.map(
    (text) =>
      [...new Set(terms(text))].reduce((sum, term) => sum + (clue.get(term) ?? 0), 0) / total,
  );
  return Math.max(0, ...shares);
}

const MAX_FIT = 0.75;

/** True if `other` is a synonym, parent or child of the key, or fits the clue too well. */
export function isRival(other: Concept, key: Concept, clue: string, lexicon: Lexicon): boolean {
  return (
    includes(key, other, lexicon) ||
    includes(other, key, lexicon) ||
    fitOf(lexicon.weighted(clue), key, other, lexicon) > MAX_FIT
  );
}
