// Marking by hand, one question at a time across the class.
import type { HandMark, ShownItem } from '../../domain/attempt.js';
import { groupBy } from '../../domain/grouping.js';
import type { VersionRef } from '../../domain/item.js';
import { ID } from '../../domain/kinds/kind.js';
import { Problem } from '../../domain/problem.js';
import { creditOf, markInForce, type Credit } from '../../domain/scoring.js';
import { counted } from '../../domain/wording.js';
import { derivedId } from '../../plumbing/ids.js';
import { SUBMITTED } from '../../store/attempts.js';
import { historyEntry, type Actor } from '../../store/audit.js';
import {
  answersToMark,
  eachInOutline,
  storeMark,
  timesShown,
  type AnswerToMark,
} from '../../store/marks.js';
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

/** For each question that a submitted attempt showed. */
export async function markingProgress(
  quiz: StoredQuiz,
  sees: (personId: string) => boolean,
): Promise<(MarkingProgress & VersionRef)[]> {
  const ids: string[] = [];
  const [unmarked, byHand] = [new Map<string, number>(), new Map<string, number>()];
  const add = (counts: Map<string, number>, itemId: string): unknown =>
    counts.set(itemId, (counts.get(itemId) ?? 0) + 1);
  for await (const attempt of eachInOutline({ ...ofQuiz(quiz), ...SUBMITTED })) {
    if (!sees(attempt.personId)) continue;
    ids.push(attempt.id);
    for (const item of attempt.shown) {
      if (creditOf(attempt, item, quiz.regrades) === 'unmarked') add(unmarked, item.itemId);
      if (typeof markInForce(attempt, item.itemId)?.credit === 'number') add(byHand, item.itemId);
    }
  }
  return (await timesShown(quiz, ids)).map(({ itemId, version, times }) => ({
    ...{ itemId, version, answers: times },
    unmarked: unmarked.get(itemId) ?? 0,
    byHand: byHand.get(itemId) ?? 0,
  }));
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
