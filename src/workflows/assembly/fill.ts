// Builds an exam or a form to a blueprint, and fills its gaps.
import type { Blueprint } from '../../domain/blueprint.js';
import type { FormRole } from '../../domain/forms.js';
import { Problem } from '../../domain/problem.js';
import { DEFAULT_SETTINGS } from '../../domain/quiz.js';
import { profileOf } from '../../lms/profiles/index.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { updateWithHistory, type Actor } from '../../store/audit.js';
import { loadCourse } from '../../store/courses.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { loadForms, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { keepApproval } from '../bank/approved.js';
import { createQuiz } from '../quizzes/drafts.js';
import { entryIfLive } from '../quizzes/entries.js';
import { addForm, checkRoomForForm } from './forms.js';
import { blueprintForForms, mapsFor, modelOf, originalMap, questionsOf } from './item-map.js';
import { contentsOf, plan } from './plan.js';

const CHANGED = "Somebody changed this quiz's questions meanwhile. Look at them, then try again.";

/** Whether the LMS allows an assignment out of so many points. */
async function canGradeOutOf(scope: InCourse, marks: number): Promise<boolean> {
  return marks > 0 && marks <= 1000 && !profileOf((await loadCourse(scope)).lms).pointsFault(marks);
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
  const [first, second] = await plan(actor, exam.blueprint, { forms: also ? 2 : 1, reliability });
  const blueprint = { ...exam.blueprint, questions: first.places.length };
  const marks = blueprint.marks ?? sum(first.places.map((place) => place?.marks ?? 1));
  const points = (await canGradeOutOf(actor, marks)) ? marks : DEFAULT_SETTINGS.points;
  const quiz = await createQuiz(actor, title, {
    ...(await contentsOf(actor, blueprint, first)),
    settings: { ...DEFAULT_SETTINGS, points },
  });
  if (also && second)
    await addForm(actor, quiz.id, also, await contentsOf(actor, blueprint, second));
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
  const [planned] = await plan(actor, blueprint, { model, otherForms });
  const contents = await contentsOf(actor, blueprint, planned, { original });
  return addForm(actor, original.quiz.id, role, contents);
}

/** Keeps what questions it can, and adds others from the bank. Gives how many came and went. */
export async function fill(
  actor: Actor,
  quiz: StoredQuiz,
  changed?: Blueprint,
): Promise<{ added: number; removed: number }> {
  if (quiz.isPretest) throw new Problem('conflict', "A pre-test's questions are fixed.");
  const [forms, maps] = await Promise.all([loadForms(quiz), mapsFor(quiz)]);
  const original = quiz.formOf ? maps.original : undefined;
  const blueprint = changed ?? maps.own.blueprint;
  if (blueprint.questions === 0) throw new Problem('conflict', 'Give the quiz a blueprint first.');
  const [planned] = await plan(actor, blueprint, {
    quizId: quiz.id,
    kept: questionsOf(maps.own.places),
    otherForms: forms.filter(({ id }) => id !== quiz.id),
    model: original && modelOf(original),
  });
  const contents = await contentsOf(actor, blueprint, planned, { quiz, original });
  const chosen = new Set(contents.entries.map(({ itemId }) => itemId));
  const leaving = quiz.entries.filter(({ itemId }) => !chosen.has(itemId));
  await keepApproval(quiz, leaving);
  const isStored = await updateWithHistory(
    entryIfLive(actor, quiz, 'Filled the quiz to its blueprint.'),
    Quizzes,
    { ...quizFilter(quiz), entries: quiz.entries, sections: quiz.sections },
    { $set: contents },
  );
  if (!isStored) throw new Problem('conflict', CHANGED);

  const marks = changed?.marks;
  const hasNewTotal = marks && marks !== quiz.blueprint?.marks && quiz.publishedAt === null;
  if (hasNewTotal && (await canGradeOutOf(actor, marks))) {
    const ids = forms.map(({ id }) => id);
    await Quizzes.updateMany({ ...inCourse(quiz), id: { $in: ids } }, { 'settings.points': marks });
  }
  const removed = leaving.length;
  return { added: chosen.size - quiz.entries.length + removed, removed };
}
