import { writeAll } from './bulk.js';
import { defineOwnedModel, inCourse, text, type InCourse } from './model.js';

/** A model's view, for one course, of a wording that nobody had rated. */
export interface ItemRating extends InCourse {
  wordingId: string;
  concept: string;
  difficulty: number;
}

export const ItemRatings = defineOwnedModel<ItemRating>(
  'itemRatings',
  { courseId: text, wordingId: text, concept: String, difficulty: Number },
  [[{ institutionId: 1, courseId: 1, wordingId: 1 }, { unique: true }]],
);

export async function storeRatings(
  scope: InCourse,
  ratings: Omit<ItemRating, keyof InCourse>[],
): Promise<void> {
  await writeAll(
    ItemRatings,
    ratings.map(({ wordingId, concept, difficulty }) => ({
      updateOne: {
        filter: { ...inCourse(scope), wordingId },
        update: { $set: { concept, difficulty } },
        upsert: true,
      },
    })),
  );
}
