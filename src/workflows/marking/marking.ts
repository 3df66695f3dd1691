// Marking by hand, one question at a time across the class.
import type { HandMark, ShownItem } from '../../domain/attempt.js';
import { groupBy } from '../../domain/grouping.js';
import type { VersionRef } from '../../domain/item.js';
import { ID } from '../../domain/kinds/kind.js';
import { Problem } from '../../domain/problem.js';
import { creditOf, markInForce, type Credit } from '../../domain/scoring.js';
import { counted } from '../../domain/wording.js';
import { derivedId } from '../../plumbing/ids.js';
import { eachAttempt } from '../../store/attempts.js';
import { historyEntry, type Actor } from '../../store/audit.js';
import { answersToMark, storeMark, type AnswerToMark } from '../../store/marks.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { questionNumber } from '../quizzes/entries.js';

export interface MarkingRow extends AnswerToMark {
  item: ShownItem;
  credit: Credit;
  mark: HandMark | undefined;
}

export async function markingRows(
  quiz: StoredQuiz,
  itemId: string,
  sees: (personId: string) => boolean,
): Promise<MarkingRow[]> {
  if (!ID.test(itemId)) return [];
  const attempts = await answersToMark(ofQuiz(quiz), itemId);
  // Mixed again for each question, so that one known answer does not name the writer of the others.
  const placeOf = new Map(attempts.map(({ id }) => [id, derivedId(id, itemId)]));
  return attempts
    .filter(({ personId }) => sees(personId))
    .sort((one, other) => (placeOf.get(one.id)! < placeOf.get(other.id)! ? -1 : 1))
    .map((attempt) => {
      const item = attempt.shown[0]!;
      return {
        ...attempt,
        item,
        credit: creditOf(attempt, item, quiz.regrades),
        mark: markInForce(attempt, itemId),
      };
    });
}

export interface MarkingProgress {
  answers: number;
  unmarked: number;
  byHand: number;
}

/** For each question that a submitted attempt showed, by its id. */
export async function markingProgress(
  quiz: StoredQuiz,
  sees: (personId: string) => boolean,
): Promise<Map<string, MarkingProgress & VersionRef>> {
  const progress = new Map<string, MarkingProgress & VersionRef>();
  for await (const attempt of eachAttempt(ofQuiz(quiz))) {
    if (attempt.submittedAt === null || !sees(attempt.personId)) continue;
    for (const item of attempt.shown) {
      const { itemId, version } = item;
      const counts = progress.get(itemId) ?? {
        itemId,
        version,
        answers: 0,
        unmarked: 0,
        byHand: 0,
      };
      progress.set(itemId, counts);
      counts.answers++;
      if (creditOf(attempt, item, quiz.regrades) === 'unmarked') counts.unmarked++;
      if (typeof markInForce(attempt, itemId)?.credit === 'number') counts.byHand++;
    }
  }
  return progress;
}

/** The lines of the comments given on this question, the most used first. */
export function usedComments(rows: MarkingRow[]): string[] {
  const comments = rows.flatMap(({ mark }) => mark?.comment.split('\n').filter(Boolean) ?? []);
  return [...groupBy(comments, (comment) => comment).values()]
    .sort((one, other) => other.length - one.length)
    .map(([comment]) => comment);
}

/** `marks` of null hands the answer back to the key. */
export async function markAnswer(
  actor: Actor,
  quiz: StoredQuiz,
  row: MarkingRow,
  marks: number | null,
  comment: string,
): Promise<void> {
  const { itemId, points } = row.item;
  if (marks !== null && marks > points)
    throw new Problem('invalid', `This question has at most ${counted(points, 'mark')}.`);
  const credit = marks === null ? null : points === 0 ? 1 : marks / points;
  if (credit === (row.mark?.credit ?? null) && comment === (row.mark?.comment ?? '')) return;
  const answeredAt = row.answers[itemId]?.answeredAt ?? null;
  const number = questionNumber(quiz, itemId);
  // Without the mark itself, since a student can download their entries before scores are released.
  const summary = `Marked ${number ? `question ${number}` : 'a removed question'} of attempt ${row.number} by hand.`;
  const mark = { itemId, answeredAt, credit, comment, by: actor.personId, at: new Date() };
  if (await storeMark(historyEntry(actor, quiz.id, summary, row.personId), row.id, mark)) return;
  throw new Problem(
    'conflict',
    'This attempt has just been reopened or changed. Look at it again.',
  );
}
