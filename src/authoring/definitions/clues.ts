// Whether a definition can be put to a student: it stands alone, says enough and hides its term.
import { isStopWord, MATHS, stem, terms, words } from '../../materials/words.js';
import {
  isClause,
  isParticiple,
  isPlainVerb,
  isPreposition,
  mayBeVerb,
  nounPhrase,
  singular,
  wordClass,
} from './grammar.js';
import type { Definition } from './definition.js';
import { GAP } from './patterns.js';
import { wordingOf } from './statements.js';

/** Words that lean on the sentences, figures or lessons around them. */
const DANGLING = new RegExp(
  [
    String.raw`\b(?:this|these|those(?! (?:who|that|which|of|in|with)\b)|such(?! (?:as|that|a way)\b)|here|former(?! \w)|latter|aforementioned|respectively|again|also|instead(?! of)|however|therefore|too$|etc|(?:is|are) another|as \w+ (?:notes|says|writes|puts it)|that,? (?:un)?like|even(?! (?:if|when|though|number))|his(?! or)|(?<!or )her|the (?:two|three)|vice versa|now|today|my|me|let['’]s)\b`,
    String.raw`\b(?:shown|seen|described|mentioned|discussed|listed|noted|given|defined|introduced) (?:above|below|earlier|later|previously|before|in)\b`,
    String.raw`\b(?:above|below|earlier|previously)(?:[,)]|$)|\bthe (?:following|previous|preceding)\b`,
    String.raw`\b(?:figure|fig\.|table \d|chapter|(?:section|step|line) \d|as usual|from there|in which case|shortly(?! (?:after|before))|discussed|(?:word|term|name) (?:derived|coined|composed|that comes)|the (?:provided|above)|slide|lecture|our (?:example|discussion|case|purposes)|we(?:['’]ll| will| have| just| saw| need| want))\b`,
  ].join('|'),
  'i',
);
/** How the course is run, in passages that are otherwise about its subject. */
const HOUSEKEEPING =
  /\b(?:(?:your|of the) (?:\w+ )?(?:grade|mark|instructor|tutor)s?|students (?:will|must|should)|(?:the|this) (?:course(?! of)|semester|instructor)|in[- ]class|due (?:on|by|at|every|each)|worth \d+)\b/i;
const OPENS_MID_THOUGHT =
  /^(?:\w+ly,|(?:for (?:example|instance)|e\.g|i\.e|suppose|consider|imagine|then|because|since|although|while|unlike|in contrast|like|as|there|other|another|some|many|most|both|each|one|two|only|not|no|yes|I|we|you)\b|(?:an?|the) (?:\w+ )?(?:other|(?:\w+er|more|less) the|second|third|fourth|next|final|last|same(?! as)|similar|related|resulting|remaining|further|additional|alternative|result|opposite|reverse)\b|\w+ the same (?!.* as )|(?:an?|the) \w+ of (?:its|their)\b|(?:(?:when|if|once|after|in|during) )?(?:\S+ )?(?:it|they|its|their|them|he|she|his|her)\b)/i;
/** Praise and comparison make a remark about a thing, not a definition of it. */
const REMARK =
  /\b(?:important|essential|critical|crucial|vital|key|major|main|common|popular|useful|good|great|best|better|excellent|interesting|famous|well-known|powerful|significant|serious|difficult|easy|very|relatively|fairly|quite|extremely|example|examples|exception|case|reason|focus|subject|topic|problem|issue|challenge|choice|concern|factor|must|classic|tool|(?:by-?)?product|result|consequence|outcome)\b/i;
/** Sentences, formulas and notes that the patterns have cut badly. */
const UNTIDY =
  /[₀=<>|{}[\]→⇒↑↓∗…?:]|\.\.\.|\\|https?|\b(?:versus|vs)\b|(?:^|\s)(?![aAI]\b)\p{L}(?:[,.)]|$| (?:and|or|is)\b)|\p{Ll}{2} (?:The|A|An|It|This|If|In|When|How|What)\b/u;
