// An item map lists a form's questions place by place, beside the blueprint that they are to meet.
import {
  blueprintMetBy,
  cellKey,
  countIn,
  meets,
  type Blueprint,
  type Quota,
} from '../../domain/blueprint.js';
import type { Objective } from '../../domain/objectives.js';
import type { QuizEntry } from '../../domain/quiz.js';
import { sum } from '../../psychometrics/arithmetic.js';
import type { Question } from '../../psychometrics/exams/forecast.js';
import type { ItemEstimate } from '../../psychometrics/fit.js';
import { objectivesOf } from '../../store/objectives.js';
import { loadOriginal, type StoredQuiz } from '../../store/quizzes.js';
import type { ApprovedQuestion } from '../bank/approved.js';
import { questionsIn } from './candidates.js';

export interface Place {
  entry: QuizEntry;
  question: ApprovedQuestion;
  /** The share of students who get it: below 1 where its section has a draw. */
  exposure: number;
}

export interface ItemMap {
  quiz: StoredQuiz;
  /** A form's is always its original's. */
  blueprint: Blueprint;
  objectives: Objective[];
  places: Place[];
}

export async function placesOf(quiz: StoredQuiz): Promise<Place[]> {
  const questions = await questionsIn(quiz);
  return quiz.entries.map((entry, at) => {
    const pool = quiz.entries.filter(({ sectionId }) => sectionId === entry.sectionId);
    const draw = quiz.sections.find(({ id }) => id === entry.sectionId)?.draw ?? Infinity;
    return { entry, question: questions[at]!, exposure: Math.min(1, draw / pool.length) };
  });
}

export const questionsOf = (places: Place[]): ApprovedQuestion[] =>
  places.map(({ question }) => question);

export const marksOf = (places: Place[]): number =>
  Number(sum(places.map(({ entry, exposure }) => entry.points * exposure)).toFixed(2));

/** What its other forms must equal. Once it is published, that is what students get. */
export const modelOf = ({ quiz, places }: ItemMap): Place[] =>
  quiz.publishedAt ? places.filter(({ entry }) => entry.approved) : places;

/** Of a quiz that is no form of another. One without a blueprint is its own. */
export async function originalMap(quiz: StoredQuiz): Promise<ItemMap> {
  const [places, objectives] = await Promise.all([placesOf(quiz), objectivesOf(quiz)]);
  const isCurrent = ({ objectiveId }: Quota | Blueprint['lines'][number]): boolean =>
    objectiveId === null || objectives.some(({ id }) => id === objectiveId);
  const own = quiz.blueprint;
  const blueprint = own
    ? { ...own, lines: own.lines.filter(isCurrent), short: own.short.filter(isCurrent) }
    : blueprintMetBy(questionsOf(places), null);
  return { quiz, blueprint, objectives, places };
}

/** While the original is a draft, its blueprint. After that, what it holds. */
export function blueprintForForms(original: ItemMap): Blueprint {
  const { quiz, blueprint } = original;
  const model = modelOf(original);
  const isUnfinished = quiz.publishedAt === null && !meets(blueprint, questionsOf(model));
  if (isUnfinished) return { ...blueprint, short: [] };
  const met = blueprintMetBy(questionsOf(model), quiz.blueprint && blueprint);
  return { ...met, marks: marksOf(model) };
}

export async function mapOf(quiz: StoredQuiz, original: ItemMap): Promise<ItemMap> {
  if (quiz.id === original.quiz.id) return original;
  const blueprint = { ...blueprintForForms(original), short: quiz.blueprint?.short ?? [] };
  return { quiz, blueprint, objectives: original.objectives, places: await placesOf(quiz) };
}

export async function mapsFor(quiz: StoredQuiz): Promise<{ own: ItemMap; original: ItemMap }> {
  const original = await originalMap(await loadOriginal(quiz));
  return { own: await mapOf(quiz, original), original };
}

export const hasItsQuestions = ({ blueprint, places }: ItemMap): boolean =>
  meets(blueprint, questionsOf(places));

export const isMet = (map: ItemMap): boolean =>
  hasItsQuestions(map) &&
  (map.blueprint.marks === null || Math.abs(map.blueprint.marks - marksOf(map.places)) < 0.015);

/** Once a quiz is published, any departure is the instructor's choice. Version B may start out published. */
export async function isOffBlueprint(quiz: StoredQuiz): Promise<boolean> {
  const isHeldToIt = quiz.publishedAt === null || quiz.formOf?.role === 'version';
  return quiz.blueprint !== null && isHeldToIt && !isMet((await mapsFor(quiz)).own);
}

/** The cells that the bank could not fill, each with how many it still lacks. */
export function gapsOf(map: ItemMap): Quota[] {
  if (hasItsQuestions(map)) return [];
  const questions = questionsOf(map.places);
  return map.blueprint.short
    .map((cell) => ({ ...cell, count: cell.count - countIn(cell, questions) }))
    .filter(({ count }) => count > 0)
    .sort((one, other) => other.count - one.count || cellKey(one).localeCompare(cellKey(other)));
}

export const forForecast = (
  places: Place[],
  estimateOf: (question: ApprovedQuestion) => ItemEstimate | null,
): Question[] =>
  places.map(({ entry, question, exposure }) => ({
    estimate: estimateOf(question),
    marks: entry.points,
    exposure,
  }));
