import type { WritingContext } from '../../authoring/request.js';
import { rateQuestions } from '../../authoring/write-quiz.js';
import { counted } from '../../domain/wording.js';
import { loadCourse } from '../../store/courses.js';
import { ItemRatings, storeRatings } from '../../store/item-ratings.js';
import type { StoredItem } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import type { WritingJob } from '../../store/writing-jobs.js';

/** Fills in what the items lack from the model's ratings. What an instructor gave stands. */
export async function withRatings<Item extends Pick<StoredItem, 'wordingId' | 'tags'>>(
  scope: InCourse,
  items: Item[],
): Promise<Item[]> {
  const wordingId = { $in: items.map((item) => item.wordingId) };
  const stored = await ItemRatings.find({ ...inCourse(scope), wordingId }).lean();
  const ratings = new Map(stored.map((rating) => [rating.wordingId, rating]));
  return items.map((item) => {
    const rating = ratings.get(item.wordingId);
    const concept = item.tags.concept || (rating?.concept ?? '');
    const judgedDifficulty = item.tags.judgedDifficulty ?? rating?.difficulty ?? null;
    return { ...item, tags: { ...item.tags, concept, judgedDifficulty } };
  });
}

/** Rates the job's questions, which stand beside `wordingIds`, and says if any were passed over. */
export async function rateBank(
  job: WritingJob,
  wordingIds: string[],
  context: WritingContext,
): Promise<string | null> {
  const { title } = await loadCourse(job);
  let rated = 0;
  for await (const batch of rateQuestions(title, job.examples.existing, context)) {
    await storeRatings(
      job,
      batch.map((rating) => ({ ...rating, wordingId: wordingIds[rating.position]! })),
    );
    rated += batch.length;
    const message = `Rated ${rated} of ${wordingIds.length}`;
    context.onProgress?.({ message, done: rated / wordingIds.length });
  }
  const left = wordingIds.length - rated;
  return left === 0 ? null : `The model passed over ${counted(left, 'question')}.`;
}
