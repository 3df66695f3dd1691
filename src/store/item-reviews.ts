import { defineOwnedModel, text, type Owned } from './model.js';

/** An administrator's verdict on a flagged wording. One found faulty is retired in every course. */
export interface ItemReview extends Owned {
  wordingId: string;
  status: 'faulty' | 'sound';
  personId: string;
  at: Date;
}

export const ItemReviews = defineOwnedModel<ItemReview>(
  'itemReviews',
  { wordingId: text, status: text, personId: text, at: Date },
  [[{ institutionId: 1, wordingId: 1 }, { unique: true }]],
);

export function wordingsFoundFaulty(institutionId: string): Promise<string[]> {
  return ItemReviews.distinct('wordingId', { institutionId, status: 'faulty' });
}
