import MarkdownIt, { type Token } from 'markdown-it';
import { stemmer } from 'stemmer';

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:(?:['’]|(?<=\d)\.(?=\d))[\p{L}\p{M}\p{N}]+)*/gu;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const wordBreaks = new Intl.Segmenter('und', { granularity: 'word' });

/** The words of a text in lower case, in any script. Hyphens separate; a possessive is dropped. */
export function words(text: string): string[] {
  const folded = text.normalize('NFKC').toLowerCase().replaceAll('’', "'").replace(/'s\b/g, '');
  const runs = folded.match(WORD) ?? [];
  if (!UNSPACED_SCRIPT.test(folded)) return runs;
  // The segmenter's time grows with the square of its input, so it is given short pieces.
  return runs
    .flatMap((run) => run.match(/.{1,200}/gu) ?? [])
    .flatMap((piece) => Array.from(wordBreaks.segment(piece), ({ segment }) => segment));
}

const STOP_WORDS = new Set(
  `a about above after again against all also although am among an and another any are as at be
  because been before being below between both but by can cannot could did do does doing done
  during each either else etc even ever every for from further had has have having he her here hers
  herself him himself his how however i if in into is it its itself just let may me might more most
  much must my neither no nor not now of off often on once one only onto or other others our ours
  out over own per quite rather same shall she should since so some such than that the their theirs
  them themselves then there therefore these they this those though through thus to too under until
  up upon us very via was we were what when where whereas whether which while who whom whose why
  will with within without would yet you your yours yourself
  aren't can't couldn't didn't doesn't don't hasn't haven't i'll i'm i've isn't shouldn't they're
  wasn't we'll we're we've weren't won't wouldn't you'll you're you've`.split(/\s+/),
);

/** English function words. Those of other languages are left to search, which weighs them low. */
export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

const stems = new Map<string, string>();
const MAX_REMEMBERED_STEMS = 100_000;

/** What the forms of a lower-case word share: Porter's stem, without Latin accents. */
export function stem(word: string): string {
  let found = stems.get(word);
  if (found === undefined) {
    found = stemmer(word.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, '')).normalize();
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    stems.set(word, found);
  }
  return found;
}

/** The stems of a text's content words, in order. */
export function terms(text: string): string[] {
  return words(text)
    .filter((word) => !isStopWord(word))
    .map(stem);
}

/** Inline or displayed TeX, delimiters included. */
export const MATHS = /\\\((?:(?!\\\()[^])*?\\\)|\\\[(?:(?!\\\[)[^])*?\\\]/g;

const UNBREAKABLE = new RegExp(`${MATHS.source}|\`[^\`\\n]+\``, 'g');
const SENTENCE_END = /[.!?…؟।۔։።][*_)\]"'”’»]{0,4}[ \t]+(?![\p{Ll} \t])|[。！？][」』）”]?|\n/gu;
const ABBREVIATION =
  /(?:^|[\s(])(?:e\.g|i\.e|vs|cf|approx|ca|al|Figs?|Eqs?|Ch|Sec|No|pp?|Drs?|Mrs?|Ms|Prof|St|Sra?)$|^\s*\d{1,3}$/;
const INITIAL = /(?:^|[\s(.])\p{Lu}$/u;

/**
 * The sentences of Markdown or plain text, each an exact substring of it. A line break always ends
 * one, as passages keep a paragraph on one line; maths and code spans are never cut.
 */
export function sentences(text: string): string[] {
  const masked = text.replace(UNBREAKABLE, (span) => 'X'.repeat(span.length));
  const found: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of masked.matchAll(SENTENCE_END)) {
    const before = masked.slice(Math.max(start, index - 20), index);
    // "John F. Kennedy" goes on; "vitamin C. The" does not.
    const insideName =
      INITIAL.test(before) && !isStopWord(words(masked.slice(index, index + 20))[0] ?? '');
    if (mark.startsWith('. ') && (insideName || ABBREVIATION.test(before))) continue;
    found.push(text.slice(start, index + mark.length).trim());
    start = index + mark.length;
  }
  return [...found, text.slice(start).trim()].filter((sentence) => sentence !== '');
}

const markdown = new MarkdownIt();
const MATHS_MARK = /\uE000(\d+)\uE001/g;

/** What a reader sees of Markdown: one line a paragraph, list item or table row. TeX is kept. */
export function plainText(text: string): string {
  const formulas: string[] = [];
  const marked = text.replace(MATHS, (formula) => `\uE000${formulas.push(formula) - 1}\uE001`);
  return tokenText(markdown.parse(marked, {}))
    .replace(/ \| \n/g, '\n')
    .replace(MATHS_MARK, (mark, position: string) => formulas[Number(position)] ?? mark)
    .trim();
}

function tokenText(tokens: Token[]): string {
  return tokens
    .map(({ type, content, children }) => {
      if (children) return tokenText(children);
      if (type === 'softbreak') return ' ';
      if (type === 'th_close' || type === 'td_close') return ' | ';
      return /^(hardbreak|(paragraph|heading|tr)_close)$/.test(type) ? '\n' : content;
    })
    .join('');
}
