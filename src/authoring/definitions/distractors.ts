// Chooses the wrong options for a key from the other terms of the materials.
import { terms } from '../../materials/words.js';
import { echoedWords } from './clues.js';
import type { Course } from './course.js';
import { meaningsOf } from './kinship.js';
import type { Concept } from './lexicon.js';
import { areAkin, companionship, nearness, type Traits } from './nearness.js';
import { inWords, type Option } from './options.js';
import { GAP } from './patterns.js';
import { isRival } from './rivals.js';
import { wordingOf } from './statements.js';
import { isName, isPlural } from './terms.js';

export interface Distractor {
  option: Option;
  text: string;
  rationale: string;
  nearness: number;
  /** Never taught with the key, so it can be ruled out by its subject alone. */
  offTopic: boolean;
}

export interface Choice {
  key: Traits;
  /** The key as it will be shown. */
  keyText: string;
  clue: string;
  /** The file that the question comes from, if known. */
  path?: string;
  /** Added to a term's nearness, to steer difficulty and avoid wearing a term out. */
  preference: (concept: Concept, nearness: number) => number;
}

const MIN_NEARNESS = 1.5;
/** The tests that read the materials are run on only this many of the nearest terms. */
const SHORTLIST = 40;

const byRank = (left: { rank: number }, right: { rank: number }): number => right.rank - left.rank;

const namesWithin = (outer: Concept, inner: Concept): boolean =>
  outer.wording.includes(inner.wording) ||
  outer.aliases.has(inner.wording) ||
  meaningsOf(outer).some((sense) => meaningsOf(inner).includes(sense));

/** Wrong options for a key, the best first. None could be defended as right. */
export function* distractorsFor(
  { key, keyText, clue, path, preference }: Choice,
  { options, lexicon, hiddenPaths }: Course,
): Generator<Distractor> {
  const asked = wordingOf(clue);
  const plural = isPlural(keyText);
  // A word that the key shares with the question is no cue if other options have it too.
  const echoes = terms(echoedWords(keyText, clue).join(' '));
  const shortlist = options
    .flatMap((option) => {
      const { concept, nameWords } = option.profile;
      const near = nearness(key, option.profile);
      if (near < MIN_NEARNESS - 1 || concept === key.concept || asked.includes(concept.wording))
        return [];
      return {
        option,
        near,
        rank: near + 3 * echoes.filter((word) => nameWords.includes(word)).length,
      };
    })
    .sort(byRank)
    .slice(0, SHORTLIST)
    .flatMap(({ option, near, rank }) => {
      const { concept } = option.profile;
      const text = lexicon.spelling(concept, plural);
      const company = companionship(key.concept, concept, lexicon);
      const offTopic =
        company === 0 &&
        key.place?.source.path !== option.profile.place?.source.path &&
        !areAkin(key, option.profile);
      const agrees = isPlural(text) === plural;
      if (
        near + company < MIN_NEARNESS ||
        isName(text) !== isName(keyText) ||
        (!agrees && clue.includes(GAP))
      )
        return [];
      return {
        option,
        text,
        offTopic,
        near: near + company,
        rank: rank + company + preference(concept, near + company) - (agrees ? 0 : 3),
      };
    })
    .sort(byRank);
  const chosen: Concept[] = [];
  for (const { option, text, near, offTopic } of shortlist) {
    const { concept } = option.profile;
    const repeats = chosen.some(
      (other) => namesWithin(other, concept) || namesWithin(concept, other),
    );
    if (repeats || isRival(option.profile, key, clue, lexicon)) continue;
    chosen.push(concept);
    const quoted = option.definition.statement.source.path;
    const leaks = quoted !== path && hiddenPaths.has(quoted);
    yield {
      option,
      text,
      rationale: leaks ? '' : inWords(option, lexicon),
      nearness: near,
      offTopic,
    };
  }
}
