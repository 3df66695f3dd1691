// What can be the name of a concept.
import { isStopWord, words } from '../../materials/words.js';
import { isClause, isPlainVerb, singular, wordClass } from './grammar.js';

/** Words that organise a text or a course. A phrase that ends in one names no concept by itself. */
const LABELS = new Set(
  `note example hint tip answer question solution problem step goal aim objective summary overview
  introduction conclusion result reason idea point issue thing way part case fact definition detail
  warning caution reminder recap review exercise activity task figure table source credit reference
  caption chapter section lecture slide week today reading assignment exam quiz homework topic pro con
  advantage disadvantage benefit drawback difference purpose key takeaway punchline message lesson
  remark proof explanation description interpretation intuition motivation approach option challenge
  trick term name word author date title link prediction notation important remember recall attention background outline discussion`.split(
    /\s+/,
  ),
);
/** These make a phrase point at something nearby, or pass judgement, instead of naming. */
const POINTING =
  /^(?:first|second|third|fourth|last|next|final|main|key|important|two|three|four|different|good|best|better|bad|new|resulting|following|previous|typical|possible|simplest|general|big|biggest|real|basic|major)$/;
const JOINING = /^(?:of|the|and|to|on|for|by|in|per)$/;
const SHAPE = /^\p{L}[\p{L}\p{M}\p{N}'’-]*(?:[ –][\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*){0,5}$/u;

/** The word a term is about: "rate" in "marginal rate of substitution". */
export function headOf(term: string): string {
  return (
    words(term.split(/ (?:of|to|on|for|by|in|per) /i)[0] ?? '')
      .filter((word) => !/^(?:\d+|[ivx]+|\w)$/.test(word))
      .at(-1) ?? ''
  );
}

export function isPlural(term: string): boolean {
  return singular(headOf(term)) !== headOf(term) || /^[A-Z]{2,}s$/.test(term);
}

export function endsInLabel(term: string): boolean {
  return LABELS.has(singular(headOf(term)));
}

/** A proper name, such as "New Deal", but not "Golgi apparatus". */
export function isName(term: string): boolean {
  return /^\p{Lu}\p{Ll}/u.test(term) && !/ \p{Ll}+$/u.test(term);
}

/** `marked` says that the author set the phrase apart, so less is asked of its words. */
export function isTerm(phrase: string, marked: boolean): boolean {
  if (
    !SHAPE.test(phrase) ||
    phrase.length < 3 ||
    /-(?: |$)/.test(phrase) ||
    /(?:^| )\p{Ll}+['’]s? /u.test(phrase)
  )
    return false;
  const parts = phrase.toLowerCase().split(' ');
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  if (
    isStopWord(first) ||
    /^(?:many|several|various|types|kinds|examples)$/.test(first) ||
    /^\S+ the \p{Ll}/u.test(phrase) ||
    (isStopWord(last) && last.length > 1)
  )
    return false;
  if (parts.slice(1, -1).some((word) => isStopWord(word) && !JOINING.test(word))) return false;
  if (LABELS.has(singular(first)) && (parts.length === 1 || /^(?:\d+|[ivx]+|\w)$/.test(last)))
    return false;
  const head = headOf(phrase);
  if (head === '' || wordClass(head) === 'adv') return false;
  if (parts.length > 1 && endsInLabel(phrase) && POINTING.test(first)) return false;
  if (marked) return parts.length === 1 || wordClass(head) !== 'verb';
  return (
    parts.length <= 4 &&
    wordClass(head) === 'noun' &&
    !POINTING.test(first) &&
    !endsInLabel(phrase) &&
    !phrase.includes(' and ') &&
    !/^\w+ing (?:of|on|to|the|for|in|by) /i.test(phrase) &&
    !(parts.length > 1 && isClause(phrase)) &&
    !(parts.length > 1 && isPlainVerb(first) && wordClass(first) === 'verb')
  );
}
