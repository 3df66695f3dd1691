import type { Attempt, ShownItem } from '../../domain/attempt.js';
import { asQuestion } from '../../domain/item.js';
import { needsLetters } from '../../domain/option-order.js';
import type { Released } from '../../domain/release.js';
import { earnsPoint, ruleFor } from '../../domain/scoring.js';
import { loadVersions, withVersions } from '../../store/items.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { studentVisiblePaths } from '../../workflows/materials/visibility.js';
import { explainsKey, markedOptions } from '../questions/views.js';

type Answered = Pick<Attempt, 'shown' | 'choices'>;

function inShownOrder<T extends { id: string }>({ optionIds }: ShownItem, options: T[]): T[] {
  return optionIds.flatMap((id) => options.filter((option) => option.id === id));
}

/**
 * An attempt's questions for its page. Only what has been released is put in, so that no
 * template can give away a key, an explanation or the name of a hidden file.
 */
export async function questionsFor(
  quiz: StoredQuiz,
  { shown, choices }: Answered,
  released: Released,
): Promise<object[]> {
  const asShown = await withVersions(quiz, shown);
  // A better explanation of the same words reaches earlier attempts too.
  const current = released.explanations ? await loadVersions(quiz, quiz.entries) : [];
  const entries = asShown.map(({ item, ...entry }) => {
    const latest = current.find(({ wordingId }) => wordingId === item.wordingId) ?? item;
    return { ...entry, item: { ...latest, keyId: item.keyId } };
  });
  const paths = entries.flatMap(({ item }) => item.source?.path ?? []);
  const visible = released.explanations
    ? await studentVisiblePaths(quiz, paths)
    : new Set<string>();
  return entries.map(({ item, ...entry }) => {
    const choice = choices[item.itemId];
    const rule = ruleFor(item, quiz.regrades);
    const options = inShownOrder(entry, markedOptions(item, quiz.regrades));
    return {
      itemId: item.itemId,
      stem: item.stem,
      lettered: needsLetters(asQuestion(item)),
      choice,
      options: options.map(({ id, text, isKey, rationale }) => ({
        id,
        text,
        chosen: id === choice?.optionId,
        ...(released.key && { isKey }),
        ...(released.explanations && !isKey && { rationale }),
      })),
      ...(released.key && { rule: rule.kind, right: earnsPoint(rule, choice?.optionId) }),
      ...(released.explanations && {
        explanation: explainsKey(item, quiz.regrades) ? item.explanation : '',
        source: item.source && visible.has(item.source.path) ? item.source : null,
      }),
    };
  });
}

export const NOTHING: Released = { score: false, key: false, explanations: false };
export const EVERYTHING: Released = { score: true, key: true, explanations: true };
