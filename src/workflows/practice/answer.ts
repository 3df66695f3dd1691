import { isDeepStrictEqual } from 'node:util';
import { kindOf } from '../../domain/kinds/index.js';
import type { Fields } from '../../domain/kinds/kind.js';
import { creditNow, type PracticeStep } from '../../domain/practice/step.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { derivedId } from '../../plumbing/ids.js';
import type { Actor } from '../../store/audit.js';
import { findStep, insertStep } from '../../store/practice-steps.js';
import { withCredit } from './credit.js';
import { deal, type Dealt } from './deal.js';
import { resumeSitting, type PracticeSitting } from './sitting.js';

/** More than any box on the page takes. */
const LONGEST_ANSWER = 5000;

export interface SentStep extends Pick<Dealt, 'count' | 'fingerprint'> {
  itemId: string;
  /** Null asks to be shown the answer. */
  fields: Fields | null;
}

export type StepResult =
  /** `wasAnswered`: they had already given another answer, which is the one that stands. */
  | { is: 'marked'; dealt: Dealt; step: PracticeStep; wasAnswered: boolean }
  | { is: 'blank'; dealt: Dealt }
  /** It was edited, or taken out of practice, after it was dealt. Nothing may be shown of it. */
  | { is: 'withdrawn' };

/** Marks and stores an answer. Sending it again changes nothing, and gives the same result. */
export async function answerStep(
  student: Actor & { masquerading: boolean },
  sent: SentStep,
): Promise<{ sitting: PracticeSitting; outcome: StepResult }> {
  const { personId, masquerading } = student;
  if (masquerading)
    throw new Problem(
      'forbidden',
      'You are acting as this student, so you can look but not answer.',
    );
  const sitting = await resumeSitting(student, sent.count);
  const offered = sitting.available.find(({ itemId }) => itemId === sent.itemId);
  const dealt = offered && (await deal(personId, sitting.pool, offered, sent.count));
  if (dealt?.fingerprint !== sent.fingerprint) return { sitting, outcome: { is: 'withdrawn' } };

  const { item, layout } = dealt;
  const kind = kindOf(item);
  const response = sent.fields && kind.parse(sent.fields);
  if (sent.fields && response === null) return { sitting, outcome: { is: 'blank', dealt } };
  if (JSON.stringify(response).length > LONGEST_ANSWER)
    throw new Problem('invalid', `An answer has at most ${counted(LONGEST_ANSWER, 'character')}.`);
  if (response !== null && !kind.partsIn(response).every((id) => layout.order.includes(id)))
    throw new Problem('invalid', 'That is not one of the options. Open practice again.');

  const { itemId, version, wordingId } = item;
  const fresh: PracticeStep = {
    id: derivedId(sent.count, sent.fingerprint),
    ...{ personId, itemId, version, wordingId, layout, response },
    credit: response === null ? 0 : (kind.credit(item.key, response, layout) ?? 0),
    answeredAt: new Date(),
  };
  let step = fresh;
  async function store(): Promise<void> {
    const first = (await insertStep(student, fresh)) ? null : await findStep(student, fresh.id);
    if (first) step = { ...first, credit: creditNow(first, item) };
    sitting.add(step);
  }
  await withCredit(student, sitting, store);
  const wasAnswered = !isDeepStrictEqual(step.response, response);
  return { sitting, outcome: { is: 'marked', dealt, step, wasAnswered } };
}
