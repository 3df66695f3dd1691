// Finds the terms that could be defended as a second right answer.
import { terms, words } from '../../materials/words.js';
import { ancestorsOf, related, sensesOf, type Sense } from '../wordnet.js';
import { echoedWords } from './clues.js';
import { singular } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import { listedTogether, type Profile } from './nearness.js';
import { wordingOf } from './statements.js';
import { headOf } from './terms.js';

/** What stands between two terms when one is another name for the other, or a kind of it. */
const SAME_OR_KIND_OF =
  /^(?:or|(?:(?:which|that) )?(?:(?:is|are|was|were) )?(?:\w+ ){0,3}(?:called|known as|referred to as|termed|named)|(?:(?:which|that) )?(?:is|are|was|were)(?! not)(?: (?!of|in|by|to|from|than|for|with|on)\w+){0,3}(?: (?:type|kind|form|example|class|case|subset|category) of(?: \w+)?)?|(?:\w+ ){0,4}(?:such as|includ(?:e|ing)|example(?: is| are)?)(?: \w+){0,12}|like|(?:and|or) other|for example|e g|i e|that is|an? (?:\w+ )?(?:type|kind|form) of|)(?: (?:an?|the))?$/;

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
  const places = [...lower.definitions.map(({ statement }) => statement), ...lower.marked];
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

function includes(lower: Concept, upper: Concept, lexicon: Lexicon): boolean {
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

/** Looser evidence, which the dictionary can overrule. */
function saidToInclude(lower: Concept, upper: Concept, lexicon: Lexicon): boolean {
  return taughtUnder(lower, upper) || equatedInText(lower, upper, lexicon);
}

const MAX_FIT = 0.75;
/** Terms taught as a pair are often defined in words that differ only at one point. */
const MAX_FIT_OF_SISTER = 0.95;
/** With this many kinds in the dictionary, a term names a class. */
const MANY_KINDS = 6;

/** A class may hold the key without the materials ever saying so. */
function namesAClass(concept: Concept, lexicon: Lexicon): boolean {
  const { wording } = concept;
  const signs = [
    ...[
      'type of',
      'kind of',
      'form of',
      'class of',
      'example of',
      'example of a',
      'example of an',
      'other',
      'another',
      'common',
      'several',
    ].map((lead) => ` ${lead}${wording}`),
    ...['such as', 'include', 'including', 'called', 'known as'].map(
      (tail) => `${wording}${tail} `,
    ),
  ];
  const [sense] = sensesOf(concept.name, 'noun');
  return (
    (sense !== undefined && related(sense, 'child').length >= MANY_KINDS) ||
    lexicon
      .mentions(wording)
      .some((statement) => signs.some((sign) => statement.wording.includes(sign)))
  );
}

function shareParent(key: Profile, other: Profile): boolean {
  return key.parents.some((parent) => other.parents.includes(parent));
}

function areSisters(key: Profile, other: Profile, lexicon: Lexicon): boolean {
  return (
    shareParent(key, other) ||
    (key.genus !== undefined &&
      key.genus === other.genus &&
      key.head === other.head &&
      key.genus !== key.head) ||
    listedTogether(key.concept, other.concept, lexicon)
  );
}

/** A name made of the question's own words, such as "coding region" for "DNA that codes", reads as right. */
function restatesClue({ concept }: Profile, key: Profile, clue: string): boolean {
  const own = words(concept.name).filter((word) =>
    terms(word).some((term) => !key.nameWords.includes(term)),
  );
  return echoedWords(own.join(' '), clue).length * 2 >= own.length;
}

/** True if `other` is or may be a synonym, parent or child of the key, or fits the clue too well. */
export function isRival(other: Profile, key: Profile, clue: string, lexicon: Lexicon): boolean {
  const sisters = areSisters(key, other, lexicon);
  // A class is seldom mentioned much less than one of its members.
  const [keyUses = 0, otherUses = 0] = [key, other].map(
    ({ concept }) => lexicon.mentions(concept.wording).length,
  );

  const mayBeKindOfKey = (): boolean =>
    key.head === other.head && keyUses > otherUses && namesAClass(key.concept, lexicon);
  const mayHoldKey = (): boolean => otherUses * 2 > keyUses && namesAClass(other.concept, lexicon);
  return (
    (!sisters && (mayBeKindOfKey() || restatesClue(other, key, clue) || mayHoldKey())) ||
    includes(key.concept, other.concept, lexicon) ||
    includes(other.concept, key.concept, lexicon) ||
    (!shareParent(key, other) &&
      (saidToInclude(key.concept, other.concept, lexicon) ||
        saidToInclude(other.concept, key.concept, lexicon))) ||
    fitOf(lexicon.weighted(clue), key.concept, other.concept, lexicon) >
      (sisters ? MAX_FIT_OF_SISTER : MAX_FIT)
  );
}
