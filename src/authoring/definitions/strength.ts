// How sure it is that a sentence defines its term, and does not merely say something about it.
import { terms } from '../../materials/words.js';
import { ancestorsOf, sensesOf } from '../wordnet.js';
import { clueFrom, detailOf } from './clues.js';
import { isTechnical, singular } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import type { Definition } from './definition.js';
import { GAP } from './patterns.js';
import { endsLine, isInBold } from './statements.js';
import { endsInLabel, isName } from './terms.js';

interface Draft {
  concept: Concept;
  definition: Definition;
  /** The part of the definition that is put to the student. */
  clue: string;
}

export interface Candidate extends Draft {
  strength: number;
}

const MIN_STRENGTH = 4;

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
  /^any |\b(?:(?:by|in|through|at|to|along|over|on|from|under|for) which|whereby|the (?:\w+ )?(?:study|process|act|ability|tendency|belief|idea|doctrine|theory|practice|degree|amount|number|ratio|set|rate|measure) (?:of|to|that)|(?:occurs?|happens?|arises?) when|(?:states|holds) that|measures how)\b/i;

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

/** The term opens several entries that have little in common with this one. */
function labelsManyThings({ definitions }: Concept, clue: string): boolean {
  const said = new Set(terms(clue));
  const others = new Set(
    definitions
      .filter(({ pattern, text }) => pattern === 'entry' && !text.startsWith(clue.slice(0, 20)))
      .map(({ text }) => text),
  );
  const unlike = [...others].filter(
    (text) => detailOf(text) > 2 && terms(text).filter((word) => said.has(word)).length < 2,
  );
  return unlike.length >= 2 && unlike.length * 2 > others.size;
}

/** Each sign that is present, with its weight. */
type Evidence = [boolean, number][];

/** "A vibration that ...": a kind of thing, and then what marks it out. */
const CLASSIC_FORM = /^(?:an?|the) (?:\S+ ){1,6}(?:that|which|who|whose|where) /i;

function evidenceFromWording({
  clue,
  definition: { pattern, statement },
  concept,
}: Draft): Evidence {
  const detail = detailOf(clue);
  // "A widget is a ..." speaks of all widgets; "the widget is a ..." may speak of one.
  const general =
    pattern === 'is-a' &&
    statement.wording
      .replace(/ an /g, ' a ')
      .replace(/ was /g, ' is ')
      .includes(` a${concept.wording}is `);
  return [
    [general, 1],
    [DEFINING.test(clue), 1],
    [CLASSIC_FORM.test(clue) && !DEFINING.test(clue), 0.4],
    [pattern === 'entry' && statement.text.includes(' = '), 0.7],
    [pattern === 'in-passing' && detail > 11, -1.5],
    // A short opening that its entry goes on to complete.
    [pattern === 'entry' && detail <= 3 && !endsLine(statement), -3],
    [detail === 2, -2],
    [detail === 3, -0.5],
    [detail >= 5 && detail <= 14, 0.5],
  ];
}

function strengthOf(draft: Draft, inRun: boolean, lexicon: Lexicon): number {
  const { concept, definition, clue } = draft;
  const { pattern, emphasised, statement, term } = definition;
  const listed = pattern === 'entry' && statement.inGlossary;
  const uses = lexicon.usesInProse(concept).filter((use) => use !== statement).length;
  const named = isName(lexicon.spelling(concept, false));
  const support = dictionarySupport(definition, clue);
  const plain = !emphasised && !listed;
  const everyday = !isTechnical(term) && support === 0;
  // Labels such as "Setting:" or "Sample: 40 Ohio farms" look like entries, but define nothing.
  const label = pattern === 'entry' && !listed;
  const unproven = label && !inRun && support === 0 && !DEFINING.test(clue);
  const evidence: Evidence = [
    ...evidenceFromWording(draft),
    [listed, 2.5],
    [inRun, 1.3],
    [emphasised, isInBold(statement) ? 2 : 1.5],
    [plain && concept.marked.length > 0, 0.7],
    [plain && uses >= 2 && isTechnical(term) && !named, 0.6],
    [plain && uses === 0 && !inRun, -0.7],
    [plain && named && !inRun, -0.7],
    // An author who sets terms in bold leaves passing remarks plain.
    [plain && pattern === 'is-a' && lexicon.marksTerms(statement.source.path), -1],
    [
      everyday && pattern === 'is-a' && statement.wording.includes(` the${concept.wording}is `),
      -1.2,
    ],
    [pattern === 'in-passing' && support === 0, -0.5],
    [unproven && everyday, -1],
    [unproven && uses === 0 && term.includes(' '), -0.7],
    [label && uses === 0 && (concept.definitions.length > 2 || endsInLabel(term)), -1.5],
    [label && !named && /\d\d|\p{Ll} \p{Lu}\p{Ll}/u.test(clue) && !inRun, -1.5],
    [label && labelsManyThings(concept, clue), -2],
  ];
  return evidence.reduce(
    (sum, [present, weight]) => sum + (present ? weight : 0),
    PATTERN_STRENGTH[pattern] + support,
  );
}

/** Entries built alike: "Fixed cost: ..." and "Sunk cost: ...", or each a way of doing something. */
function areParallel(left: Draft, right: Draft): boolean {
  const pair = [left, right];
  const sharesAWord = terms(left.concept.name).some((word) =>
    terms(right.concept.name).includes(word),
  );
  return (
    pair.every(({ definition }) => definition.pattern === 'entry') &&
    ((sharesAWord && !endsInLabel(left.concept.name)) ||
      pair.every(({ clue, definition }) => definition.emphasised && /^\w+ing /.test(clue)))
  );
}

/** Every definition that is fit to ask, the surest first. */
export function candidatesIn(lexicon: Lexicon): Candidate[] {
  const drafts = [...lexicon.concepts.values()].flatMap((concept) =>
    concept.definitions.flatMap((definition) => {
      const clue = clueFrom(definition);
      return clue === null ? [] : { concept, definition, clue };
    }),
  );
  const isFormal = ({ clue }: Draft): boolean =>
    /^(?:an?|the|any) /i.test(clue) && !clue.includes(GAP);
  const listable = drafts.filter(
    (draft) => isFormal(draft) || draft.definition.pattern === 'entry',
  );
  const draftAt = new Map(listable.map((draft) => [draft.definition.statement.position, draft]));
  /** Several terms described one after another are a list of definitions. */
  const isInRun = (draft: Draft): boolean => {
    const { statement } = draft.definition;
    const neighbours = [-3, -2, -1, 1, 2, 3].map((step) => draftAt.get(statement.position + step));
    const alike = neighbours.filter(
      (other) =>
        other &&
        other.concept !== draft.concept &&
        ((isFormal(draft) && isFormal(other)) || areParallel(draft, other)),
    );
    return draftAt.get(statement.position) === draft && alike.length >= 2;
  };
  return drafts
    .map((draft) => ({ ...draft, strength: strengthOf(draft, isInRun(draft), lexicon) }))
    .filter(({ strength }) => strength >= MIN_STRENGTH)
    .sort((left, right) => right.strength - left.strength);
}
