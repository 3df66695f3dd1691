// Chooses wrong options from the other terms of the materials, and says why each is wrong.
import { terms } from '../../materials/words.js';
import { sensesOf } from '../wordnet.js';
import { echoedWords } from './clues.js';
import { capitalised } from './grammar.js';
import type { Concept, Lexicon } from './lexicon.js';
import { nearness, profileOf, type Profile } from './nearness.js';
import { GAP } from './patterns.js';
import { isRival } from './rivals.js';
import { wordingOf, type Statement } from './statements.js';
import { MIN_STRENGTH, type Candidate } from './strength.js';
import { isPlural, isTerm } from './terms.js';

export interface Distractor {
  concept: Concept;
  text: string;
  rationale: string;
}

export interface Choice {
  key: Profile;
  /** The key as it will be shown. */
  keyText: string;
  clue: string;
  /** Added to a term's nearness, to steer difficulty and avoid wearing a term out. */
  preference: (concept: Concept, nearness: number) => number;
}

interface Option {
  profile: Profile;
  /** Below 0 for a term that the materials do not clearly define. */
  standing: number;
  candidate: Candidate | undefined;
}

const MIN_NEARNESS = 1.2;
const SHORTLIST = 30;

export const isName = (text: string): boolean =>
  /^\p{Lu}\p{Ll}/u.test(text) && !/ \p{Ll}+$/u.test(text);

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

/** The definition as a whole sentence about the term. */
export function inWords({ clue, definition }: Candidate, term: string): string {
  if (clue.includes(GAP) || definition.pattern !== 'entry') {
    return clue.includes(GAP)
      ? `${capitalised(definition.statement.text.replace(/[.:]$/, ''))}.`
      : `“${capitalised(term)}” refers to ${clue}.`;
  }
  return `“${capitalised(term)}” means “${clue}”.`;
}

const isProse = ({ text, role }: Statement): boolean =>
  role !== 'heading' && / .+ .+ .+ .*\.$/.test(text) && text.length < 300;

export class DistractorPool {
  private readonly options: Option[];

  constructor(
    private readonly lexicon: Lexicon,
    candidates: Map<Concept, Candidate[]>,
  ) {
    this.options = [...lexicon.concepts.values()].flatMap((concept): Option[] => {
      const [candidate] = candidates.get(concept) ?? [];
      if (candidate && candidate.strength >= MIN_STRENGTH - 0.5) {
        return [{ profile: profileOfCandidate(candidate, lexicon), standing: 0, candidate }];
      }
      const definition = concept.definitions.find(
        ({ emphasised, pattern }) => emphasised || pattern === 'is-called' || pattern === 'means',
      );
      const uses = lexicon.mentions(concept.wording);
      const established =
        uses.length >= 2 && (isTerm(concept.name, false) || definition !== undefined);
      const place = definition?.statement ?? concept.marked.find(isProse) ?? uses.find(isProse);
      // Everyday words are stressed for effect; a term has few meanings, or is a phrase.
      const technical =
        sensesOf(concept.name, 'noun').length +
          sensesOf(concept.name, 'verb').length +
          sensesOf(concept.name, 'adj').length <=
        3;
      const introduced = definition !== undefined || (technical && concept.marked.length > 0);
      if (!place || !introduced || !(established || definition?.statement.inGlossary)) return [];
      const profile = profileOf(
        concept,
        { text: definition?.text ?? place.text, genus: definition?.genus, place },
        lexicon,
      );
      return [{ profile, standing: definition ? -0.4 : -1.2, candidate: undefined }];
    });
  }

  /** Wrong options for a key, the best first. None is akin to the key or to one before it. */
  *choose({ key, keyText, clue, preference }: Choice): Generator<Distractor> {
    const asked = wordingOf(clue);
    const echoes = terms(echoedWords(keyText, clue).join(' '));
    const shortlist = this.options
      .map((option) => ({ ...option, near: nearness(key, option.profile) + option.standing }))
      .filter(
        ({ near, profile }) =>
          near >= MIN_NEARNESS &&
          profile.concept !== key.concept &&
          !asked.includes(profile.concept.wording),
      )
      .map((option) => ({
        ...option,
        rank:
          option.near +
          preference(option.profile.concept, option.near) +
          3 * echoes.filter((word) => option.profile.nameWords.includes(word)).length,
      }))
      .sort((left, right) => right.rank - left.rank)
      .slice(0, SHORTLIST)
      .map((option) => {
        const text = this.lexicon.spelling(option.profile.concept, isPlural(keyText));
        return {
          ...option,
          text,
          rank: option.rank - (isPlural(text) === isPlural(keyText) ? 0 : 2.5),
        };
      })
      .sort((left, right) => right.rank - left.rank);
    const chosen: Concept[] = [];
    for (const { profile, candidate, text } of shortlist) {
      const { concept, place } = profile;
      if (
        isName(text) !== isName(keyText) ||
        (clue.includes(GAP) && isPlural(text) !== isPlural(keyText))
      )
        continue;
      if (
        chosen.some(
          (other) => other.aliases.has(concept.wording) || concept.aliases.has(other.wording),
        )
      )
        continue;
      if (isRival(concept, key.concept, clue, this.lexicon)) continue;
      chosen.push(concept);
      const rationale = candidate
        ? inWords(candidate, this.lexicon.spelling(concept, isPlural(candidate.definition.term)))
        : `The course uses “${text}” for something else: “${place?.text}”`;
      yield { concept, text, rationale };
    }
  }
}
