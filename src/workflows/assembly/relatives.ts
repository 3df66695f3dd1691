// Relatives give each other away, and so does a scenario that a student has met in another form.
import { areRelatives, likenessOf, type Likeness } from '../../authoring/flaws/relatives.js';
import type { Details } from '../../domain/item.js';
import type { Question } from '../../domain/question.js';
import type { Rules } from '../../psychometrics/exams/fill-cells.js';

export const conceptOf = ({ tags }: Pick<Details, 'tags'>): string => tags.concept.toLowerCase();

/** Whether a question may not join a form, given those of the other forms and of its own. */
export function keepsOut(
  inOtherForms: Question[],
  inItsForm: Question[] = [],
): (question: Question, likeness?: Likeness) => boolean {
  const likenesses = [...inOtherForms, ...inItsForm].map(likenessOf);
  const scenarios = new Set(inOtherForms.flatMap(({ stimulus }) => stimulus?.id ?? []));
  return (question, likeness = likenessOf(question)) =>
    scenarios.has(question.stimulus?.id ?? '') ||
    likenesses.some((other) => areRelatives(likeness, other));
}

/** For a search, which asks about the same ones again and again. */
export function rulesFor(
  items: (Question & { isKept: boolean })[],
  inOtherForms: Question[],
): Rules {
  const likenesses: Likeness[] = [];
  const likeness = (item: number): Likeness => (likenesses[item] ??= likenessOf(items[item]!));
  const keptOut = keepsOut(inOtherForms);
  const barred: boolean[] = [];
  const related = new Map<number, boolean>();
  return {
    isBarred: (item) => (barred[item] ??= keptOut(items[item]!, likeness(item))),
    clash(one, other, inOneForm) {
      const [left, right] = [items[one]!, items[other]!];
      if (left.isKept && right.isKept) return false;
      if (!inOneForm && left.stimulus && left.stimulus.id === right.stimulus?.id) return true;
      const pair = Math.min(one, other) * items.length + Math.max(one, other);
      if (!related.has(pair)) related.set(pair, areRelatives(likeness(one), likeness(other)));
      return related.get(pair)!;
    },
  };
}
