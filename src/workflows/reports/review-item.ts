import type { ItemVersion } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { corrected } from '../../domain/scoring.js';
import { ItemReviews, type ItemReview } from '../../store/item-reviews.js';
import type { Owned } from '../../store/model.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { ItemReports, type StoredItemReport } from '../../store/reports.js';
import { loadWording } from '../grades/regrade.js';

const MOST_SITTINGS = 5;

export interface Sitting {
  row: StoredItemReport;
  quiz: StoredQuiz;
  /** With the key that it has there now. */
  item: ItemVersion;
}

/** What a verdict on a wording rests on: the quizzes that flagged it worst, or else its largest. */
export async function sittingsOf(institutionId: string, wordingId: string): Promise<Sitting[]> {
  const rows = (await ItemReports.find({ institutionId, wordingId }).lean()).sort(
    (one, other) => other.urgency - one.urgency || other.n - one.n,
  );
  if (rows.length === 0) throw new Problem('not-found', 'No report has that question.');
  return Promise.all(
    rows
      .filter(({ urgency }, at) => at === 0 || urgency > 0)
      .slice(0, MOST_SITTINGS)
      .map(async (row) => {
        const quiz = await loadQuiz(row, row.quizId);
        return { row, quiz, item: corrected(await loadWording(quiz, wordingId), quiz.regrades) };
      }),
  );
}

/** Records an administrator's verdict on a wording. `open` takes it back. */
export async function reviewItem(
  { institutionId, personId }: Owned & { personId: string },
  wordingId: string,
  status: ItemReview['status'] | 'open',
): Promise<void> {
  const wording = { institutionId, wordingId };
  const keys = (await sittingsOf(institutionId, wordingId)).map(({ item }) => item.key);
  if (status === 'open') return void (await ItemReviews.deleteOne(wording));
  const flags = await ItemReports.distinct('flags', wording);
  await ItemReviews.updateOne(
    wording,
    { $set: { status, flags, keys, personId, at: new Date() } },
    { upsert: true },
  );
}
