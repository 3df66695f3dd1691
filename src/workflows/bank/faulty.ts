import { versionKey, type ItemVersion } from '../../domain/item.js';
import { approvedEntries, type Quiz, type QuizEntry } from '../../domain/quiz.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { faultsFound, type Faults } from '../../store/item-reviews.js';
import { loadVersions, versionsIn } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { Quizzes, type StoredQuiz } from '../../store/quizzes.js';

/** Whether a quiz still asks and marks a question as it did when it was found faulty. */
export const isUnmended = (
  faults: Faults,
  { regrades }: Pick<Quiz, 'regrades'>,
  item: ItemVersion,
): boolean => ruleFor(item, regrades).kind === 'rekey' && faults.include(corrected(item, regrades));

/** The entries that may be approved together. One found faulty takes a decision of its own. */
export async function withoutFaulty(quiz: StoredQuiz, entries: QuizEntry[]): Promise<QuizEntry[]> {
  const faults = await faultsFound(quiz.institutionId);
  if (faults.wordingIds.length === 0) return entries;
  const items = await loadVersions(quiz, entries);
  return entries.filter((_, at) => !isUnmended(faults, quiz, items[at]!));
}

export interface FaultyInUse {
  quiz: Pick<Quiz, 'id' | 'title'>;
  /** In the quiz, from 1. */
  place: number;
  itemId: string;
  wordingId: string;
}

/** The questions found faulty that a course's quizzes still have approved. */
export async function faultyInUse({ institutionId, courseId }: InCourse): Promise<FaultyInUse[]> {
  const faults = await faultsFound(institutionId);
  if (faults.wordingIds.length === 0) return [];
  const suspects = await versionsIn({ institutionId, courseId }, faults.wordingIds);
  if (suspects.length === 0) return [];
  const byKey = new Map(suspects.map((item) => [versionKey(item), item]));
  const itemIds = suspects.map(({ itemId }) => itemId);
  const quizzes = await Quizzes.find({
    institutionId,
    courseId,
    'entries.itemId': { $in: itemIds },
  }).lean();
  return quizzes.flatMap((quiz) =>
    approvedEntries(quiz).flatMap((entry) => {
      const item = byKey.get(versionKey(entry));
      if (!item || !isUnmended(faults, quiz, item)) return [];
      const { itemId, wordingId } = item;
      return { quiz, place: quiz.entries.indexOf(entry) + 1, itemId, wordingId };
    }),
  );
}