const VAGUE = new Set(
  terms(
    'process type kind form thing way term part use used make called known referred termed occurs means involves describes measures specific certain particular special different various number set result system concept idea general basic new two typically usually commonly approach takes',
  ),
);
/** Where a sentence can stop early and still be whole. */
const AFTERTHOUGHT =
  /,? (?:and|but) (?:it|they|thus|so|therefore|this|hence|there)\b|(?<!\b(?:that|which|who)\b.*) and (?:is|are|was|were|can|has|includes|involves|consists)\b|, and (?:\w+ ){1,3}(?:is|are|was|were|means|as)\b|—(?:it|they|that is)\b|, (?:and (?:is|are|was|were|can|has|have|there|includes)|but|which|where|so|as|although|though|because|meaning|thereby|such as|including|like|for (?:example|instance)|e\.g|i\.e|usually|often|typically|especially|with|rather)\b|—|: /g;
const STATED = /\b(?:law|principle|rule|theorem|effect|hypothesis|theory)(?: of |$)(?<=\w \w.*)/i;
const MAX_WORDS = 42;

/** The words of a term that the text gives away, in the same or a derived form. */
export function echoedWords(term: string, text: string): string[] {
  const roots = terms(text);
  return words(term).filter((word) => {
    const root = stem(word);
    return (
      !isStopWord(word) &&
      word.length > 1 &&
      roots.some(
        (other) =>
          other === root ||
          (other.length >= 6 && root.startsWith(other.slice(0, 6))) ||
          (Math.min(other.length, root.length) >= 4 &&
            (root.startsWith(other) || other.startsWith(root))),
      )
    );
  });
}

/** How many words of a clue narrow down what it is about. */
export function detailOf(clue: string): number {
  return new Set(terms(clue.replace('(n)', '')).filter((term) => !VAGUE.has(term))).size;
}

function givesAway({ term, aliases }: Definition, clue: string): boolean {
  const own = words(term).filter((word) => !isStopWord(word) && word.length > 1);
  const initials = own.map((word) => word[0]).join('');
  const wording = wordingOf(clue);
  const spelledOut =
    /^[A-Z]{2,6}s?$/.test(term) &&
    terms(clue)
      .map((word) => word[0])
      .join('')
      .includes(term.replace(/s$/, '').toLowerCase());
  return (
    spelledOut ||
    echoedWords(term, clue).length === own.length ||
    aliases.some((alias) => wording.includes(wordingOf(alias))) ||
    (initials.length > 1 && clue.includes(initials.toUpperCase()))
  );
}

function isBalanced(text: string): boolean {
  const count = (mark: string): number => text.split(mark).length - 1;
  return (
    count('(') === count(')') &&
    count('“') === count('”') &&
    count('"') % 2 === 0 &&
    count('`') % 2 === 0
  );
}

/** "To control that response", or "when they meet", where nothing has been named to point at. */
function pointsBack(clue: string): boolean {
  const pronoun = /\b(?:they|them|their)\b/.exec(clue);
  const namesSeveral = (text: string): boolean =>
    words(text).some(
      (word) =>
        singular(word) !== word || /^(?:and|or|people|person|individual|\w*one|who)$/.test(word),
    );
  if (pronoun && !namesSeveral(clue.slice(0, pronoun.index))) return true;
  return [...clue.matchAll(/\b(?:to \w+|in|of|for|with|from|to|at|by|on) that (\w+)/g)].some(
    ({ 1: noun = '', index }) =>
      !isPlainVerb(noun) && !isStopWord(noun) && !terms(clue.slice(0, index)).includes(stem(noun)),
  );
}

