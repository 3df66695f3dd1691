// Finds the terms that could be defended as a second right answer.
import { terms, words } from '../../materials/words.js';
import { related, sensesOf } from '../wordnet.js';
import { echoedWords } from './clues.js';
import { isKindOf, meaningsOf, seemsKindOf } from './kinship.js';
import type { Concept, Lexicon } from './lexicon.js';
import { cosine, listedTogether, shareParent, type Traits } from './nearness.js';
import type { Statement } from './statements.js';
import { isPlural } from './terms.js';

const MAX_LIKENESS = 0.45;
const MAX_FIT = 0.6;
/** Terms taught as a pair are often defined in words that differ only at one point. */
const MAX_FIT_OF_SISTER = 0.95;
/** With this many kinds in the dictionary, a term names a class. */
const MANY_KINDS = 6;
const BEFORE_A_CLASS =
  / (?:(?:type|kind|form|class|example) of|example of an?|other|another|common|several)$/;
const AFTER_A_CLASS = /^(?:such as|include|including|called|known as) /;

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

function namesAClass({ name, wording }: Concept, lexicon: Lexicon): boolean {
  const [sense] = sensesOf(name, 'noun');
  if (sense && related(sense, 'child').length >= MANY_KINDS) return true;
  return lexicon.mentions(wording).some((statement) => {
    const [before = '', after = ''] = statement.wording.split(wording);
    return BEFORE_A_CLASS.test(before) || AFTER_A_CLASS.test(after);
  });
}

/** A class may hold a term without the materials ever saying so. It is seldom the rarer of the two. */
function mayHoldEachOther(key: Traits, other: Traits, lexicon: Lexicon): boolean {
  const uses = ({ concept }: Traits): number => lexicon.mentions(concept.wording).length;
  return (
    (uses(other) * 2 > uses(key) && namesAClass(other.concept, lexicon)) ||
    // What is said of "ionic crystals" may be true of other crystals.
    (key.head === other.head &&
      (isPlural(key.concept.name) ||
        (uses(key) > uses(other) && namesAClass(key.concept, lexicon))))
  );
}

/** An author who defines two terms in one short list means them to be told apart. */
function definedSideBySide(left: Concept, right: Concept): boolean {
  const entriesOf = ({ definitions }: Concept): Statement[] =>
    definitions.flatMap(({ pattern, statement }) =>
      pattern === 'entry' && !statement.inGlossary ? statement : [],
    );
  return entriesOf(left).some(({ passage, position }) =>
    entriesOf(right).some(
      (other) => other.passage === passage && Math.abs(other.position - position) <= 3,
    ),
  );
}

function areSisters(key: Traits, other: Traits, lexicon: Lexicon): boolean {
  return (
    shareParent(key, other) ||
    (key.genus !== undefined &&
      key.genus === other.genus &&
      key.head === other.head &&
      key.genus !== key.head) ||
    definedSideBySide(key.concept, other.concept) ||
    listedTogether(key.concept, other.concept, lexicon)
  );
}

/** A name made of the question's own words, such as "coding region" for "DNA that codes", reads as right. */
function restatesClue({ concept }: Traits, key: Traits, clue: string): boolean {
  const own = words(concept.name).filter((word) =>
    terms(word).some((term) => !key.nameWords.includes(term)),
  );
  return echoedWords(own.join(' '), clue).length * 2 >= own.length;
}

export const saysTheSame = (key: Traits, other: Traits): boolean =>
  key.head !== other.head && cosine(key.meaning, other.meaning) > MAX_LIKENESS;

/** True if `other` is or may be a synonym, parent or child of the key, or fits the clue too well. */
export function isRival(other: Traits, key: Traits, clue: string, lexicon: Lexicon): boolean {
  const eitherWay = (test: typeof isKindOf): boolean =>
    test(key.concept, other.concept, lexicon) || test(other.concept, key.concept, lexicon);
  if (eitherWay(isKindOf) || (!shareParent(key, other) && eitherWay(seemsKindOf))) return true;
  if (saysTheSame(key, other) && !definedSideBySide(key.concept, other.concept)) return true;
  const fit = fitOf(lexicon.weighted(clue), key.concept, other.concept, lexicon);
  if (areSisters(key, other, lexicon)) return fit > MAX_FIT_OF_SISTER;
  return fit > MAX_FIT || restatesClue(other, key, clue) || mayHoldEachOther(key, other, lexicon);
}
