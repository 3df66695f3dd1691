// Comparing thousands of questions takes seconds, so these run in a parsing process.
import { QuestionSet } from '../../authoring/flaws/question-set.js';
import { likenessOf, relationOf } from '../../authoring/flaws/relatives.js';
import { groupBy } from '../../domain/grouping.js';
import type { Question } from '../../domain/question.js';

type Placed = Question & { at: number };
const placed = (questions: Question[]): Placed[] => questions.map((one, at) => ({ ...one, at }));

/** For each question, the place of an earlier one that it repeats, or null. */
export function repeatsAmong(questions: Question[]): (number | null)[] {
  const kept = new QuestionSet<Placed>();
  return placed(questions).map((question) => {
    const repeated = kept.findRepeat(question);
    if (!repeated) kept.add(question);
    return repeated?.at ?? null;
  });
}

/** For each of a file's questions, the place of the held one that it alone seems to reword, or null. */
export async function rewordingsOf(
  given: Question[],
  held: Question[],
): Promise<(number | null)[]> {
  const set = new QuestionSet(placed(held));
  const originals: (number | null)[] = [];
  for (const question of given) {
    const [original, another] = (await set.relativesOf(question)).filter(
      (one) =>
        one.kind === question.kind &&
        (one.stem === question.stem ||
          relationOf(likenessOf(one), likenessOf(question)) === 'same'),
    );
    originals.push(original && !another ? original.at : null);
  }
  const claims = groupBy(originals, (at) => at);
  return originals.map((at) => (claims.get(at)!.length === 1 ? at : null));
}