function standsAlone(clue: string, { statement, pattern }: Definition): boolean {
  // Subscripts and superscripts are part of a word; other maths needs its symbols explained.
  const prose = clue
    .replace(MATHS, (tex) => (/^\\\([_^]/.test(tex) ? 'xx' : '\\'))
    .replace(/`[^`]+`/g, 'code');
  const listed = pattern === 'entry' && statement.inGlossary;
  return (
    isBalanced(prose) &&
    // It leads into a list or a formula.
    !statement.text.endsWith(':') &&
    !UNTIDY.test(prose) &&
    !DANGLING.test(prose) &&
    !HOUSEKEEPING.test(prose) &&
    !pointsBack(prose) &&
    !/^see\b|_{3}.*_{3}/i.test(prose.replace(GAP, '___')) &&
    !(listed ? /^(?:it|they)\b/i : OPENS_MID_THOUGHT).test(prose) &&
    !/\b(?:an?|the|of|and|or|that|which|is|are|the form)$/.test(prose)
  );
}

/** A phrase that names a kind of thing and then narrows it down. */
function isDefiningPhrase(
  clue: string,
  { pattern, statement, emphasised, term }: Definition,
): boolean {
  if (clue.includes(GAP) || (pattern === 'entry' && statement.inGlossary)) return true;
  if (/^(?:how|when|whether) /i.test(clue)) return pattern === 'entry' && !/^when .*, /i.test(clue);
  // A law or effect is defined by a statement; after most other labels a statement is just a remark.
  if (isClause(clue)) return pattern === 'entry' && emphasised && STATED.test(term);
  const [first = '', second = ''] = words(clue);
  if (first.endsWith('ing') && second !== 'of')
    return first !== 'according' && !isPreposition(second);
  const phrase = nounPhrase(clue);
  if (!phrase || phrase.after.length < 2 || /^(?:\(|, (?!or ))/.test(phrase.after.join(' ')))
    return false;
  if (/^(?:an?|the|any)$/.test(first) || pattern !== 'entry') return true;
  // With no article, "Copies data from a file" and "Demand falls with price" pass for noun phrases.
  const opening = words(clue).slice(0, words(clue).indexOf(phrase.head) + 1);
  return opening.length === 1
    ? !mayBeVerb(first) ||
        (/^(?:of|in|that|who|which|between)$/.test(second) &&
          !isParticiple(first) &&
          !/^set in /i.test(clue))
    : !(mayBeVerb(first) && wordClass(first) !== 'adj') &&
        !(phrase.head.endsWith('s') && mayBeVerb(phrase.head));
}

function isRemark(clue: string, { pattern, statement }: Definition): boolean {
  if (pattern === 'entry' && statement.inGlossary) return false;
  const opening =
    clue
      .replace(/^an? (?:type|kind|form) of /i, '')
      .split(/ (?:that|which|who|of|in|by|for|to|when) /)[0] ?? '';
  return (
    REMARK.test(opening) || /\b(?:more|less|most|\w+er) (?:\w+ )?than\b|\bone of\b/.test(opening)
  );
}

/** The fullest wording of a definition that is fit to ask, if any is. */
export function clueFrom(definition: Definition): string | null {
  const { text, term } = definition;
  const plain = text.replace(/ \([^()]*\)/g, '');
  const cuts = [...plain.matchAll(AFTERTHOUGHT)]
    .filter(({ index }) => index > plain.indexOf(GAP))
    .map(({ 0: joint, index }) => ({
      clue: plain.slice(0, index),
      newClause: /\b(?:and|but|so|meaning|it|they|that)\b/.test(joint),
    }));
  const firstClause = cuts.find(({ newClause }) => newClause)?.clue.length ?? Infinity;
  const fit = [text, plain, ...cuts.map(({ clue }) => clue).reverse()].filter(
    (clue) =>
      clue.length <= firstClause &&
      words(clue).length <= MAX_WORDS &&
      detailOf(clue) >= (definition.pattern === 'entry' ? 2 : 3) &&
      // A cut must leave the substance, and not fall between a pair of dashes.
      (clue.length >= plain.length || (detailOf(clue) >= 4 && clue.split('—').length % 2 === 1)) &&
      standsAlone(clue, definition) &&
      isDefiningPhrase(clue, definition) &&
      !isRemark(clue, definition) &&
      !givesAway(definition, clue),
  );
  return (
    fit.sort(
      (left, right) => echoedWords(term, left).length - echoedWords(term, right).length,
    )[0] ?? null
  );
}
