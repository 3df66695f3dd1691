import { PRETEST_QUESTIONS } from '../../authoring/pretest-items.js';
import { fromChoiceDraft } from '../../domain/choice-question.js';
import type { Item } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import { derivedId } from '../../plumbing/ids.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { Institutions } from '../../store/institutions.js';
import { asNextVersionsIn, loadItems } from '../../store/items.js';
import { inCourse } from '../../store/model.js';
import { loadQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { reuseRules } from '../bank/reuse-rules.js';
import { firstVersion } from '../questions/versions.js';
import { createQuiz } from '../quizzes/drafts.js';
import { addItems } from '../quizzes/entries.js';

/** Their ids derive from their words, so every course gets the same ones. */
function builtInItems(): Item[] {
  return PRETEST_QUESTIONS.map((question) => {
    const itemId = derivedId('pre-test', question.stem, ...question.options);
    const unchecked = {
      explanation: '',
      rationales: [],
      source: null,
      verdicts: [],
      judgedDifficulty: null,
    };
    const idAt = (position: number): string => derivedId(itemId, position);
    const draft = fromChoiceDraft(
      { ...question, ...unchecked, author: { kind: 'built-in' } },
      idAt,
    );
    return firstVersion(draft, [], itemId, idAt(question.options.length));
  });
}

async function pretestItems(institutionId: string): Promise<Item[]> {
  const { pretest } = await Institutions.findOne({ id: institutionId }).orFail().lean();
  const { retiredWordingIds, corrected } = await reuseRules(
    institutionId,
    pretest ? [pretest.courseId] : [],
  );
  const source =
    pretest && (await loadQuiz({ institutionId, courseId: pretest.courseId }, pretest.quizId));
  const items = source ? await loadItems(source, approvedEntries(source)) : builtInItems();
  return items.filter(({ wordingId }) => !retiredWordingIds.includes(wordingId)).map(corrected);
}

async function barFromReuse(institutionId: string, items: { itemId: string }[]): Promise<void> {
  const $each = items.map(({ itemId }) => itemId);
  await Institutions.updateOne({ id: institutionId }, { $addToSet: { pretestItemIds: { $each } } });
}

/** Gives the course a quiz of the institution's pre-test, or finds the one it has. */
export async function addPretest(actor: Actor): Promise<string> {
  const items = await pretestItems(actor.institutionId);
  const same = {
    ...inCourse(actor),
    isPretest: true,
    'entries.itemId': { $all: items.map(({ itemId }) => itemId) },
  };
  const existing = await Quizzes.findOne(same, 'id').lean();
  if (existing) return existing.id;
  await barFromReuse(actor.institutionId, items);
  const quiz = await createQuiz(actor, 'Pre-test', { isPretest: true });
  await addItems(quiz, await asNextVersionsIn(quiz, items), true);
  return quiz.id;
}

/** Makes an administrator's own quiz the pre-test that courses get from now on. */
export async function adoptAsPretest(actor: Actor, quiz: StoredQuiz): Promise<void> {
  if (approvedEntries(quiz).length === 0)
    throw new Problem('conflict', 'Approve its questions first.');
  const shared = {
    'entries.itemId': { $in: quiz.entries.map(({ itemId }) => itemId) },
    id: { $ne: quiz.id },
  };
  if (await Quizzes.exists({ institutionId: quiz.institutionId, ...shared, isPretest: false })) {
    throw new Problem(
      'conflict',
      'Another quiz has some of these questions and could release their keys. Write the pre-test afresh.',
    );
  }
  await barFromReuse(quiz.institutionId, quiz.entries);
  await Quizzes.updateOne(quizFilter(quiz), { $set: { isPretest: true } });
  await updateWithHistory(
    historyEntry(actor, quiz.id, "Made this the institution's pre-test."),
    Institutions,
    { id: quiz.institutionId },
    { $set: { pretest: { courseId: quiz.courseId, quizId: quiz.id } } },
  );
}

export async function useBuiltInPretest(institutionId: string): Promise<void> {
  await Institutions.updateOne({ id: institutionId }, { $set: { pretest: null } });
}
