import { isDeepStrictEqual } from 'node:util';
import { kindOf, type KindName } from '../../domain/kinds/index.js';
import type { Fields } from '../../domain/kinds/kind.js';
import { Problem } from '../../domain/problem.js';
import { MAX_TEXT_LENGTH } from '../../domain/sizes.js';
import { counted } from '../../domain/wording.js';
import {
  answersBeside,
  layoutOf,
  storeAnswer,
  storeFlag,
  storeLateAnswer,
  storeOvertakenAnswer,
  type OfferedAnswer,
} from '../../store/answers.js';
import { timingOf } from '../../store/attempt-changes.js';
import type { StoredAttempt } from '../../store/attempts.js';
import { inCourse, type InCourse } from '../../store/model.js';
import type { Student } from './progress.js';

/** An answer given at the last moment may take this long to arrive. */
export const GRACE_MS = 2000;

export function refuseMasquerade({ masquerading }: Student): void {
  if (!masquerading) return;
  throw new Problem(
    'forbidden',
    'You are acting as this student, so you can look but not answer. Use Student View to try the quiz.',
  );
}

export function ownAttempt(
  student: Student,
  id: string,
): InCourse & Pick<StoredAttempt, 'id' | 'personId' | 'linkId'> {
  return { ...inCourse(student), id, personId: student.personId, linkId: student.link.id };
}

export const noSuchAttempt = (): Problem =>
  new Problem('not-found', 'You have no such attempt. Open the quiz again from your course.');

/** What one question's fieldset sent. */
export interface SentAnswer {
  itemId: string;
  kind: KindName;
  fields: Fields;
  answeredAt: number;
}

export interface SaveOutcome {
  /** `late`: the attempt was over, so it counts only if the instructor accepts it. */
  outcome: 'saved' | 'late';
  /** How what was typed was read: by a part's id, or by '' for the whole question. */
  remarks: Record<string, string>;
}

/** Stores one answer, in one write for the usual case. It is in time if `receivedAt` is. */
export async function saveAnswer(
  student: Student,
  attemptId: string,
  sent: SentAnswer,
  receivedAt: Date,
): Promise<SaveOutcome> {
  refuseMasquerade(student);
  const { itemId } = sent;
  const kind = kindOf(sent);
  const response = kind.parse(sent.fields);
  if (JSON.stringify(response).length > 2 * MAX_TEXT_LENGTH)
    throw new Problem('invalid', `An answer has at most ${counted(MAX_TEXT_LENGTH, 'character')}.`);
  // A clock running ahead must not lock out the student's later answers.
  const answeredAt = Math.min(sent.answeredAt, receivedAt.getTime());
  const offered = {
    attempt: ownAttempt(student, attemptId),
    kind: sent.kind,
    partIds: response === null ? [] : kind.partsIn(response),
    answer: { itemId, response, answeredAt },
    receivedAt,
  };
  const cutoff = new Date(receivedAt.getTime() - GRACE_MS);
  const counts =
    (await storeAnswer(offered, cutoff)) || (await storeOvertakenAnswer(offered, cutoff));
  if (!counts && (await keptAsLate(offered))) return { outcome: 'late', remarks: {} };
  if (response === null) return { outcome: 'saved', remarks: {} };
  const layout = kind.remark && (await layoutOf(offered));
  const remarks = {
    ...(layout && { '': kind.remark?.(response, layout) ?? '' }),
    ...kind.remarksByPart?.(response),
  };
  return { outcome: 'saved', remarks };
}

/** A flag means nothing once the attempt is over, so one that comes then is dropped. */
export async function saveFlags(
  student: Student,
  attemptId: string,
  { flag, unflag }: { flag: string[]; unflag: string[] },
): Promise<void> {
  refuseMasquerade(student);
  const attempt = ownAttempt(student, attemptId);
  let isStored = false;
  for (const itemId of [...flag, ...unflag])
    isStored = await storeFlag(attempt, itemId, flag.includes(itemId));
  if (!isStored && (await timingOf(attempt)) === null) throw noSuchAttempt();
}

/** False for an answer that only repeats, or is older than, the one that the attempt has. */
async function keptAsLate(offered: OfferedAnswer): Promise<boolean> {
  const { itemId, response, answeredAt } = offered.answer;
  const attempt = await answersBeside(offered);
  if (attempt === null) throw noSuchAttempt();
  const held = attempt.answers[itemId];
  const isRepeat =
    isDeepStrictEqual(held?.response ?? null, response) &&
    !attempt.lateAnswers.some((late) => late.itemId === itemId);
  if (isRepeat || (held && held.answeredAt >= answeredAt)) return false;
  await storeLateAnswer(offered);
  return true;
}
