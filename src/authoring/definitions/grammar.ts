// Just enough English grammar to tell a noun phrase from a clause, with WordNet as the dictionary.
import { isStopWord, words } from '../../materials/words.js';
import { entryOf, type PartOfSpeech } from '../wordnet.js';

const MAX_REMEMBERED = 100_000;

function remembered<T>(compute: (word: string) => T): (word: string) => T {
  const known = new Map<string, T>();
  return (word) => {
    let value = known.get(word);
    if (value === undefined) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(word, (value = compute(word)));
    }
    return value;
  };
}

const meaningsOf = remembered((word): Record<PartOfSpeech, number> => {
  const count = (as: PartOfSpeech): number => entryOf(word, as)?.meanings ?? 0;
  return { noun: count('noun'), verb: count('verb'), adj: count('adj'), adv: count('adv') };
});

export const singular = remembered((word): string => {
  if (word.length < 4 || !/(?:[^su]s|[aie]|men)$/.test(word) || /(?:is|[^a]e)$/.test(word))
    return word;
  if (/ics$/.test(word) && word.length > 6 && word !== 'characteristics') return word;
  return entryOf(word, 'noun')?.lemma ?? word.replace(/ies$/, 'y').replace(/s$/, '');
});

/** A word WordNet lacks is taken for a technical noun, unless it ends like an adjective. */
export function wordClass(word: string): PartOfSpeech {
  const { noun, verb, adj, adv } = meaningsOf(word);
  if (noun + verb + adj + adv === 0)
    return /(?:ic|ous|ive|ed|ar|al|able)$/.test(word) ? 'adj' : 'noun';
  if (adj >= noun && adj > 0 && /(?:ic|ous|oid)$/.test(word)) return 'adj';
  if (noun > 0) return adj > noun && /(?:ive|ed|al|nt|ar|ry)$/.test(word) ? 'adj' : 'noun';
  if (verb > 0 && word.endsWith('ing')) return 'noun';
  if (adj > 0) return 'adj';
  return verb > 0 ? 'verb' : 'adv';
}

/** Everyday words have many meanings; a technical term has few, or is a phrase. */
export function isTechnical(phrase: string): boolean {
  const { noun, verb, adj, adv } = meaningsOf(phrase.toLowerCase());
  return noun + adj + adv + 2 * verb <= 3;
}

