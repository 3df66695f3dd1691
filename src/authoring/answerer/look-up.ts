import type { PlacedPassage } from '../../materials/search.js';
import { type Corpus, type Sentence, stemsOf } from './corpus.js';
import type { Matches, Query } from './query.js';

/** How much of a query one sentence holds. */
export interface Reading {
  passage: PlacedPassage;
  sentence: Sentence;
  matches: Matches;
  /** With what the heading and the other sentences add, as "it" and "this" lean on them. */
  matchesInContext: Matches;
  own: number;
  inContext: number;
}

const PASSAGES_PER_OPTION = 10;
const CONTEXT = { heading: 0.75, previous: 0.8, next: 0.35, paragraph: 0.3, passage: 0.2 };

/** The passages that best join each option to the stem. */
export function lookUp(asked: Query, options: Query[]): number[] {
  const onTopic = asked.passages();
  const best = options.flatMap((option) =>
    [...option.passages()]
      .map(([passage, coverage]) => ({ passage, score: coverage * (onTopic.get(passage) ?? 0) }))
      .filter(({ score }) => score > 0)
      .sort((left, right) => right.score - left.score || left.passage - right.passage)
      .slice(0, PASSAGES_PER_OPTION),
  );
  return [...new Set(best.map(({ passage }) => passage))].sort((left, right) => left - right);
}

/** A reading of every sentence in the passages, in the same order for any query. */
export function read(query: Query, positions: number[], corpus: Corpus): Reading[] {
  return positions.flatMap((position) => {
    const passage = corpus.passages[position];
    if (!passage) return [];
    const inHeading = query.match(stemsOf(passage.locator));
    const all = corpus
      .sentencesOf(position)
      .map((sentence, at) => ({ sentence, at, matches: query.match(sentence.stems) }));
    const matched = all.filter(({ matches }) => matches.some(Boolean));
    return all.map(({ sentence, at, matches }) => {
      const matchesInContext = inHeading.map((match) => match * CONTEXT.heading);
      for (const other of matched) {
        const reach = nearness(other.at - at, other.sentence.paragraph === sentence.paragraph);
        other.matches.forEach((match, term) => {
          matchesInContext[term] = Math.max(matchesInContext[term] ?? 0, match * reach);
        });
      }
      const [own, inContext] = [query.coverage(matches), query.coverage(matchesInContext)];
      return { passage, sentence, matches, matchesInContext, own, inContext };
    });
  });
}

function nearness(distance: number, sameParagraph: boolean): number {
  if (distance === 0) return 1;
  if (!sameParagraph) return distance === -1 ? CONTEXT.paragraph : CONTEXT.passage;
  return distance === -1 ? CONTEXT.previous : distance === 1 ? CONTEXT.next : CONTEXT.paragraph;
}
