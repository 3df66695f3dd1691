import { asChoice } from '../../domain/choice-question.js';
import { replaceImages } from '../../domain/images.js';
import type { Details } from '../../domain/item.js';
import { keyInWords } from '../../domain/question.js';
import { terms } from '../../materials/words.js';
import {
  cautious,
  predictedReliability,
  shortestReaching,
} from '../../psychometrics/exams/by-information.js';
import { selectHardest } from '../../psychometrics/exams/hardest-first.js';
import type { FindingKind } from '../../reports/findings.js';
import { isFault } from '../../reports/flags.js';
import type { Actor } from '../../store/audit.js';
import { parametersOf } from '../../store/item-parameters.js';
import type { StoredItem } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { largestSittings } from '../../store/reports.js';
import { bankCourses, searchBank } from '../bank/bank.js';
import { audienceOf } from './audience.js';
import { withRatings } from './ratings.js';

const MOST_CANDIDATES = 500;
/** The share of a question's words that the course's files must have for it to belong there. */
const LEAST_MATCH = 0.7;
const MIDDLING = 5;

export interface Assembly {
  items: StoredItem[];
  /** Null when it was put together without answers to go by. */
  reliability: number | null;
  candidates: number;
  /** Left out because nobody has answered them, so their effect cannot be predicted. */
  unanswered: number;
  concepts: number;
  /** The candidates with no difficulty from an instructor or a model. */
  unrated: StoredItem[];
}

export const conceptOf = ({ tags }: Details): string => tags.concept.toLowerCase();

/** The bank's items that are this course's own, or whose words its files have. */
async function candidatesFor(actor: Actor, words: string[]): Promise<StoredItem[]> {
  const courseIds = (await bankCourses(actor)).map(({ courseId }) => courseId);
  const items = await searchBank(actor.institutionId, courseIds, { words });
  const passages = (await storedDocuments(actor)).flatMap((document) => document.passages);
  const taught = new Set(passages.flatMap(({ text }) => terms(text)));
  return items.filter((item) => {
    if (item.courseId === actor.courseId || taught.size === 0) return true;
    const choice = asChoice(item);
    const withKey = `${item.stem} ${choice ? choice.options[choice.answer] : keyInWords(item)}`;
    const asked = terms(replaceImages(withKey, ({ alt }) => alt));
    return asked.filter((term) => taught.has(term)).length >= LEAST_MATCH * asked.length;
  });
}

/** By information when enough of the bank has been calibrated, and else hardest first. */
export async function assemble(
  actor: Actor,
  words: string[],
  target: number,
  most: number,
): Promise<Assembly> {
  const fitting = await withRatings(actor, await candidatesFor(actor, words));
  const [estimates, reports] = await Promise.all([
    parametersOf(actor.institutionId, fitting),
    largestSittings(actor.institutionId, fitting),
  ]);
  const sound = fitting.filter(
    (item) =>
      !reports.get(item.wordingId)?.flags.some((kind) => isFault({ kind: kind as FindingKind })),
  );
  // Those with answers come first, so that a large import does not crowd them out.
  const hasAnswers = ({ wordingId }: StoredItem): number => Number(estimates.has(wordingId));
  const items = sound
    .sort((one, other) => hasAnswers(other) - hasAnswers(one))
    .slice(0, MOST_CANDIDATES);
  const unrated = items.filter(({ tags }) => tags.judgedDifficulty === null);
  const calibrated = items.flatMap((item, at) => {
    const { a, b } = estimates.get(item.wordingId) ?? {};
    return a && b ? { item: at, concept: conceptOf(item), ...cautious({ a, b }) } : [];
  });

  if (calibrated.length === 0 || calibrated.length < Math.min(most, items.length) / 2) {
    const rated = items.map((item) => ({
      item,
      concept: conceptOf(item),
      difficulty: item.tags.judgedDifficulty ?? MIDDLING,
    }));
    const chosen = selectHardest(rated, most).map(({ item }) => item);
    return {
      items: chosen,
      reliability: null,
      candidates: items.length,
      unanswered: 0,
      unrated,
      concepts: new Set(items.map(conceptOf)).size,
    };
  }
  const audience = await audienceOf(actor);
  const chosen = shortestReaching(calibrated, audience, target, most);
  return {
    items: chosen.flatMap(({ item }) => items[item] ?? []),
    reliability: predictedReliability(chosen, audience),
    candidates: calibrated.length,
    unanswered: items.length - calibrated.length,
    unrated,
    concepts: new Set(calibrated.map(({ concept }) => concept)).size,
  };
}
