// Builds an exam or a form to a blueprint, and fills its gaps.
import type { Blueprint } from '../../domain/blueprint.js';
import type { FormRole } from '../../domain/forms.js';
import { Problem } from '../../domain/problem.js';
import type { QuizEntry } from '../../domain/quiz.js';
import { profileOf } from '../../lms/profiles/index.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { countSubmitted, isAnyOpen } from '../../store/attempts.js';
import { updateWithHistory, type Actor } from '../../store/audit.js';
import { loadCourse } from '../../store/courses.js';
import { asNextVersionIn, insertItems } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import {
  loadForms,
  loadQuiz,
  ofQuiz,
  quizFilter,
  Quizzes,
  type StoredQuiz,
} from '../../store/quizzes.js';
import { keepApproval, type ApprovedQuestion } from '../bank/approved.js';
import { gatherGroups } from '../quizzes/arrange.js';
import { createQuiz } from '../quizzes/drafts.js';
import { entryIfLive } from '../quizzes/entries.js';
import { audienceOf } from './audience.js';
import { candidatesFor, inTurns, onOneScale, questionsIn } from './candidates.js';
import { addForm, checkRoomForForm } from './forms.js';
import type { Candidate, Solved, solveSent, Task } from './solve.js';
import {
  blueprintForForms,
  modelOf,
  originalMap,
  questionsOf,
  mapsFor,
  type Place,
} from './item-map.js';

const solveApart = isolated<typeof solveSent>(new URL('./solve.js', import.meta.url), 'solveSent');

/** The items that students have met or will: those of the course's published quizzes and other exams. */
export async function usedItemIds(scope: InCourse, exceptQuizId = ''): Promise<Set<string>> {
  const inUse = [{ publishedAt: { $ne: null } }, { blueprint: { $ne: null } }];
  const filter = { ...inCourse(scope), id: { $ne: exceptQuizId }, $or: inUse };
  return new Set((await Quizzes.distinct('entries.itemId', filter)) as string[]);
}

interface Wish extends Partial<Pick<Task, 'forms' | 'reliability'>> {
  /** The quiz to fill, if it exists, and what it holds. */
  quizId?: string;
  kept?: ApprovedQuestion[];
  model?: Place[];
  otherForms?: StoredQuiz[];
}

interface Plan {
  /** Those that the places name. */
  pool: ApprovedQuestion[];
  solved: Solved[];
}

async function plan(actor: Actor, blueprint: Blueprint, wish: Wish): Promise<Plan> {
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
  const batches = await inTurns(pool, (some) => [JSON.stringify(some.map(asCandidate))]);
  return { pool, solved: await solveApart(task, batches) };
}

/** Stores a bank's question, with any corrected key, as the version that a quiz can name. */
export async function entryFor(
  quiz: StoredQuiz,
  question: ApprovedQuestion,
): Promise<Pick<QuizEntry, 'itemId' | 'version' | 'approved'>> {
  const { parameters: _, ...item } = question;
  const next = await asNextVersionIn(quiz, item);
  await insertItems(quiz, [next]);
  return { itemId: item.itemId, version: next.version, approved: item.courseId === quiz.courseId };
}

const CHANGED = "Somebody changed this quiz's questions meanwhile. Look at them, then try again.";

/** A form takes its sections from the original, place by place. */
async function store(
  actor: Actor,
  quiz: StoredQuiz,
  blueprint: Blueprint,
  { pool, solved: [{ places, short }] }: Plan & { solved: [Solved] },
  original?: { quiz: StoredQuiz; model: Place[] },
): Promise<void> {
  const { sections } = original?.quiz ?? quiz;
  const held = new Map(quiz.entries.map((entry) => [entry.itemId, entry]));
  const placed = await Promise.all(
    places.map(async (place, at) => {
      if (place === null) return [];
      const question = pool[place.candidate]!;
      const own = held.get(question.itemId);
      const { sectionId = sections.at(-1)!.id } =
        (original ? original.model[at]?.entry : own) ?? {};
      const keepsMarks = own && !original && blueprint.marks === null;
      const points = keepsMarks ? own.points : place.marks;
      return { ...(own ?? (await entryFor(quiz, question))), sectionId, points };
    }),
  );
  const entries = placed.flat();
  const staying = new Set(entries.map(({ itemId }) => itemId));
  await keepApproval(
    quiz,
    quiz.entries.filter(({ itemId }) => !staying.has(itemId)),
  );
  const isStored = await updateWithHistory(
    entryIfLive(actor, quiz, 'Filled the quiz to its blueprint.'),
    Quizzes,
    { ...quizFilter(quiz), entries: quiz.entries },
    { $set: { sections, entries, blueprint: { ...blueprint, short } } },
  );
  if (!isStored) throw new Problem('conflict', CHANGED);
  await gatherGroups(quiz);
}

