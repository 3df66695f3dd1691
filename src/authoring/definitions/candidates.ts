// Which sentences surely define their term, and do not merely say something about it.
import { groupBy } from '../../domain/grouping.js';
import { isStopWord, terms } from '../../materials/words.js';
import { ancestorsOf, sensesOf } from '../wordnet.js';
import { clueFrom, detailOf } from './clues.js';
import type { Definition } from './definition.js';
import { isTechnical, singular } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import { endsLine, isInBold } from './statements.js';
import { endsInLabel, isName } from './terms.js';

export interface Candidate {
  concept: Concept;
  definition: Definition;
  /** The part of the definition that is put to the student. Null if none is fit to ask. */
  clue: string | null;
  /** From 0 to 2: how far the dictionary agrees. */
  support: number;
}

/** Wordings that writers keep for definitions, such as "a vibration that ...". */
const DEFINING =
  /^any |^(?:\S+ ){1,7}(?:that|which|who|whose|where) |\b(?:(?:by|in|through|at|to|along|over|on|from|under|for) which|whereby|the (?:\w+ )?(?:study|process|act|ability|tendency|belief|idea|doctrine|theory|practice|degree|amount|number|ratio|set|rate|measure) (?:of|to|that))\b/i;

/** The dictionary describes the term in the same words, or as the same kind of thing. */
function dictionarySupport({ term, genus, text }: Definition): number {
  const own = new Set(terms(term));
  const said = new Set(terms(text).filter((word) => !own.has(word)));
  const support = [...sensesOf(term, 'noun'), ...sensesOf(term, 'adj')].map((sense) => {
    const shared = new Set(terms(sense.gloss).filter((word) => said.has(word))).size;
    const sameKind =
      genus !== undefined &&
      [...ancestorsOf(sense).keys()].some(({ words }) => words.includes(singular(genus)));
    return Math.min(2, Math.max(0, shared - 0.5) * 0.7 + (sameKind ? 0.5 : 0));
  });
  return Math.max(0, ...support);
}

/** It opens several entries with little in common, as "Calculation:" or "Setting:" does. */
function labelsManyThings({ definitions }: Concept): boolean {
  const [first = [], ...others] = definitions.flatMap(({ pattern, text }) =>
    pattern === 'entry' ? [terms(text)] : [],
  );
  return (
    others.length > 0 &&
    others.every((other) => other.filter((word) => first.includes(word)).length < 2)
  );
}

/** Part of a longer term, as "cross-price" is of "cross-price elasticity". */
function isModifier(concept: Concept, lexicon: Lexicon): boolean {
  const next = lexicon
    .usesInProse(concept)
    .map((use) => use.wording.split(concept.wording)[1]?.split(' ', 1)[0] ?? '');
  const followed = (word: string): number => next.filter((other) => other === word).length;
  return next.some(
    (word) => word !== '' && !isStopWord(word) && followed(word) >= Math.max(2, 0.6 * next.length),
  );
}

/** The form of a sentence never settles it: something apart from the sentence must agree. */
function isSure(
  { concept, definition, support }: Candidate,
  inList: boolean,
  lexicon: Lexicon,
): boolean {
  const { pattern, emphasised, statement, term, text } = definition;
  if (pattern === 'entry' && statement.inGlossary) return true;
  if (isModifier(concept, lexicon)) return false;
  const uses = lexicon.usesInProse(concept).filter((use) => use !== statement).length;
  const inBold = emphasised && isInBold(statement);
  const isProper = isName(lexicon.spelling(concept, false));
  const isWordedSo = DEFINING.test(text) && detailOf(text) >= 4;
  switch (pattern) {
    case 'means':
    case 'is-called':
      return (emphasised || !isProper) && (uses > 0 || support > 0);
    case 'is-a': {
      // "A widget is a ..." speaks of all widgets; "the widget is a ..." may speak of one.
      const isGeneral = statement.wording
        .replace(' an ', ' a ')
        .includes(` a${concept.wording}is `);
      const signs = [emphasised, isWordedSo, isGeneral, support >= 1, inList].filter(
        Boolean,
      ).length;
      // An author who sets terms in bold leaves passing remarks plain.
      return inBold || (!isProper && signs >= (lexicon.marksTerms(statement.source.path) ? 3 : 2));
    }
    case 'does':
      return inBold && uses > 0;
    case 'entry': {
      const isEveryday =
        !isTechnical(term) || endsInLabel(term) || sensesOf(term, 'noun').length > 1;
      if (isEveryday && support < 1 && labelsManyThings(concept)) return false;
      // A short opening that its entry goes on to complete.
      if (detailOf(text) <= 3 && !endsLine(statement)) return false;
      const isAttested = support > 0 || (uses > 0 && !isEveryday);
      return (
        support >= 1 ||
        inList ||
        (isAttested && (emphasised || isWordedSo)) ||
        (isWordedSo && emphasised && uses > 0)
      );
    }
  }
}

/** Several terms described alike, one after another, are a list of definitions. */
function areAlike({ concept, definition }: Candidate, other: Candidate): boolean {
  const both = (holds: (one: Definition) => boolean): boolean =>
    [definition, other.definition].every(holds);
  const sharesAWord = terms(concept.name).some((word) => terms(other.concept.name).includes(word));
  return (
    both(({ text }) => /^(?:an?|the|any) /i.test(text)) ||
    (both(({ pattern, term }) => pattern === 'entry' && !endsInLabel(term)) && sharesAWord) ||
    both(
      ({ pattern, emphasised, text }) => pattern === 'entry' && emphasised && /^\w+ing /.test(text),
    )
  );
}

/** One for each term that the materials surely define: its best definition. */
export function candidatesIn(lexicon: Lexicon): Candidate[] {
  const all = [...lexicon.concepts.values()].flatMap((concept) =>
    concept.definitions.map((definition) => ({
      concept,
      definition,
      clue: clueFrom(definition),
      support: dictionarySupport(definition),
    })),
  );
  const askableAt = new Map(
    all.flatMap((one) => (one.clue === null ? [] : [[one.definition.statement.position, one]])),
  );
  const isInList = (one: Candidate): boolean =>
    one.clue !== null &&
    [-3, -2, -1, 1, 2, 3].filter((step) => {
      const other = askableAt.get(one.definition.statement.position + step);
      return other && other.concept !== one.concept && areAlike(one, other);
    }).length >= 2;
  const rank = ({ clue, definition, support }: Candidate): number =>
    (clue === null ? 0 : 10) + (definition.emphasised ? 2 : 0) + support;
  const sure = all
    .filter((one) => isSure(one, isInList(one), lexicon))
    .sort((left, right) => rank(right) - rank(left));
  return [...groupBy(sure, ({ concept }) => concept.wording).values()].map(([best]) => best);
}
