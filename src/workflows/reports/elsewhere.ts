import { ItemReports, type StoredItemReport } from '../../store/reports.js';

/** Each wording's statistics from its largest sitting in the institution. */
export async function largestSittings(
  institutionId: string,
  items: { wordingId: string }[],
): Promise<Map<string, StoredItemReport>> {
  const wordingId = { $in: items.map((item) => item.wordingId) };
  const rows = await ItemReports.find({ institutionId, wordingId }).sort('n').lean();
  return new Map(rows.map((row) => [row.wordingId, row]));
}
