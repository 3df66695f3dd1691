// The order of a quiz's questions, their sections and their marks.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../domain/grouping.js';
import { Problem } from '../../domain/problem.js';
import type { QuizEntry, Section } from '../../domain/quiz.js';
import { historyEntry, updateWithHistory, type Actor, type NewEntry } from '../../store/audit.js';
import { withVersions } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { loadQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';

export const QUESTIONS_CHANGED =
  "The quiz's questions changed after you opened this page. Check them, then save again.";

export interface Arrangement {
  sections: Section[];
  /** In the order wanted. */
  entries: Pick<QuizEntry, 'itemId' | 'sectionId' | 'points'>[];
}

/** Section by section, with the questions that share a scenario moved up to the first of them. */
export async function inQuizOrder(
  scope: InCourse,
  sections: Section[],
  entries: QuizEntry[],
): Promise<QuizEntry[]> {
  const groups = groupBy(
    await withVersions(scope, entries),
    ({ item }) => item.stimulus?.id ?? item.itemId,
  );
  const gathered = [...groups.values()].flatMap((group) =>
    group.map(({ itemId, version, approved, points }) => ({
      itemId,
      version,
      approved,
      sectionId: group[0].sectionId,
      points,
    })),
  );
  return sections.flatMap(({ id }) => gathered.filter(({ sectionId }) => sectionId === id));
}

/** False if the quiz's questions have changed since it was read. */
async function store(
  quiz: StoredQuiz,
  sections: Section[],
  entries: QuizEntry[],
  change: NewEntry | null = null,
): Promise<boolean> {
  return updateWithHistory(
    change,
    Quizzes,
    { ...quizFilter(quiz), entries: quiz.entries, sections: quiz.sections },
    { $set: { sections, entries: await inQuizOrder(quiz, sections, entries) } },
  );
}

export async function gatherGroups(stale: StoredQuiz): Promise<void> {
  for (;;) {
    const quiz = await loadQuiz(stale, stale.id);
    if (await store(quiz, quiz.sections, quiz.entries)) return;
  }
}

export async function setPoints(
  quiz: StoredQuiz,
  { itemId }: QuizEntry,
  points: number,
): Promise<void> {
  await Quizzes.updateOne(
    { ...quizFilter(quiz), 'entries.itemId': itemId },
    { $set: { 'entries.$.points': points } },
  );
}

export const MOST_SECTIONS = 50;

/** It reaches new attempts. Those already started keep their questions and marks. */
export async function arrange(
  actor: Actor,
  quiz: StoredQuiz,
  { sections, entries }: Arrangement,
): Promise<void> {
  const held = new Map(quiz.entries.map((entry) => [entry.itemId, entry]));
  const arranged = entries.map((entry) => ({ ...held.get(entry.itemId)!, ...entry }));
  if (isDeepStrictEqual([sections, arranged], [quiz.sections, quiz.entries])) return;
  if (arranged.length > 0 && arranged.every(({ points }) => points === 0))
    throw new Problem('invalid', 'Give at least one question some marks.');
  const change =
    quiz.publishedAt &&
    historyEntry(actor, quiz.id, "Changed the questions' order, sections or marks.");
  if (!(await store(quiz, sections, arranged, change)))
    throw new Problem('conflict', QUESTIONS_CHANGED);
}
