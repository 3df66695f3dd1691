import type { Citation } from '../../domain/passage.js';
import { BLANK } from '../flaws/flaw.js';
import { type Corpus, type Sentence, stemsOf } from './corpus.js';
import { lookUp, read, type Reading } from './look-up.js';
import { queriesFor, type Query } from './query.js';
import { type Measure, noMeasures, softmax } from './weights.js';

/** What the materials say of one option. */
export interface Findings {
  measures: Record<Measure, number>;
  /** The sentence that best joins the option to the stem, and the share of both that it holds. */
  evidence: Citation | null;
  strength: number;
}

const ARTICLES = new Set(['a', 'an', 'the']);
const NAMING_BEFORE = /( call| term| name| known as| refer to as| is| ar)( an?| the)?$/;
const NAMING_AFTER = /^(is|ar|refer|occur|mean|describ|involv) /;

/** Long sentences hold more words by chance, and a question asserts nothing. */
const trust = ({ stems, text }: Sentence): number =>
  (text.endsWith('?') ? 0.7 : 1) / (0.65 + (0.35 * Math.max(stems.length, 10)) / 22);

const bigrams = (stems: string[]): Set<string> =>
  new Set(stems.slice(1).map((second, at) => `${stems[at]} ${second}`));

/** Looks each option up in the materials and compares what is said of it with the stem. */
export function findings(stem: string, optionTexts: string[], corpus: Corpus): Findings[] {
  const { asked, options } = queriesFor(stem, optionTexts, corpus);
  const passages = lookUp(asked, options);
  const ofStem = read(asked, passages, corpus);
  const askedBigrams = [...bigrams(asked.stems)];
  const sharedBigrams = ofStem.map(({ sentence }) => {
    const present = bigrams(sentence.stems);
    return askedBigrams.filter((pair) => present.has(pair)).length / (askedBigrams.length + 1);
  });
  // Each sentence has a say by its likeness to the stem; a second vote goes by near quotation.
  const says = softmax(ofStem.map(({ inContext, sentence }) => 12 * inContext * trust(sentence)));
  const quotes = softmax(
    ofStem.map(
      ({ own, inContext, sentence }, at) =>
        2 * asked.information * (own + inContext) * trust(sentence) + 9 * (sharedBigrams[at] ?? 0),
    ),
  );
  const gap = gapIn(stem);

  return options.map((option) => {
    const found: Findings = { measures: noMeasures(), evidence: null, strength: 0 };
    const { measures } = found;
    const atLeast = (measure: Measure, value: number): void => {
      measures[measure] = Math.max(measures[measure], value);
    };
    const phrase = option.stems.slice(Number(ARTICLES.has(option.stems[0] ?? ''))).join(' ');
    const hits: number[] = [];
    const pieces: number[] = [];

    for (const [at, reading] of read(option, passages, corpus).entries()) {
      const { sentence, passage, own } = reading;
      const stemReading = ofStem[at];
      if (!stemReading) continue;
      const likeness = stemReading.inContext;
      const say = says[at] ?? 0;
      measures.aggregate += say * own;
      measures.quoted += (quotes[at] ?? 0) * own ** 2;
      measures.aggregateInContext += say * reading.inContext * option.information;
      atLeast('optionInContext', stemReading.own * reading.inContext * trust(sentence));
      if (own === 0) continue;

      reading.matches.forEach((match, term) => (hits[term] = (hits[term] ?? 0) + match));
      const top = likeness ** 2 * own * trust(sentence) * option.information;
      if (top > measures.top) {
        found.evidence = { path: passage.path, locator: passage.locator, quote: sentence.text };
      }
      found.strength = Math.max(found.strength, likeness * own);
      atLeast('top', top);
      atLeast('affirmed', affirmed(asked, stemReading, option));
      atLeast('bigrams', own * (sharedBigrams[at] ?? 0));
      stemReading.matches.forEach((match, term) => {
        pieces[term] = Math.max(pieces[term] ?? 0, match * likeness * own ** 2);
      });

      for (const marked of sentence.emphasised) {
        if (option.includes(marked)) {
          atLeast('optionEmphasised', likeness * option.coverage(option.match(marked)));
        }
        if (asked.includes(marked)) {
          atLeast('stemEmphasised', own * asked.coverage(asked.match(marked)));
        }
      }
      const [before = '', ...afters] = ` ${sentence.stems.join(' ')} `.split(` ${phrase} `);
      const [after] = afters;
      if (after === undefined) continue;
      atLeast('fillsGap', likeness * fit(gap, before, after));
      const opens = before === '' || ARTICLES.has(before.trim());
      if (NAMING_BEFORE.test(before) || (opens && NAMING_AFTER.test(after))) {
        atLeast('named', likeness ** 2);
      }
    }
    measures.hits = option.coverage(Array.from(hits, (count = 0) => Math.log1p(count))) / 3;
    measures.pieced = asked.coverage(pieces);
    return found;
  });
}

/** The match that is left when words after a "not" hardly count, unless the question has one too. */
function affirmed(asked: Query, reading: Reading, option: Query): number {
  const { sentence, matches, matchesInContext } = reading;
  const discount = (position: number): number =>
    sentence.denied[position] && asked.denies === option.denies ? 0.2 : 1;
  const ofStem = asked
    .match(sentence.stems, discount)
    .map((match, term) => (matches[term] ? match : (matchesInContext[term] ?? 0)));
  const ofOption = option.match(sentence.stems, discount);
  return asked.coverage(ofStem) ** 2 * option.coverage(ofOption) * trust(sentence);
}

/** The words on each side of the stem's blank, or of its end if it is left unfinished. */
function gapIn(stem: string): { before: string[]; after: string[] } {
  const [before = '', after] = stem.split(BLANK);
  if (after === undefined && stem.trimEnd().endsWith('?')) return { before: [], after: [] };
  return { before: stemsOf(before).slice(-3), after: stemsOf(after ?? '').slice(0, 3) };
}

/** How many of the gap's neighbours stand beside the option in a sentence too. */
function fit(gap: { before: string[]; after: string[] }, before: string, after: string): number {
  const left = gap.before.filter((_, at) => before.endsWith(` ${gap.before.slice(at).join(' ')}`));
  const right = gap.after.filter((_, at) =>
    after.startsWith(`${gap.after.slice(0, at + 1).join(' ')} `),
  );
  return (left.length + right.length) / 2;
}
