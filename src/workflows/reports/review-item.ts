import { Problem } from '../../domain/problem.js';
import { ItemReviews, type ItemReview } from '../../store/item-reviews.js';
import type { Owned } from '../../store/model.js';
import { ItemReports } from '../../store/reports.js';

/** Records an administrator's verdict on a wording. `open` takes it back. */
export async function reviewItem(
  { institutionId, personId }: Owned & { personId: string },
  wordingId: string,
  status: ItemReview['status'] | 'open',
): Promise<void> {
  const wording = { institutionId, wordingId };
  if (!(await ItemReports.exists(wording)))
    throw new Problem('not-found', 'No report has that question.');
  if (status === 'open') return void (await ItemReviews.deleteOne(wording));
  const flags = await ItemReports.distinct('flags', wording);
  await ItemReviews.updateOne(
    wording,
    { $set: { status, flags, personId, at: new Date() } },
    { upsert: true },
  );
}
