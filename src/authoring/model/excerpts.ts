// Cuts a course into prompt-sized excerpts, and decides which to read first.
import type { ChoiceQuestion } from '../../domain/choice-question.js';
import { describeImages } from '../../domain/images.js';
import type { Citation, CourseDocument } from '../../domain/passage.js';
import { seededRandom, type Random } from '../../domain/random.js';
import { documentPurpose } from '../../materials/purpose.js';
import { createSearch } from '../../materials/search.js';
import type { QuizRequest } from '../request.js';
import { tokensIn } from './tokens.js';

export const EXCERPT_TOKENS = 550;
/** A heading or a stray line is joined to what follows, even if that overfills the excerpt. */
const LEAST_EXCERPT_TOKENS = 150;
/** A passage that matches a topic less than this share as well as the best only mentions it. */
const LEAST_RELATIVE_SCORE = 0.25;

/** Neighbouring passages of one document. */
export interface Excerpt extends CourseDocument {
  tokens: number;
}

interface Weighted {
  excerpt: Excerpt;
  weight: number;
}

function excerptsOf({ path, passages }: CourseDocument): Excerpt[] {
  const excerpts: Excerpt[] = [];
  for (const passage of passages) {
    const tokens = tokensIn(passage.text);
    const last = excerpts.at(-1);
    if (last && (last.tokens < LEAST_EXCERPT_TOKENS || last.tokens + tokens <= EXCERPT_TOKENS)) {
      last.passages.push(passage);
      last.tokens += tokens;
    } else {
      excerpts.push({ path, passages: [passage], tokens });
    }
  }
  return excerpts;
}

/** The excerpts in an order such that, wherever reading stops, it has covered the request evenly. */
export function readingOrder({ documents, topics, seed }: QuizRequest): Excerpt[] {
  const subjectMatter = documents.filter((document) => documentPurpose(document) !== 'logistics');
  const weighted = (subjectMatter.length > 0 ? subjectMatter : documents).flatMap((document) => {
    const excerpts = excerptsOf(document);
    // A document counts by the root of its length, so one book does not crowd out ten lectures.
    const scale = Math.sqrt(excerpts.reduce((sum, { tokens }) => sum + tokens, 1));
    return excerpts.map((excerpt) => ({ excerpt, weight: excerpt.tokens / scale }));
  });
  const everything = spread(weighted, seededRandom(seed));
  return topics.length > 0 ? onTopics(everything, topics) : everything;
}

/** Halves the course by weight, again and again, and takes from the two halves in turn. */
function spread(parts: Weighted[], random: Random): Excerpt[] {
  if (parts.length < 2) return parts.map(({ excerpt }) => excerpt);
  let remaining = parts.reduce((sum, { weight }) => sum + weight, 0) / 2;
  const past = parts.findIndex(({ weight }) => (remaining -= weight) + weight / 2 < 0);
  const middle = Math.max(1, past);
  const halves = [parts.slice(0, middle), parts.slice(middle)].map((half) => spread(half, random));
  return interleaved(random() < 0.5 ? halves : halves.reverse());
}

function onTopics(excerpts: Excerpt[], topics: string[]): Excerpt[] {
  const search = createSearch(
    excerpts.map(({ path, passages }, position) => ({
      path: String(position),
      passages: passages.map(({ locator, text }) => ({ locator: `${path} ${locator}`, text })),
    })),
  );
  const perTopic = topics.map((topic) => {
    const hits = search(topic, Infinity);
    const least = (hits[0]?.score ?? 0) * LEAST_RELATIVE_SCORE;
    const found = hits.filter(({ score }) => score >= least);
    // The course may teach a topic in other words, which only the planner can tell.
    if (found.length === 0) return excerpts;
    return [...new Set(found.flatMap(({ path }) => excerpts[Number(path)] ?? []))];
  });
  return [...new Set(interleaved(perTopic))];
}

/** Finds the excerpt that a question cites or, failing that, the one that best matches it. */
export function createExcerptFinder(
  documents: CourseDocument[],
): (question: ChoiceQuestion & { source?: Citation | null }) => Excerpt | undefined {
  const excerpts = documents.flatMap(excerptsOf);
  const holding = (path: string, text: string): Excerpt | undefined =>
    excerpts.find(
      (excerpt) =>
        excerpt.path === path && excerpt.passages.some((passage) => passage.text.includes(text)),
    );
  let search: ReturnType<typeof createSearch> | undefined;
  return ({ stem, options, source }) => {
    const cited = source && holding(source.path, source.quote);
    if (cited) return cited;
    search ??= createSearch(documents);
    const [best] = search(describeImages([stem, ...options].join(' ')), 1);
    return best && holding(best.path, best.text);
  };
}

/** The first of each list, then the second of each, and so on. */
export function interleaved<T>(lists: T[][]): T[] {
  const longest = lists.reduce((most, { length }) => Math.max(most, length), 0);
  const merged: T[] = [];
  for (let rank = 0; rank < longest; rank += 1) {
    for (const list of lists) if (rank < list.length) merged.push(list[rank] as T);
  }
  return merged;
}
