import { groupBy } from '../../domain/grouping.js';
import { kindOf } from '../../domain/kinds/index.js';
import { naturalOrder } from '../../domain/natural-order.js';
import { Problem } from '../../domain/problem.js';
import { sampleLayout } from '../../domain/question.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { responseCounts } from '../../store/attempts.js';
import type { Actor } from '../../store/audit.js';
import type { StoredItemVersion } from '../../store/items.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { applyRegrade, loadWording } from './regrade.js';
import { refuseUnlessSeesEveryone } from './students-seen.js';

/** The students whose responses to a question count as the same. */
export interface AnswerGroup {
  category: string;
  count: number;
  credit: number | null;
}

/** What the class answered to one wording, the commonest first, marked by the key as it stands. */
export async function givenAnswers(
  quiz: StoredQuiz,
  version: StoredItemVersion,
): Promise<AnswerGroup[]> {
  const item = corrected(version, quiz.regrades);
  const [kind, layout] = [kindOf(item), sampleLayout(item)];
  const given = (await responseCounts(ofQuiz(quiz), item)).flatMap(({ response, count }) =>
    response === null
      ? []
      : {
          category: kind.category(response, layout, item.key),
          credit: kind.credit(item.key, response, layout),
          count,
        },
  );
  return [...groupBy(given, ({ category, credit }) => `${credit} ${category}`).values()]
    .map((alike) => ({ ...alike[0], count: sum(alike.map(({ count }) => count)) }))
    .filter(({ category }) => category !== '')
    .sort(
      (one, other) => other.count - one.count || naturalOrder.compare(one.category, other.category),
    );
}

/** Adds an answer to the key for everybody. Nobody's score can go down by it. */
export async function acceptAnswer(
  actor: Actor,
  quizId: string,
  wordingId: string,
  category: string,
): Promise<void> {
  await refuseUnlessSeesEveryone(actor, 'A regrade reaches');
  for (;;) {
    const quiz = await loadQuiz(actor, quizId);
    const item = corrected(await loadWording(quiz, wordingId), quiz.regrades);
    if (ruleFor(item, quiz.regrades).kind !== 'rekey')
      throw new Problem('conflict', 'This question is now credited or dropped. Undo that first.');
    const group = (await givenAnswers(quiz, item)).findLast((one) => one.category === category);
    const key = group && kindOf(item).accepting?.(item.key, category, false);
    if (!key) throw new Problem('not-found', 'No student gave that answer.');
    if (group.credit === 1) return;
    if (
      await applyRegrade(actor, quiz, {
        wordingId,
        rule: { kind: 'rekey', key },
        neverLower: false,
        spared: [],
      })
    )
      return;
  }
}
