import { asChoice } from '../../domain/choice-question.js';
import { replaceImages } from '../../domain/images.js';
import type { Details } from '../../domain/item.js';
import { keyInWords } from '../../domain/question.js';
import { approvedEntries } from '../../domain/quiz.js';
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
import { courseIdOf, loadCourse } from '../../store/courses.js';
import { parametersOf } from '../../store/item-parameters.js';
import type { StoredItem } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { Quizzes } from '../../store/quizzes.js';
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
  /** Other courses' questions that were left out, because nothing says what this course teaches. */
  unplaced: number;
}

export const conceptOf = ({ tags }: Details): string => tags.concept.toLowerCase();

function fitsWords(item: StoredItem, taught: Set<string>): boolean {
  const choice = asChoice(item);
  const withKey = `${item.stem} ${choice ? choice.options[choice.answer] : keyInWords(item)}`;
  const asked = terms(replaceImages(withKey, ({ alt }) => alt));
  return asked.filter((term) => taught.has(term)).length >= LEAST_MATCH * asked.length;
}

/**
 * The bank's items that are this course's own, or whose words its files have. With no file read,
 * only a search or a course copy vouches for another course's.
 */
async function candidatesFor(
  actor: Actor,
  courseIds: string[],
  words: string[],
): Promise<{ items: StoredItem[]; unplaced: number }> {
  const found = await searchBank(actor.institutionId, courseIds, { words });
  const passages = (await storedDocuments(actor)).flatMap((document) => document.passages);
  const taught = new Set(passages.flatMap(({ text }) => terms(text)));
  const { institutionId, issuer, history } = await loadCourse(actor);
  const ancestors = history.map((lmsId) => courseIdOf(institutionId, issuer, lmsId));
  const items = found.filter((item) => {
    if (item.courseId === actor.courseId) return true;
    if (taught.size > 0) return fitsWords(item, taught);
    return words.some(Boolean) || ancestors.includes(item.courseId);
  });
  return { items, unplaced: taught.size > 0 ? 0 : found.length - items.length };
}

/** Tells the questions that a person wrote or approved from the drafts that nobody has read. */
async function vetting(
  institutionId: string,
  courseIds: string[],
): Promise<(item: StoredItem) => boolean> {
  const quizzes = await Quizzes.find(
    { institutionId, courseId: { $in: courseIds } },
    'entries',
  ).lean();
  const approved = new Set(quizzes.flatMap(approvedEntries).map(({ itemId }) => itemId));
  return ({ author, itemId }) => author.kind === 'person' || approved.has(itemId);
}

/** By information when enough of the bank has been calibrated, and else hardest first. */
export async function assemble(
  actor: Actor,
  words: string[],
  target: number,
  most: number,
): Promise<Assembly> {
  const courseIds = (await bankCourses(actor)).map(({ courseId }) => courseId);
  const { items: found, unplaced } = await candidatesFor(actor, courseIds, words);
  const fitting = await withRatings(actor, found);
  const [isVetted, estimates, reports] = await Promise.all([
    vetting(actor.institutionId, courseIds),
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
    .sort(
      (one, other) =>
        hasAnswers(other) - hasAnswers(one) || Number(isVetted(other)) - Number(isVetted(one)),
    )
    .slice(0, MOST_CANDIDATES);
  const unrated = items.filter(({ tags }) => tags.judgedDifficulty === null);
  const calibrated = items.flatMap((item, at) => {
    const { a, b } = estimates.get(item.wordingId) ?? {};
    return a && b ? { item: at, concept: conceptOf(item), ...cautious({ a, b }) } : [];
  });

  const vetted = items.filter(isVetted).length;
  if (calibrated.length === 0 || calibrated.length < Math.min(most, vetted) / 2) {
    const rated = items.map((item) => ({
      item,
      concept: conceptOf(item),
      difficulty: item.tags.judgedDifficulty ?? MIDDLING,
    }));
    const first = selectHardest(
      rated.filter(({ item }) => isVetted(item)),
      most,
    );
    const drafts = selectHardest(
      rated.filter(({ item }) => !isVetted(item)),
      most - first.length,
    );
    const chosen = [...first, ...drafts].map(({ item }) => item);
    return {
      items: chosen,
      reliability: null,
      candidates: items.length,
      unanswered: 0,
      unplaced,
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
    unplaced,
    unrated,
    concepts: new Set(calibrated.map(({ concept }) => concept)).size,
  };
}
