// The terms of a course that can be offered as answers, each with what it really means.
import { isStopWord } from '../../materials/words.js';
import { sensesOf } from '../wordnet.js';
import { capitalised, isTechnical, wordClass } from './grammar.js';
import { ENGLISH, type Language } from './languages.js';
import { undefinedConcept, type Concept, type Lexicon } from './lexicon.js';
import { profileOf, type Profile } from './nearness.js';
import { GAP } from './patterns.js';
import { isInBold, type Statement } from './statements.js';
import type { Candidate } from './strength.js';
import { headOf, isPlural, isTerm } from './terms.js';

export interface Option {
  profile: Profile;
  /** Below 0 for a term that the materials do not clearly define. */
  standing: number;
  /** Says what the term means, given the spelling that is shown. */
  rationale: (shown: string) => string;
  /** The file whose words that is in. */
  quotedPath: string | null;
}

const STANDING = { defined: 0, introduced: -0.4, inBold: -0.8, inTitle: -1.3 };
/** With fewer terms than this, a course must draw on its titles and on the dictionary too. */
const AMPLE_TERMS = 80;

export function profileOfCandidate(
  { concept, clue, definition }: Candidate,
  lexicon: Lexicon,
): Profile {
  return profileOf(
    concept,
    { text: clue, genus: definition.genus, place: definition.statement },
    lexicon,
  );
}

/** The term in the number that its definition calls for. */
export function termOf(
  { concept, clue, definition: { term } }: Candidate,
  lexicon: Lexicon,
): string {
  const definedAsOne =
    /^an? (?!group|set|series|class|collection)/i.test(clue) && !clue.includes(GAP);
  return lexicon.spelling(concept, isPlural(term) && !definedAsOne);
}

/** The definition as a whole sentence about the term. */
export function inWords(candidate: Candidate, lexicon: Lexicon): string {
  const { clue } = candidate;
  const term = termOf(candidate, lexicon);
  if (!clue.includes(GAP)) return `**${capitalised(term)}**: ${clue}.`;
  const article = /^[aeiou]/i.test(term) ? 'n' : '';
  return `${capitalised(clue.replace(`(n) ${GAP}`, `${article} ${GAP}`).replace(GAP, () => `**${clue.startsWith(GAP) ? capitalised(term) : term}**`))}.`;
}

const NAMING = new Set(['is-called', 'in-passing', 'means']);

function isProse({ text, role }: Statement): boolean {
  return role !== 'heading' && text.length < 300 && /^\p{Lu}(?:\S* ){5}.*\.$/u.test(text);
}

/** Part of a longer term, as "cross-price" is of "cross-price elasticity". */
function isModifier({ wording }: Concept, uses: Statement[]): boolean {
  const next = uses.map((use) => use.wording.split(wording)[1]?.split(' ', 1)[0] ?? '');
  const followed = (word: string): number => next.filter((other) => other === word).length;
  return next.some(
    (word) => word !== '' && !isStopWord(word) && followed(word) >= Math.max(2, next.length / 2),
  );
}

/** A term that the author introduces or sets apart, and goes on to use. */
function introduced(concept: Concept, lexicon: Lexicon): Option | null {
  const definition = concept.definitions.find(({ emphasised, pattern, statement }) =>
    pattern === 'entry'
      ? statement.inGlossary
      : NAMING.has(pattern) || (emphasised && isInBold(statement)),
  );
  const uses = lexicon.usesInProse(concept);
  const place = definition?.statement ?? concept.marked.find(isProse) ?? uses.find(isProse);
  const inBold = concept.marked.some((statement) => isProse(statement) && isInBold(statement));
  const established = definition
    ? wordClass(headOf(concept.name)) !== 'verb' &&
      (uses.length >= 3 || definition.statement.inGlossary || inBold)
    : concept.marked.length > 0 &&
      uses.length >= (inBold ? 2 : 3) &&
      isTerm(concept.name, false) &&
      isTechnical(concept.name);
  // Authors also stress a description, such as "very low loss", which names nothing.
  const describes =
    /^(?:\w+ly|low|high|large|small|more|less) /i.test(concept.name) &&
    sensesOf(concept.name, 'noun').length === 0;
  if (!place || !established || describes || isModifier(concept, uses)) return null;
  return {
    profile: profileOf(
      concept,
      { text: definition?.text ?? place.text, genus: definition?.genus, place },
      lexicon,
    ),
    standing: STANDING[definition ? 'introduced' : inBold ? 'inBold' : 'inTitle'],
    rationale: (shown) => `The course uses “${shown}” for something else: “${place.text}”`,
    quotedPath: place.source.path,
  };
}

function dictionaryTerms(lexicon: Lexicon, taken: Set<string>): Option[] {
  const counts = new Map<string, number>();
  for (const { wording } of lexicon.statements) {
    const parts = wording.trim().split(' ');
    for (const [at, word] of parts.entries()) {
      if (isStopWord(word)) continue;
      for (const name of [word, `${word} ${parts[at + 1]}`])
        counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }
  return [...counts].flatMap(([name, count]) => {
    const wording = ` ${name} `;
    if (
      count < 3 ||
      name.length < 7 ||
      taken.has(wording) ||
      !isTechnical(name) ||
      !isTerm(name, false)
    )
      return [];
    const [sense, ...others] = sensesOf(name, 'noun');
    if (!sense || others.length > 1 || name.endsWith('ing')) return [];
    const described = { text: sense.gloss, genus: undefined, place: lexicon.mentions(wording)[0] };
    return {
      profile: profileOf(
        lexicon.concepts.get(wording) ?? undefinedConcept(name),
        described,
        lexicon,
      ),
      standing: Math.min(STANDING.inBold, 0.4 * Math.log(count) - 2.6),
      rationale: () =>
        `**${capitalised(name)}**, by the dictionary: ${sense.gloss.split(';')[0]?.replaceAll('`', '‘')}.`,
      quotedPath: null,
    };
  });
}

export function optionsIn(lexicon: Lexicon, candidates: Candidate[], language: Language): Option[] {
  const defined = new Map(
    candidates.toReversed().map((candidate) => [candidate.concept, candidate]),
  );
  const own = [...lexicon.concepts.values()].flatMap((concept): Option | [] => {
    const candidate = defined.get(concept);
    if (!candidate) return (language === ENGLISH && introduced(concept, lexicon)) || [];
    return {
      profile: profileOfCandidate(candidate, lexicon),
      standing: STANDING.defined,
      rationale: () => inWords(candidate, lexicon),
      quotedPath: candidate.definition.statement.source.path,
    };
  });
  const sound = own.filter(({ standing }) => standing > STANDING.inTitle);
  if (sound.length >= AMPLE_TERMS || language !== ENGLISH) return sound;
  return [
    ...own,
    ...dictionaryTerms(lexicon, new Set(own.map(({ profile }) => profile.concept.wording))),
  ];
}
