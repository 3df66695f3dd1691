import type { ShownItem } from '../../domain/attempt.js';
import { seededRandom } from '../../domain/random.js';
import { ruleFor } from '../../domain/scoring.js';
import { derivedId } from '../../plumbing/ids.js';
import { keyFor } from '../../plumbing/secrets.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { drawItems } from '../taking/start.js';

export const PAPER_VERSIONS = ['A', 'B', 'C', 'D'] as const;

/**
 * One version of a quiz on paper: drawn and shuffled as its settings say, the same way each time.
 * The code changes with the questions and their keys, so a key that has a paper's code fits that paper.
 */
export async function dealPaper(
  quiz: StoredQuiz,
  version: string,
): Promise<{ shown: ShownItem[]; code: string }> {
  // From a secret seed, nobody can work back to the order in which the options were written.
  const shown = await drawItems(
    quiz,
    seededRandom(keyFor(`paper ${quiz.id} ${version}`).readInt32BE()),
  );
  const code = derivedId(
    ...shown.map(({ wordingId, order, values, points, ...item }) =>
      JSON.stringify([
        wordingId,
        order,
        values,
        points,
        ruleFor({ wordingId, ...item }, quiz.regrades),
      ]),
    ),
  );
  return { shown, code: `${version}-${code.slice(0, 4).toUpperCase()}` };
}
