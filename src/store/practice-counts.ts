import { inCourse, type InCourse } from './model.js';
import { PracticeSteps } from './practice-steps.js';

export interface PracticeCount {
  answers: number;
  lastAt: Date;
}

/** How much each of some students has practised, by their ids: in all, or on some questions. */
export async function practiceCounts(
  scope: InCourse,
  personIds: string[],
  itemIds?: string[],
): Promise<Map<string, PracticeCount>> {
  const among = { personId: { $in: personIds }, ...(itemIds && { itemId: { $in: itemIds } }) };
  const counts = await PracticeSteps.aggregate<PracticeCount & { _id: string }>([
    { $match: { ...inCourse(scope), ...among } },
    { $group: { _id: '$personId', answers: { $sum: 1 }, lastAt: { $max: '$answeredAt' } } },
  ]);
  return new Map(counts.map(({ _id, ...count }) => [_id, count]));
}
