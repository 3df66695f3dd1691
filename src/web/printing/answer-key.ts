import type { ItemVersion } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import { sampleLayout } from '../../domain/question.js';
import { approvedEntries } from '../../domain/quiz.js';
import { corrected } from '../../domain/scoring.js';
import { loadVersions } from '../../store/items.js';
import { loadQuiz } from '../../store/quizzes.js';
import { staff } from '../access.js';
import { costly } from '../limits.js';
import { get } from '../route.js';

/** One question of the key. */
export function keyEntry(item: ItemVersion): object {
  const { itemId: id, kind, stem, body, key } = item;
  const { options = [], rightIds: keyIds = [] } = kindOf(item).choices?.(body, key) ?? {};
  const rightAnswer = kindOf(item).rightAnswer(key, sampleLayout(item));
  return { id, kind, stem, options, keyIds, body, key, rightAnswer };
}

export const answerKeyRoutes = [
  get('/quizzes/:quizId/key', costly(staff), async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const items = (await loadVersions(quiz, approvedEntries(quiz))).map((item) =>
      keyEntry(corrected(item, quiz.regrades)),
    );
    const key = { items, accessCode: quiz.settings.accessCode ?? undefined };
    return { download: 'answer-key.json', content: JSON.stringify(key, null, 2) };
  }),
];
