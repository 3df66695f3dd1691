import type { WritingContext } from '../../authoring/request.js';
import { rateQuestions } from '../../authoring/write-quiz.js';
import type { Tags } from '../../domain/item.js';
import { counted } from '../../domain/wording.js';
import { loadCourse } from '../../store/courses.js';
import { ItemRatings, storeRatings } from '../../store/item-ratings.js';
import type { StoredItem } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import type { WritingJob } from '../../store/writing-jobs.js';

type Rated = Pick<StoredItem, 'wordingId' | 'tags'>;

/** Gives tags with what they lack filled in from the model's ratings. What an instructor gave stands. */
export async function ratedTags(scope: InCourse, among?: Rated[]): Promise<(item: Rated) => Tags> {
  const only = among && { wordingId: { $in: among.map((item) => item.wordingId) } };
  const stored = await ItemRatings.find({ ...inCourse(scope), ...only }).lean();
  const ratings = new Map(stored.map((rating) => [rating.wordingId, rating]));
  return ({ wordingId, tags }) => {
    const rating = ratings.get(wordingId);
    if (rating === undefined) return tags;
    const concept = tags.concept || rating.concept;
    return { ...tags, concept, judgedDifficulty: tags.judgedDifficulty ?? rating.difficulty };
  };
}

export async function withRatings(scope: InCourse, items: StoredItem[]): Promise<StoredItem[]> {
  const tagsOf = await ratedTags(scope, items);
  return items.map((item) => ({ ...item, tags: tagsOf(item) }));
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
