// "Write another": a spare from an earlier job if one fits, so that nobody waits or pays.
import { QuestionSet } from '../../authoring/flaws/question-set.js';
import type { Item } from '../../domain/item.js';
import type { Actor } from '../../store/audit.js';
import { insertItems } from '../../store/items.js';
import { loadQuiz, ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { WritingJobs } from '../../store/writing-jobs.js';
import { knownQuestions, rejectWithTwins } from '../questions/known.js';
import { entryIfLive, questionNumber, swapEntry, type Entry } from '../quizzes/entries.js';

export async function replaceEntry(
  actor: Actor,
  quiz: StoredQuiz,
  entry: Entry,
  item: Item,
): Promise<void> {
  await insertItems(quiz, [item]);
  const summary = `Had question ${questionNumber(quiz, entry.itemId)} replaced.`;
  if (await swapEntry(quiz, entry, { ...item, approved: false }, entryIfLive(actor, quiz, summary)))
    await rejectWithTwins(await loadQuiz(quiz, quiz.id), entry.item);
}

/** Takes the spare most like the entry, of those that the course has not come to ask since. */
export async function takeSpare(quiz: StoredQuiz, { item }: Entry): Promise<Item | null> {
  const jobs = await WritingJobs.find(
    { ...ofQuiz(quiz), 'spares.0': { $exists: true } },
    'task spares',
  ).lean();
  const { objectiveId, level, use } = item.tags;
  const fitting = jobs.flatMap(({ task, spares }) => {
    const isToObjectives = task.kind !== 'add' || task.brief.objectiveIds.length > 0;
    return spares.filter(
      ({ kind, tags }) =>
        (kind === item.kind || (task.kind === 'add' && task.brief.kinds.includes(item.kind))) &&
        tags.use === use &&
        (!isToObjectives || tags.objectiveId === objectiveId),
    );
  });
  if (fitting.length === 0) return null;
  const likeness = ({ kind, tags }: Item): number =>
    [kind === item.kind, tags.objectiveId === objectiveId, tags.level === level].filter(Boolean)
      .length;
  const { held, rejected } = await knownQuestions(quiz);
  const known = await QuestionSet.of([...held, ...rejected]);
  for (const spare of fitting.sort((left, right) => likeness(right) - likeness(left))) {
    if (known.findRelative(spare)) continue;
    const { itemId } = spare;
    const { modifiedCount } = await WritingJobs.updateOne(
      { ...ofQuiz(quiz), 'spares.itemId': itemId },
      { $pull: { spares: { itemId } } },
    );
    if (modifiedCount > 0) return { ...spare, createdAt: new Date() };
  }
  return null;
}
