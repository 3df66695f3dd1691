// Suggests a question's objective by Rocchio's method: each objective is the tf-idf centroid of its
// own words, the passages nearest to it, and the questions already tagged with it.
import { describeImages } from '../../domain/images.js';
import type { Draft } from '../../domain/item.js';
import type { Objective, Vocabulary } from '../../domain/objectives.js';
import { partsOf } from '../../domain/question.js';
import { terms } from '../../materials/words.js';

type Vector = Map<string, number>;

const NEAREST_PASSAGES = 10;
/** Of all the objectives together, since a page reads them. */
const TERMS_KEPT = 10_000;
/** A suggestion needs this cosine, and this many times that of the next objective. */
const LEAST_LIKENESS = 0.05;
const LEAST_LEAD = 1.3;

/** What an objective asks a student to do says nothing of its subject. */
const VERBS = new Set(
  terms(`understand know describe explain identify define list state name apply use compare contrast
    analyse analyze evaluate discuss demonstrate distinguish recognise recognize outline summarise
    summarize students able following best true correct`),
);

const subjectTerms = (text: string): string[] => terms(text).filter((term) => !VERBS.has(term));

export const wordsOfQuestion = (item: Omit<Draft, 'checks' | 'author'>): string =>
  describeImages(
    [
      item.tags.concept,
      item.stimulus?.text,
      item.stem,
      ...partsOf(item).map(({ text }) => text),
      item.feedback.explanation,
      item.source?.locator,
      item.source?.quote,
    ].join('\n'),
  ).slice(0, 4000);

function unit(vector: Vector): Vector {
  const length = Math.sqrt([...vector.values()].reduce((sum, value) => sum + value ** 2, 0));
  return new Map([...vector].map(([term, value]) => [term, value / length]));
}

function centroid(vectors: Vector[]): Vector {
  const sum: Vector = new Map();
  for (const vector of vectors)
    for (const [term, value] of vector) sum.set(term, (sum.get(term) ?? 0) + value);
  return unit(sum);
}

function dot(short: Vector, long: Vector): number {
  let sum = 0;
  for (const [term, value] of short) sum += value * (long.get(term) ?? 0);
  return sum;
}

/** The place of the one that clearly fits best, or -1. */
function clearBest(scores: number[]): number {
  const [best = 0, next = 0] = scores.toSorted((one, other) => other - one);
  return best >= Math.max(LEAST_LIKENESS, LEAST_LEAD * next) ? scores.indexOf(best) : -1;
}

/** Takes seconds for a large course, so it runs in a parsing process. */
export function vocabulariesOf(
  objectives: Objective[],
  files: string[][],
  tagged: { objectiveId: string | null; text: string }[],
): Vocabulary[] {
  const texts = [...objectives, ...tagged].map(({ text }) => text).concat(files.flat());
  const bags = texts.map((text) => new Set(subjectTerms(text)));
  const holders: Vector = new Map();
  for (const bag of bags) for (const term of bag) holders.set(term, (holders.get(term) ?? 0) + 1);
  const rarity = (term: string): number => Math.log((bags.length + 1) / holders.get(term)!);
  const vectors = bags.map((bag) => unit(new Map([...bag].map((term) => [term, rarity(term)]))));
  const own = vectors.splice(0, objectives.length);
  const questions = vectors.splice(0, tagged.length);

  // A passage is mostly about what its file is about, even where it does not say so.
  const inFiles = files.map(({ length }) => vectors.splice(0, length));
  const passages = inFiles.flatMap((all) => {
    const file = centroid(all);
    return all.map((vector) => ({ vector, file }));
  });
  const likenessTo = (objective: Vector): number[] => {
    const ofFiles = new Map<Vector, number>();
    return passages.map(({ vector, file }) => {
      if (!ofFiles.has(file)) ofFiles.set(file, dot(file, objective));
      return dot(vector, objective) + ofFiles.get(file)!;
    });
  };

  const examples = objectives.map(({ id }) =>
    centroid(questions.filter((_, at) => tagged[at]!.objectiveId === id)),
  );
  const around = (near: (at: number) => Vector[]): Vector[] =>
    own.map((words, at) => centroid([words, examples[at]!, centroid(near(at))]));
  const first = around((at) =>
    likenessTo(own[at]!)
      .map((score, passage) => ({ score, ...passages[passage]! }))
      .filter(({ score }) => score > 0)
      .sort((one, other) => other.score - one.score)
      .slice(0, NEAREST_PASSAGES)
      .map(({ vector }) => vector),
  ).map(likenessTo);
  const places = passages.map((_, passage) => clearBest(first.map((scores) => scores[passage]!)));
  return around((at) =>
    passages.flatMap(({ vector }, passage) => (places[passage] === at ? vector : [])),
  ).map((vector, at) => ({
    objectiveId: objectives[at]!.id,
    weights: [...vector].sort((one, other) => other[1] - one[1]).slice(0, TERMS_KEPT / own.length),
  }));
}

/** Gives the objective that a question's words clearly point to, if one does. */
export function createSuggester(
  objectives: Objective[],
  vocabularies: Vocabulary[],
): (words: string) => Objective | null {
  const flat = (text: string): Vector => unit(new Map(subjectTerms(text).map((term) => [term, 1])));
  const centroids = objectives.map(({ id, text }) => {
    const learnt = vocabularies.find(({ objectiveId }) => objectiveId === id);
    return learnt ? new Map(learnt.weights) : flat(text);
  });
  return (words) => {
    const vector = flat(words);
    return objectives[clearBest(centroids.map((one) => dot(vector, one)))] ?? null;
  };
}
