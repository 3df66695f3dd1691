// Whether one term is a synonym or a kind of another, by its name, the materials or the dictionary.
import { terms } from '../../materials/words.js';
import { ancestorsOf, sensesOf, type Sense } from '../wordnet.js';
import { singular } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import { wordingOf } from './statements.js';
import { headOf } from './terms.js';

/** What stands between two terms when one is another name for the other, or a kind of it. */
const SAME_OR_KIND_OF =
  /^(?:or|(?:(?:which|that) )?(?:(?:is|are|was|were) )?(?:\w+ ){0,3}(?:called|known as|referred to as|termed|named)|(?:(?:which|that) )?(?:is|are|was|were)(?! not)(?: (?!of|in|by|to|from|than|for|with|on)\w+){0,3}(?: (?:type|kind|form|example|class|case|subset|category) of(?: \w+)?)?|(?:\w+ ){0,4}(?:such as|includ(?:e|ing)|example(?: is| are)?)(?: \w+){0,12}|like|(?:and|or) other|for example|e g|i e|that is|an? (?:\w+ )?(?:type|kind|form) of|)(?: (?:an?|the))?$/;

export function meaningsOf({ name }: Concept): Sense[] {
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
      // A term that opens a definition is its parent, in any language.
      if (
        wordingOf(text)
          .replace(/^ \S{1,3}(?= )/, '')
          .startsWith(upper.wording)
      )
        return true;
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
    if (/^or(?: an?| the)?$/.test(between)) {
      const bothDefined = first.definitions.length > 0 && second.definitions.length > 0;
      return !contrasted && !/\beither\b/.test(text) && (!bothDefined || /[,(] ?or /.test(text));
    }
    return SAME_OR_KIND_OF.test(between);
  });
}

/** `lower` is introduced in a section named for `upper` alone. */
function taughtUnder(lower: Concept, upper: Concept): boolean {
  const places = lower.definitions.map(({ statement }) => statement);
  return places
    .slice(0, 5)
    .some(({ headings }) =>
      headings.some(
        (title) =>
          title.includes(upper.wording) &&
          !/ (?:and|or|vs|versus) /.test(title) &&
          !title.includes(lower.wording),
      ),
    );
}

function initialsOf({ name }: Concept): string {
  return ` ${terms(name)
    .map((word) => word[0])
    .join('')} `;
}

/** "Mitotic division" from "mitosis". */
function isDerivedFrom(phrase: Concept, { wording }: Concept): boolean {
  const word = wording.trim();
  return (
    phrase.name.includes(' ') && word.length > 6 && phrase.wording.includes(` ${word.slice(0, -3)}`)
  );
}

/** Firm evidence that `lower` is another name for `upper`, or a kind of it. */
export function isKindOf(lower: Concept, upper: Concept, lexicon: Lexicon): boolean {
  const lowerWords = terms(lower.name);
  const [lowerHead, upperHead] = [singular(headOf(lower.name)), singular(headOf(upper.name))];
  return (
    terms(upper.name).every((word) => lowerWords.includes(word)) ||
    (upper.wording === ` ${upperHead} ` && upperHead.length > 4 && lowerHead.endsWith(upperHead)) ||
    isDerivedFrom(lower, upper) ||
    initialsOf(lower) === upper.wording.replace(/s $/, ' ') ||
    definedAs(lower, upper, lexicon) ||
    kinInDictionary(lower, upper)
  );
}

/** Looser evidence, which the dictionary can overrule. */
export function seemsKindOf(lower: Concept, upper: Concept, lexicon: Lexicon): boolean {
  return taughtUnder(lower, upper) || equatedInText(lower, upper, lexicon);
}
