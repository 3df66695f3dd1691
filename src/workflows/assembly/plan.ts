// From a blueprint and the bank to what a quiz is to hold.
import type { Blueprint } from '../../domain/blueprint.js';
import type { Item } from '../../domain/item.js';
import { FIRST_SECTION, type QuizEntry } from '../../domain/quiz.js';
import { mapInTurns, slicesOf } from '../../domain/turns.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import type { Actor } from '../../store/audit.js';
import { asNextVersionsIn, insertItems } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import type { ApprovedQuestion } from '../bank/approved.js';
import { inQuizOrder } from '../quizzes/arrange.js';
import { audienceOf } from './audience.js';
import { candidatesFor, onOneScale, questionsIn } from './candidates.js';
import { modelOf, questionsOf, type ItemMap, type Place } from './item-map.js';
import type { Candidate, Solved, solveSent, Task } from './solve.js';

const solveApart = isolated<typeof solveSent>(new URL('./solve.js', import.meta.url), 'solveSent');

/** The items that students have met or will: those of the course's published quizzes and other exams. */
export async function usedItemIds(scope: InCourse, exceptQuizId = ''): Promise<Set<string>> {
  const inUse = [{ publishedAt: { $ne: null } }, { blueprint: { $ne: null } }];
  const filter = { ...inCourse(scope), id: { $ne: exceptQuizId }, $or: inUse };
  return new Set((await Quizzes.distinct('entries.itemId', filter)).map(String));
}

interface Wish extends Partial<Pick<Task, 'forms' | 'reliability'>> {
  /** The quiz to fill, if it exists, and what it holds. */
  quizId?: string;
  kept?: ApprovedQuestion[];
  model?: Place[];
  otherForms?: StoredQuiz[];
}

interface Planned extends Solved {
  /** The questions that the places name. */
  pool: ApprovedQuestion[];
}

export async function plan(
  actor: Actor,
  blueprint: Blueprint,
  wish: Wish,
): Promise<[Planned, Planned?]> {
  const { kept = [], model, otherForms = [], forms = 1, reliability = null } = wish;
  const [bank, used, objectives, audience, ...elsewhere] = await Promise.all([
    candidatesFor(actor, blueprint),
    usedItemIds(actor, wish.quizId),
    objectivesOf(actor),
    audienceOf(actor),
    ...otherForms.map(questionsIn),
  ]);
  const keptIds = new Set(kept.map(({ itemId }) => itemId));
  const pool = [...kept, ...bank.filter(({ itemId }) => !keptIds.has(itemId))];
  const estimateOf = onOneScale([...questionsOf(model ?? []), ...kept], pool);
  const asCandidate = (question: ApprovedQuestion): Candidate => {
    const { itemId, wordingId, kind, stimulus, stem, body, key, points, source, tags } = question;
    return {
      ...{ itemId, wordingId, kind, stimulus, stem, body, key, points, source, tags },
      feedback: { explanation: '', rationales: {} },
      keepOrder: false,
      estimate: estimateOf(question),
      isKept: keptIds.has(itemId),
      isUsed: used.has(itemId),
      isBorrowed: question.courseId !== actor.courseId,
    };
  };
  const task = {
    ...{ blueprint, audience, forms, reliability },
    objectiveIds: objectives.map(({ id }) => id),
    barred: elsewhere.flat().map(asCandidate),
    model:
      model?.map(({ question, entry, exposure }) => ({
        question: asCandidate(question),
        marks: entry.points,
        exposure,
      })) ?? null,
  };
  const batches = await mapInTurns(slicesOf(pool, 25), (some) =>
    JSON.stringify(some.map(asCandidate)),
  );
  const [first, second] = await solveApart(task, batches);
  return [{ ...first!, pool }, second && { ...second, pool }];
}

type Named = Pick<QuizEntry, 'itemId' | 'version' | 'approved'>;

/** Stores a bank's questions, with any corrected keys, as the versions that a quiz can name. */
async function entriesFor(scope: InCourse, questions: ApprovedQuestion[]): Promise<Named[]> {
  const items = questions.map((question) => {
    const item: Item & Partial<Pick<ApprovedQuestion, 'parameters'>> = { ...question };
    delete item.parameters;
    return item;
  });
  const next = await asNextVersionsIn(scope, items);
  await insertItems(scope, next);
  return next.map(({ itemId, version }, at) => ({
    itemId,
    version,
    approved: questions[at]!.courseId === scope.courseId,
  }));
}

export const entryFor = async (scope: InCourse, question: ApprovedQuestion): Promise<Named> =>
  (await entriesFor(scope, [question]))[0]!;

export type Contents = Pick<StoredQuiz, 'sections' | 'entries'> & { blueprint: Blueprint };

/** `quiz` is the one being filled, if it exists. A form takes its `original`'s sections, place by place. */
export async function contentsOf(
  scope: InCourse,
  blueprint: Blueprint,
  { pool, places, short }: Planned,
  { quiz, original }: { quiz?: StoredQuiz; original?: ItemMap } = {},
): Promise<Contents> {
  const sections = (original?.quiz ?? quiz)?.sections ?? [FIRST_SECTION];
  const model = original && modelOf(original);
  const held = new Map(quiz?.entries.map((entry) => [entry.itemId, entry]));
  const lacking = places
    .flatMap((place) => (place ? pool[place.candidate]! : []))
    .filter(({ itemId }) => !held.has(itemId));
  const added = new Map((await entriesFor(scope, lacking)).map((entry) => [entry.itemId, entry]));
  const placed = places.flatMap((place, at) => {
    if (place === null) return [];
    const { itemId } = pool[place.candidate]!;
    const own = held.get(itemId);
    const sectionId = (model ? model[at]?.entry : own)?.sectionId ?? sections.at(-1)!.id;
    const points = own && !model && blueprint.marks === null ? own.points : place.marks;
    return { ...(own ?? added.get(itemId)!), sectionId, points };
  });
  const entries = await inQuizOrder(scope, sections, placed);
  return { sections, entries, blueprint: { ...blueprint, short } };
}
