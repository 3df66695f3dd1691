import { isStopWord, stem, words } from '../../materials/words.js';
import { related, sensesOf } from '../wordnet.js';
import { type Corpus, isDenial } from './corpus.js';

/** How well each term of a query is matched, from 0 to 1. */
export type Matches = number[];

const SYNONYM = 0.5;
const RELATIVE = 0.8;
const COMMONEST_SENSES = 2;
const RARITY_POWER = 0.7;

/** Words that ask the question and say nothing of its subject. */
const FRAMING =
  /^(following|statements?|true|false|(in)?correct|best|describe[sd]?|terms?|called|known|refer(s|red)?|examples?|except|likely|considered|defined|definition|accurate(ly)?)$/;

/** The words of a stem or an option, each weighed by how much finding it would tell. */
export class Query {
  readonly stems: string[];
  readonly denies: boolean;
  /** The weights' sum: more for a long or unusual text. */
  readonly information: number;
  private readonly weights: number[] = [];
  /** For each stem that counts as a match: the term it matches, and how well. */
  private readonly forms = new Map<string, [term: number, strength: number][]>();

  /** `taken` are the stems that the question uses elsewhere, which no synonym may stand in for. */
  constructor(
    text: string,
    private readonly corpus: Corpus,
    taken: Set<string>,
    importance: (word: string) => number,
  ) {
    const all = words(text);
    this.stems = all.map(stem);
    this.denies = all.some(isDenial);
    for (const word of new Map(all.map((each) => [stem(each), each])).values()) {
      const term = this.weights.push(corpus.rarity(word) ** RARITY_POWER * importance(word)) - 1;
      for (const [form, strength] of formsOf(word, corpus)) {
        if (strength < 1 && taken.has(form)) continue;
        this.forms.set(form, [...(this.forms.get(form) ?? []), [term, strength]]);
      }
    }
    this.information = this.weights.reduce((sum, weight) => sum + weight, 0);
  }

  /** `discount` scales the match of the word at a position. */
  match(stems: string[], discount?: (position: number) => number): Matches {
    const matches = this.weights.map(() => 0);
    for (const [position, found] of stems.entries()) {
      for (const [term, strength] of this.forms.get(found) ?? []) {
        matches[term] = Math.max(matches[term] ?? 0, strength * (discount?.(position) ?? 1));
      }
    }
    return matches;
  }

  /** Whether every one of these words is in the query. */
  includes(stems: string[]): boolean {
    return stems.length > 0 && stems.every((found) => this.forms.has(found));
  }

  /** The share of the query that is matched. */
  coverage(matches: Matches): number {
    const sum = this.weights.reduce(
      (total, weight, term) => total + weight * (matches[term] ?? 0),
      0,
    );
    return sum / (this.information || 1);
  }

  /** The coverage of each passage that holds any of the query. */
  passages(): Map<number, number> {
    const matches = new Map<number, Matches>();
    for (const [form, terms] of this.forms) {
      for (const passage of this.corpus.holding(form)) {
        const found = matches.get(passage) ?? this.weights.map(() => 0);
        for (const [term, strength] of terms) found[term] = Math.max(found[term] ?? 0, strength);
        matches.set(passage, found);
      }
    }
    return new Map([...matches].map(([passage, found]) => [passage, this.coverage(found)]));
  }
}

function formsOf(word: string, corpus: Corpus): Map<string, number> {
  const forms = new Map<string, number>();
  if (!isStopWord(word)) {
    const synonyms = (['noun', 'verb', 'adj'] as const)
      .flatMap((partOfSpeech) => sensesOf(word, partOfSpeech).slice(0, COMMONEST_SENSES))
      .flatMap((sense) => [sense, ...related(sense, 'derived')])
      .flatMap((sense) => sense.words)
      .filter((synonym) => !/[ -]/.test(synonym) && !isStopWord(synonym));
    for (const synonym of synonyms) forms.set(stem(synonym), SYNONYM);
    for (const relative of corpus.relatives(stem(word))) forms.set(relative, RELATIVE);
  }
  return forms.set(stem(word), 1);
}

/** An option is known by the words that neither the stem nor the other options have. */
export function queriesFor(
  stemText: string,
  optionTexts: string[],
  corpus: Corpus,
): { asked: Query; options: Query[] } {
  const inStem = new Set(words(stemText).map(stem));
  const inOptions = optionTexts.map((text) => new Set(words(text).map(stem)));
  const taken = new Set([inStem, ...inOptions].flatMap((stems) => [...stems]));
  const inQuestion = (word: string): number =>
    FRAMING.test(word) ? 0.15 : isStopWord(word) ? 0.2 : 1;
  const inOption = (word: string): number =>
    (inStem.has(stem(word)) ? 0.05 : 1) /
    Math.sqrt(inOptions.filter((stems) => stems.has(stem(word))).length);
  return {
    asked: new Query(stemText, corpus, taken, inQuestion),
    options: optionTexts.map((text) => new Query(text, corpus, taken, inOption)),
  };
}