const AUXILIARY =
  /^(?:is|are|was|were|has|have|had|can|cannot|could|may|might|will|would|should|must|do|does|did|\w+n't)$/;
const RELATIVE =
  /^(?:that|which|who|whom|whose|when|where|whereby|wherein|how|what|why|if|unless|until|while|than|because|as)$/;
const PREPOSITION =
  /^(?:of|in|on|for|to|by|with|from|between|at|within|without|into|through|during|about|among|across|against|under|over|around|along|toward|towards|due|per|inside|outside|near|after|before|via|versus|like|beyond|throughout|upon)$/;
const DETERMINER =
  /^(?:an?|the|any|each|every|all|some|its|their|his|her|our|your|one|two|more|less)$/;
const IRREGULAR_PARTICIPLE =
  /^(?:made|found|held|built|given|taken|known|drawn|written|bound|paid|sold|sent|kept|left|seen|shown|spent|lost|chosen|driven|grown|worn|led|put|run|done|brought|fought|taught|spoken)$/;

export const isPreposition = (word: string): boolean => PREPOSITION.test(word);
export const mayBeVerb = (word: string): boolean => meaningsOf(word).verb > 0;

export function isParticiple(word: string): boolean {
  return (
    IRREGULAR_PARTICIPLE.test(word) || (/(?:[^e]ed|ing)$/.test(word) && meaningsOf(word).verb > 0)
  );
}

/** Words with their hyphens, and commas and brackets as words of their own. */
function tokens(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replaceAll('’', "'")
      .match(/[\p{L}\p{N}][\p{L}\p{N}'-]*|[,(]/gu) ?? []
  );
}

export function isPlainVerb(word: string): boolean {
  const { noun, verb, adj } = meaningsOf(word);
  return AUXILIARY.test(word) || (verb > noun + adj && !isParticiple(word));
}

function isFiniteVerb(word: string, before: string, next: string): boolean {
  if (AUXILIARY.test(word)) return before !== 'to' && !AUXILIARY.test(before);
  if (isStopWord(word) || before === '' || before === ',' || word.endsWith('ing')) return false;
  if (isStopWord(before) || before.endsWith("'s")) return false;
  if (isParticiple(word)) return DETERMINER.test(next) && !/^(?:called|named|termed)$/.test(word);
  const { noun, verb, adj } = meaningsOf(word);
  const agrees = word.endsWith('s') !== (singular(before) !== before);
  if (verb > 0 && noun + adj === 0 && DETERMINER.test(next)) return true;
  if (verb === 0 || !agrees || wordClass(before) === 'adj') return false;
  return (
    noun === 0 ||
    DETERMINER.test(next) ||
    (verb > noun && next !== '' && next !== 'of' && !RELATIVE.test(next))
  );
}

/** True of "prices fall as supply grows", but not of "a price that falls as supply grows". */
export function isClause(text: string): boolean {
  const parts = tokens(text.replace(/\([^()]*\)/g, ''));
  const end = parts.findIndex((word) => RELATIVE.test(word) || word === 'used');
  const main = end < 0 ? parts : parts.slice(0, end);
  if (main.some((word, at) => isFiniteVerb(word, parts[at - 1] ?? '', parts[at + 1] ?? '')))
    return true;
  // "Cells that are old are removed": one more verb than there are clauses to hold it.
  const verbs = parts.filter(
    (word, at) =>
      /^(?:is|are|was|were)$/.test(word) && !/^(?:and|or|but|,)$/.test(parts[at - 1] ?? ''),
  );
  const opensWithVerb = parts.filter(
    (word, at) =>
      /^(?:that|which|who)$/.test(word) &&
      !isStopWord(parts[at + 1] ?? '') &&
      isPlainVerb(parts[at + 1] ?? '') &&
      !PREPOSITION.test(parts[at - 1] ?? ''),
  );
  return (
    verbs.length + opensWithVerb.length > parts.filter((word) => RELATIVE.test(word)).length &&
    !parts.includes('and')
  );
}

interface NounPhrase {
  /** The noun that says what kind of thing is meant, as written. */
  head: string;

  after: string[];
}

/** Splits "a small sac that stores water" at "sac". Null if the text does not open with a noun phrase. */
export function nounPhrase(text: string): NounPhrase | null {
  const parts = tokens(
    text.replace(/^(?:an?|the|any) (?:\w+ )?(?:type|kind|form|sort|class) of /i, ''),
  );
  const end = parts.findIndex((word, at) => {
    const before = parts[at - 1] ?? '';
    if (PREPOSITION.test(word) || RELATIVE.test(word) || AUXILIARY.test(word) || word === '(')
      return true;
    if (at === 0 || isStopWord(before) || before === ',' || wordClass(before) !== 'noun')
      return false;
    const next = parts[at + 1] ?? '';
    const describes = isParticiple(word) || wordClass(word) === 'adj';
    return (
      (word === ',' && meaningsOf(before).adj === 0) ||
      /^(?:an?|the|we|you|people)$/.test(word) ||
      wordClass(word) === 'adv' ||
      word === 'used' ||
      (describes &&
        (isStopWord(next) ||
          (word.endsWith('ing') && next.endsWith('s')) ||
          (isParticiple(word) && singular(before) !== before)))
    );
  });
  const length = end < 0 ? parts.length : end;
  const head = parts[length - 1];
  if (!head || length > 8 || isStopWord(head) || /^\d/.test(head)) return null;
  if (wordClass(head) !== 'noun' && meaningsOf(head).noun === 0) return null;
  return { head, after: parts.slice(length) };
}

/** Common in English prose and slides, and words in few other languages. */
const ENGLISH = new Set(
  'the of and that with which are from this be it or by for what when'.split(' '),
);

export function isEnglish(text: string): boolean {
  const sample = words(text.slice(0, 3000)).filter((word) => /^\p{L}{2,}$/u.test(word));
  if (sample.filter((word) => ENGLISH.has(word)).length > sample.length / 10) return true;
  // Terse slides have few small words, so the dictionary decides.
  const known = sample.filter(
    (word) => isStopWord(word) || Object.values(meaningsOf(word)).some((count) => count > 0),
  );
  return known.length >= sample.length * 0.65;
}

export function capitalised(text: string): string {
  return /^\p{Ll}+\b(?!\p{Lu})/u.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}
