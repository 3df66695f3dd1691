// The ways authors define a term in a sentence.
import { nounPhrase } from './grammar.js';
import type { Statement } from './statements.js';

export const GAP = '________';

export interface Match {
  /** The term, perhaps with an article and other names. */
  name: string;
  pattern: 'entry' | 'is-a' | 'means' | 'is-called' | 'does';
  /** What the term means, as a phrase; or a sentence with a `GAP` where the term stood. */
  text: string;
  /** The noun for what kind of thing the term names, if the sentence gives one. */
  genus: string | undefined;
}

type Pattern = (clause: string, statement: Statement) => Match | null;

export const ARTICLE = /^(?:an?|the) /i;
const ALSO_KNOWN =
  '(?:or|(?:(?:also|sometimes|often|commonly|usually|otherwise) ){1,2}(?:called|known as|referred to as|termed)|abbreviated|a\\.k\\.a\\.)';
const NAMING = '(?:called|known as|termed|referred to as)';
const HEDGE =
  '(?:(?:often|commonly|usually|generally|typically|collectively|simply|sometimes|formally|now) )?';

export const genusOf = (phrase: string): string | undefined =>
  /^\w+ing (?:an?|the|to|up|out|from|into) /.test(phrase) ? 'action' : nounPhrase(phrase)?.head;
/** "a" or "an" before a gap would hint at the answer. */
const eitherArticle = (lead: string): string => lead.replace(/^(a)n? $/i, '$1(n) ');

/** Splits "the cell membrane (or plasmalemma)" into its names, the main one first. */
export function namesIn(name: string): string[] {
  return name
    .replace(/ \([^()]*[=;][^()]*\)|^\((\w+)\)/, '$1')
    .split(new RegExp(`,? \\(?${ALSO_KNOWN} | \\(`))
    .map((part) =>
      part
        .replace(/[“”"()]|,$/g, '')
        .replace(ARTICLE, '')
        .replace(/^(?:term|word) /, '')
        .trim(),
    );
}

const ENTRY = /^((?:[^()]|\([^()]*\)){2,70}?)(?:: | = | ?— ?| [–-] )(.+)$/;
const entry: Pattern = (clause, { role, text }) => {
  const opensLine = role === 'opens-line' && !text.slice(0, text.indexOf(clause)).includes(';');
  const [, name, meaning] = (opensLine && ENTRY.exec(clause)) || [];
  // "Trial 2: ..." numbers a case and names nothing.
  if (!name || !meaning || / (?:\d+|[IVX]+|[A-D])$/.test(name)) return null;
  const phrase = meaning.replace(
    /^(?:\([^()]*\) )?(?:(?:is|are|refers to|means|(?:an? |the )?(?:name|term) (?:for|given to|used for)) )?/i,
    '',
  );
  return { name, pattern: 'entry', text: phrase, genus: genusOf(phrase) };
};

const MEANS = new RegExp(
  `^(.{2,90}?),? (?:(?:is|are|can be|may be) ${HEDGE}defined (?:as|to be)|${HEDGE}(?:refers? to|denotes?)|is (?:the|a) (?:term|name) (?:for|given to|used (?:for|to describe)))( .+)$`,
);
const DEFINES = /^(?:\S+ ){1,2}(?<!then )defines? (.{3,50}?) (?:as|to be) (.+)$/;
const means: Pattern = (clause) => {
  const [, name, rest] = MEANS.exec(clause) ?? DEFINES.exec(clause) ?? [];
  // In "chemists refer to this as ...", the subject is not the term.
  if (!name || !rest || /\brefer to .*(?<!such) as /.test(clause)) return null;
  const text = rest.trim().replace(/^[“"](.*?)\.?[”"]$/, '$1');
  return { name, pattern: 'means', text, genus: genusOf(text) };
};

const isA: Pattern = (clause) => {
  const [, name, verb, meaning] =
    /^(.{2,90}?),? (is|are|was|were) (?:simply |essentially |just )?(.+)$/.exec(clause) ?? [];
  if (!name || !meaning) return null;
  const phrase = nounPhrase(meaning);
  if (!phrase) return null;

  const opensAsNoun =
    /^(?:an?|the|any|some) /.test(meaning) ||
    (/^(?:are|were)$/.test(verb ?? '') &&
      /s$/.test(phrase.head) &&
      !/^(?:\w+(?:ed|ly|ing)|often|sometimes|also|not|known) /.test(meaning));
  return opensAsNoun ? { name, pattern: 'is-a', text: meaning, genus: phrase.head } : null;
};

const DOES =
  /^(.{2,70}?),? ((?:(?:occurs?|happens?|arises?|takes? place|is) (?:when|whenever|if)|(?:states?|holds?|says?|asserts?|proposes?|posits?) that|measures?|means) .+)$/;
const does: Pattern = (clause) => {
  const [, name, predicate] = DOES.exec(clause) ?? [];
  return name
    ? {
        name,
        pattern: 'does',
        text: `${eitherArticle(ARTICLE.exec(name)?.[0] ?? '')}${GAP} ${predicate}`,
        genus: undefined,
      }
    : null;
};

const CALLED = new RegExp(
  `^(.{15,}?)( (?:is|are|was|were|is what we call) ${HEDGE})(${NAMING}) (.+)$`,
);
/** An opening remark that the rest of the sentence does not need. */
const LEAD_IN = /^(?:(?:For|Taking|Using|Given|Put|To|More|Recall)\b[^,]{0,40}|\w+ly|Together), /;
const called: Pattern = (clause, statement) => {
  const [, subject, link = '', naming, rest = ''] = CALLED.exec(clause.replace(LEAD_IN, '')) ?? [];
  if (
    !subject ||
    /\b(?:also|so|be|been|being|became|become|best|well|better|not|he|she|they|we|who)$/.test(
      subject,
    )
  )
    return null;
  const owner = /^(?:an?|the|its|their) (?:\p{Ll}+['’]s )?/u.exec(rest)?.[0] ?? '';
  const opening = rest.slice(owner.length).replace(/^[“"]/, '');
  const marked = statement.emphasised.find(
    ({ text }) => opening.startsWith(text) && text !== '',
  )?.text;
  const [, name = '', tail = ''] =
    /^(.+?)((?:[,;:—] ?| (?:because|since|and|that|which) ).*)?$/.exec(opening) ?? [];
  if (marked && namesIn(name)[0] !== namesIn(marked)[0]) return null;
  const sentence = `${subject}${link}${naming} ${eitherArticle(owner)}${GAP}`;

  if (
    /(?:\b(?:and|which|that|what)|,)$/.test(subject) &&
    !/^(?:An?|The) [^,]+,[^,]+,$/.test(subject)
  )
    return null;
  // "Newton is known as the father of ..." gives a nickname, not a definition.
  if (/(?:^(?:\S+ ){0,2}|(?:though|because|while|and) )\p{Lu}\p{Ll}+$/u.test(subject)) return null;
  if (/^,? (?:and|or) (?!is|are|it|they|can)/.test(tail)) return null;
  return { name, pattern: 'is-called', text: sentence, genus: genusOf(subject) };
};

export const PATTERNS = [entry, means, called, isA, does];
