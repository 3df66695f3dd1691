// How sure it is that a sentence defines its term, and does not merely say something about it.
import { terms } from '../../materials/words.js';
import { ancestorsOf, sensesOf } from '../wordnet.js';
import { clueFrom, detailOf, echoedWords } from './clues.js';
import { singular } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import type { Definition } from './patterns.js';

export interface Candidate {
  concept: Concept;
  definition: Definition;
  /** The part of the definition that is put to the student. */
  clue: string;
  strength: number;
}

export const MIN_STRENGTH = 4;

const PATTERN_STRENGTH: Record<Definition['pattern'], number> = {
  means: 4,
  'is-called': 3,
  entry: 2,
  'is-a': 2,
  apposition: 1.5,
  'in-passing': 1,
  does: 1,
};

/** Wordings that writers keep for definitions. */
const DEFINING =
  /^any |\b(?:(?:by|in|through|at|to) which|whereby|the (?:\w+ )?(?:study|process|act|ability|tendency|belief|idea|practice|degree|amount|number|ratio|set|rate|measure) (?:of|to|that)|(?:occurs?|happens?|arises?) when|(?:states|holds) that|measures how)\b/i;

/** From 0 to 2: the dictionary describes the term in the same words, or as the same kind of thing. */
function dictionarySupport({ term, genus }: Definition, clue: string): number {
  const own = new Set(terms(term));
  const said = new Set(terms(clue).filter((word) => !own.has(word)));
  const support = [...sensesOf(term, 'noun'), ...sensesOf(term, 'adj')].map((sense) => {
    const shared = new Set(terms(sense.gloss).filter((word) => said.has(word))).size;
    const sameKind =
      genus !== undefined &&
      [...ancestorsOf(sense).keys()].some(({ words }) => words.includes(singular(genus)));
    return Math.min(2, Math.max(0, shared - 0.5) * 0.7 + (sameKind ? 0.5 : 0));
  });
  return Math.max(0, ...support);
}

function strengthOf(
  concept: Concept,
  definition: Definition,
  clue: string,
  lexicon: Lexicon,
): number {
  const { pattern, emphasised, statement, term } = definition;
  const detail = detailOf(clue);
  const listed = pattern === 'entry' && statement.inGlossary;
  const bold = statement.emphasised.some((span) => span.bold);
  const mentions = lexicon.mentions(concept.wording).length;
  const sameLabel = new Set(
    concept.definitions.filter((other) => other.pattern === 'entry').map(({ text }) => text),
  ).size;
  const evidence: [boolean, number][] = [
    [listed, 2.5],
    [emphasised, bold ? 2 : 1.5],
    [!emphasised && concept.marked.length > 0, 1],
    [DEFINING.test(clue), 1],
    [detail === 2, -2],
    [detail === 3, -0.7],
    [detail >= 5 && detail <= 14, 0.5],
    [echoedWords(term, clue).length > 0, -0.7],
    // A word that opens many different entries is a label, like "Environment:" on each of a run of cases.
    [pattern === 'entry' && !listed && sameLabel > 2, -1.5],
    [mentions === 1 && !listed, emphasised ? -0.3 : -1],
  ];
  return evidence.reduce(
    (sum, [holds, weight]) => sum + (holds ? weight : 0),
    PATTERN_STRENGTH[pattern] + dictionarySupport(definition, clue),
  );
}

/** A concept's definitions that are fit to ask, the surest first. */
export function candidatesFor(concept: Concept, lexicon: Lexicon): Candidate[] {
  return concept.definitions
    .flatMap((definition) => {
      const clue = clueFrom(definition);
      return clue === null
        ? []
        : [{ concept, definition, clue, strength: strengthOf(concept, definition, clue, lexicon) }];
    })
    .sort((left, right) => right.strength - left.strength);
}