/** A draft is graded out of its marks, where the LMS allows that. */
async function gradeOutOf(quiz: StoredQuiz, marks: number): Promise<void> {
  const { lms } = await loadCourse(quiz);
  if (marks <= 0 || marks > 1000 || profileOf(lms).pointsFault(marks)) return;
  const ids = [quiz.id, ...quiz.forms.map(({ quizId }) => quizId)];
  if (quiz.publishedAt === null)
    await Quizzes.updateMany({ ...inCourse(quiz), id: { $in: ids } }, { 'settings.points': marks });
}

/** Version B is dealt at once, unless it needs work or the class has begun. */
async function dealIfReady(original: StoredQuiz, formId: string): Promise<void> {
  const { entries, formOf, blueprint } = await loadQuiz(original, formId);
  const isReady = blueprint?.short.length === 0 && entries.every(({ approved }) => approved);
  const hasBegun =
    (await isAnyOpen(ofQuiz(original))) || (await countSubmitted(ofQuiz(original))) > 0;
  if (formOf?.role === 'version' && isReady && !hasBegun)
    await Quizzes.updateOne(quizFilter(original), { dealsVersions: true });
}

export interface NewExam {
  title: string;
  blueprint: Blueprint;
  /** A second form, chosen together with the first so that the bank is shared fairly. */
  also: FormRole | null;
  reliability: number | null;
}

/** Gives the new quiz's id. Nothing is stored if the blueprint contradicts itself. */
export async function createExam(actor: Actor, exam: NewExam): Promise<string> {
  const { title, also, reliability } = exam;
  const { pool, solved } = await plan(actor, exam.blueprint, { forms: also ? 2 : 1, reliability });
  const [first, second] = solved as [Solved, Solved?];
  const blueprint = { ...exam.blueprint, questions: first.places.length };
  const quiz = await createQuiz(actor, title);
  await store(actor, quiz, blueprint, { pool, solved: [first] });
  const usual = sum(first.places.map((place) => place?.marks ?? 1));
  await gradeOutOf(quiz, blueprint.marks ?? usual);
  if (also && second) {
    const form = await addForm(actor, await loadQuiz(quiz, quiz.id), also);
    await store(actor, form, blueprint, { pool, solved: [second] });
    await dealIfReady(quiz, form.id);
  }
  return quiz.id;
}

/** A make-up or a version B, equal to the quiz as it stands. Gives its id. */
export async function makeForm(actor: Actor, quiz: StoredQuiz, role: FormRole): Promise<string> {
  const otherForms = await loadForms(quiz);
  const original = await originalMap(otherForms[0]);
  const model = modelOf(original);
  if (model.length === 0) throw new Problem('conflict', 'Give the quiz some questions first.');
  checkRoomForForm(original.quiz, role);
  const blueprint = blueprintForForms(original);
  const { pool, solved } = await plan(actor, blueprint, { model, otherForms });
  const form = await addForm(actor, original.quiz, role);
  await store(actor, form, blueprint, { pool, solved: [solved[0]!] }, { ...original, model });
  await dealIfReady(original.quiz, form.id);
  return form.id;
}

/** Keeps what questions it can, and adds others from the bank. Gives how many came and went. */
export async function fill(
  actor: Actor,
  quiz: StoredQuiz,
  changed?: Blueprint,
): Promise<{ added: number; removed: number }> {
  if (quiz.isPretest) throw new Problem('conflict', "A pre-test's questions are fixed.");
  const [forms, { own: map, original }] = await Promise.all([loadForms(quiz), mapsFor(quiz)]);
  const blueprint = changed ?? map.blueprint;
  if (blueprint.questions === 0) throw new Problem('conflict', 'Give the quiz a blueprint first.');
  const model = quiz.formOf ? modelOf(original) : undefined;
  const { pool, solved } = await plan(actor, blueprint, {
    quizId: quiz.id,
    kept: questionsOf(map.places),
    otherForms: forms.filter(({ id }) => id !== quiz.id),
    model,
  });
  await store(
    actor,
    quiz,
    blueprint,
    { pool, solved: [solved[0]!] },
    model && { ...original, model },
  );
  if (changed?.marks && changed.marks !== quiz.blueprint?.marks)
    await gradeOutOf(quiz, changed.marks);
  const chosen = solved[0]!.places.flatMap((place) => place?.candidate ?? []);
  const stayed = chosen.filter((candidate) => candidate < quiz.entries.length).length;
  return { added: chosen.length - stayed, removed: quiz.entries.length - stayed };
}
