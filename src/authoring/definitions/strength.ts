// How sure it is that a sentence defines its term, and does not merely say something about it.
import { terms } from '../../materials/words.js';
import { ancestorsOf, sensesOf } from '../wordnet.js';
import { clueFrom, detailOf } from './clues.js';
import { isTechnical, singular } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import type { Definition } from './patterns.js';
import { endsInLabel, isName } from './terms.js';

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
  entry: 2.5,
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
  const labelled = pattern === 'entry' && !listed;
  const bold = statement.emphasised.some((span) => span.bold);
  const usesElsewhere = lexicon.usesInProse(concept).filter((use) => use !== statement).length;
  const unusedLabel = labelled && usesElsewhere === 0;
  const support = dictionarySupport(definition, clue);
  const evidence: [boolean, number][] = [
    [listed, 2.5],
    [emphasised, bold ? 2 : 1.5],
    [!emphasised && concept.marked.length > 0, 0.7],
    [
      !emphasised &&
        usesElsewhere >= 2 &&
        isTechnical(term) &&
        !isName(lexicon.spelling(concept, false)),
      0.6,
    ],
    // "A widget is a ..." speaks of all widgets; "the widget is a ..." may speak of one.
    [
      pattern === 'is-a' &&
        statement.wording.replace(/\ban /g, 'a ').includes(` a${concept.wording}is `),
      1,
    ],
    [DEFINING.test(clue), 1],
    [detail === 2, -2],
    [detail === 3, -0.5],
    [detail >= 5 && detail <= 14, 0.5],
    // Labels such as "Setting:" or "Practical uses:" look like entries, but are everyday words or never used again.
    [labelled && !isTechnical(term) && support === 0 && !DEFINING.test(clue), -1],
    [unusedLabel && term.includes(' ') && support === 0 && !DEFINING.test(clue), -0.7],
    [unusedLabel && (concept.definitions.length > 2 || endsInLabel(term)), -1.5],
    [labelled && statement.text.includes(' = '), 0.7],
    [!emphasised && !listed && usesElsewhere === 0, -0.7],
  ];
  return evidence.reduce(
    (sum, [holds, weight]) => sum + (holds ? weight : 0),
    PATTERN_STRENGTH[pattern] + support,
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
