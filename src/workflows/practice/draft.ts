import { ItemTags } from '../../store/item-details.js';
import { inCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';

/** Questions written for practice are reviewed in a draft, which is not meant for publishing. */
export async function isPracticeDraft(quiz: StoredQuiz): Promise<boolean> {
  const { publishedAt, formOf, entries } = quiz;
  if (publishedAt !== null || formOf || entries.length === 0) return false;
  const itemId = { $in: entries.map((entry) => entry.itemId) };
  const marked = await ItemTags.countDocuments({ ...inCourse(quiz), itemId, use: 'practice' });
  return marked === entries.length;
}
