// Cuts the chosen files into what one call can read, and shares the questions out among them.
import type { Citation, CourseDocument, Passage } from '../../domain/passage.js';
import { seededRandom } from '../../domain/random.js';
import { documentPurpose } from '../../materials/purpose.js';
import { createSearch } from '../../materials/search.js';
import type { QuizRequest } from '../request.js';
import { objectivesInPlay } from './prompt.js';
import { tokensIn } from './tokens.js';

/** A passage that matches a topic less than this share as well as the best only mentions it. */
const LEAST_RELATIVE_SCORE = 0.25;
const AROUND_A_QUOTE_TOKENS = 350;

/** Whole files, or a stretch of one that is too long. */
export interface Reading {
  documents: CourseDocument[];
  /** How many of the questions it is to give. One with none is read only if others run dry. */
  places: number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const tokensOf = ({ locator, text }: Passage): number => tokensIn(locator) + tokensIn(text) + 2;
export const tokensOfAll = (documents: CourseDocument[]): number =>
  sum(documents.flatMap(({ passages }) => passages.map(tokensOf)));

/** The context, less the instructions, the feedback and the reply. */
export const roomForMaterial = (contextTokens: number): number =>
  Math.max(1000, Math.round(0.8 * contextTokens) - 4500);

export function materialText(documents: CourseDocument[]): string {
  return documents
    .flatMap(({ path, passages }) => [
      `File: ${path}`,
      ...passages.map(({ locator, text }) => `[${locator}]\n${text}`),
    ])
    .join('\n\n');
}

/** In order, as few lists as fit, of about equal size. */
function packed<T>(things: T[], size: (thing: T) => number, room: number): T[][] {
  const total = sum(things.map(size));
  const even = total / Math.ceil(total / room);
  const lists: T[][] = [];
  let used = Infinity;
  for (const thing of things) {
    if (used >= even || used + size(thing) > room) [used] = [0, lists.push([])];
    lists.at(-1)!.push(thing);
    used += size(thing);
  }
  return lists;
}

/** How much each passage calls for a question. */
function weightsOf(documents: CourseDocument[], request: QuizRequest): Map<Passage, number> {
  // A file counts by the root of its length, so one book does not crowd out ten lectures.
  const byLength = documents.flatMap((document) => {
    const scale = Math.sqrt(tokensOfAll([document]));
    return document.passages.map((passage) => [passage, tokensOf(passage) / scale] as const);
  });
  const objectives = request.objectiveIds.length > 0 ? objectivesInPlay(request) : [];
  const subjects = [...request.topics, ...objectives.map(({ text }) => text)];
  if (subjects.length === 0) return new Map(byLength);

  const search = createSearch(
    byLength.map(([passage], at) => ({ path: String(at), passages: [passage] })),
  );
  const weights = new Map<Passage, number>();
  for (const subject of subjects) {
    const hits = search(subject, Infinity);
    const found = hits
      .filter(({ score }) => score >= hits[0]!.score * LEAST_RELATIVE_SCORE)
      .map(({ path, score }) => [byLength[Number(path)]![0], score] as const);
    // The course may teach a subject in other words, which only the model can tell.
    const shares = found.length > 0 ? found : byLength;
    const total = sum(shares.map(([, share]) => share));
    for (const [passage, share] of shares)
      weights.set(passage, (weights.get(passage) ?? 0) + share / total);
  }
  return weights;
}

/** Whole numbers that add up to `total`, each within one of its share. */
export function apportion(total: number, weights: number[], offset = 0.5): number[] {
  const all = sum(weights);
  let [before, given] = [0, 0];
  return weights.map((weight) => {
    before += weight;
    const share = Math.min(total, Math.floor((total * before) / all + offset)) - given;
    given += share;
    return share;
  });
}

/** Exams and syllabuses are read only where there is nothing else. */
export function worthReading(documents: CourseDocument[]): CourseDocument[] {
  const taught = documents.filter((document) => documentPurpose(document) === 'teaching');
  return taught.length > 0 ? taught : documents;
}

export function planReadings(request: QuizRequest, room: number): Reading[] {
  const documents = worthReading(request.documents);
  const stretches = documents.flatMap((document) =>
    packed(document.passages, tokensOf, room).map((passages) => ({ ...document, passages })),
  );
  const groups = packed(stretches, (stretch) => tokensOfAll([stretch]), room);
  if (groups.length < 2) return groups.map((all) => ({ documents: all, places: request.count }));

  const weightOf = weightsOf(documents, request);
  const weighed = groups
    .map((group) => ({
      group,
      weight: sum(group.flatMap(({ passages }) => passages.map((one) => weightOf.get(one) ?? 0))),
    }))
    .filter(({ weight }) => weight > 0);
  // With enough questions to go round, nothing goes unread.
  const least = weighed.length <= request.count ? 1 : 0;
  const places = apportion(
    request.count - least * weighed.length,
    weighed.map(({ weight }) => weight),
    seededRandom(request.seed)(),
  );
  return weighed.map(({ group }, at) => ({ documents: group, places: least + places[at]! }));
}

/** The cited passages, with their neighbours where they are short, as a slide is. */
export function around(documents: CourseDocument[], sources: Citation[]): CourseDocument[] {
  return documents.flatMap(({ path, passages }) => {
    const shown = new Set<Passage>();
    for (const { quote, locator } of sources.filter((source) => source.path === path)) {
      const at = passages.findIndex((one) => one.locator === locator && one.text.includes(quote));
      let room = AROUND_A_QUOTE_TOKENS;
      for (const step of at < 0 ? [] : [0, -1, 1, -2, 2]) {
        const passage = passages[at + step];
        if (passage && ((room -= tokensOf(passage)) >= 0 || step === 0)) shown.add(passage);
      }
    }
    return shown.size > 0 ? { path, passages: passages.filter((one) => shown.has(one)) } : [];
  });
}
