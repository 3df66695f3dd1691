import { groupBy } from '../../domain/grouping.js';
import type { Objective } from '../../domain/objectives.js';
import { OVERALL } from '../../domain/practice/ability.js';
import { progressOn, type ObjectiveProgress } from '../../reports/practice-progress.js';
import type { InCourse } from '../../store/model.js';
import { standardOf } from '../../store/outcomes.js';
import type { PracticeSitting } from './sitting.js';

export interface ProgressRow extends ObjectiveProgress {
  /** Null for the questions that have none. */
  objective: Objective | null;
  canPractise: boolean;
}

/** In the course's order, leaving out what they have neither answered nor can practise. */
export async function progressIn(
  scope: InCourse,
  sitting: PracticeSitting,
): Promise<ProgressRow[]> {
  const { pool, evidence, available } = sitting;
  const standard = await standardOf(scope);
  const answers = groupBy(evidence, ({ item }) => item.objective);
  const questions = groupBy([...pool.placed.values()], ({ objective }) => objective);
  const offered = new Set(available.map(({ objective }) => objective));
  return [...pool.objectives.map((_, at) => at + 1), OVERALL]
    .filter((number) => answers.has(number) || offered.has(number))
    .map((number) => ({
      objective: pool.objectives[number - 1] ?? null,
      canPractise: offered.has(number),
      ...progressOn(answers.get(number) ?? [], questions.get(number) ?? [], standard),
    }));
}
