import { groupBy } from '../../domain/grouping.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { kindOf } from '../../domain/kinds/index.js';
import { inOrder } from '../../domain/kinds/kind.js';
import { partsOf } from '../../domain/question.js';
import { loadCourse } from '../../store/courses.js';
import { withVersions } from '../../store/items.js';
import { stepsOf } from '../../store/practice-steps.js';
import { heldFrom } from '../taking/release.js';
import type { Scope } from './selections.js';

/** A person's practice answers in words. A question that has since gone into a quiz is held back. */
export async function practiceOfPerson(
  scope: Scope,
  personId: string,
): Promise<Record<string, unknown>[]> {
  const byCourse = groupBy(await stepsOf({ ...scope, personId }), ({ courseId }) => courseId);
  const records = [];
  for (const steps of byCourse.values()) {
    const [{ title: course }, held, answered] = await Promise.all([
      loadCourse(steps[0]),
      heldFrom(steps[0], steps),
      withVersions(steps[0], steps),
    ]);
    for (const { item, layout, response, credit, answeredAt } of answered) {
      const given = response && kindOf(item).describe(response, item.body, layout);
      const words = held.has(item.itemId)
        ? { question: 'Held back for now' }
        : {
            question: withValues(item.stem, layout),
            options: inOrder(partsOf(item), layout).flatMap(({ text }) => text || []),
            answer: given ?? 'Asked to be shown',
          };
      records.push({ course, ...words, credit, answeredAt });
    }
  }
  return records;
}
