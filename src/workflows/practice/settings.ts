import type { Participation } from '../../domain/practice/practice.js';
import { counted } from '../../domain/wording.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { addPractice, CoursePractice, type Practice } from '../../store/course-practice.js';
import { inCourse } from '../../store/model.js';
import { oweCreditToAll } from './credit.js';

async function change<Field extends 'isOpen' | 'credit'>(
  actor: Actor,
  field: Field,
  value: Practice[Field],
  summary: string,
): Promise<void> {
  await addPractice(actor);
  await updateWithHistory(
    historyEntry(actor, null, summary),
    CoursePractice,
    { ...inCourse(actor), [field]: { $ne: value } },
    { $set: { [field]: value } },
  );
}

export const setOpen = (actor: Actor, isOpen: boolean): Promise<void> =>
  change(actor, 'isOpen', isOpen, isOpen ? 'Opened practice.' : 'Closed practice.');

export async function setCredit(actor: Actor, credit: Participation | null): Promise<void> {
  const summary = credit
    ? `Gave ${counted(credit.points, 'point')} for ${counted(credit.questions, 'practice answer')}.`
    : 'Stopped giving credit for practice.';
  await change(actor, 'credit', credit, summary);
  await oweCreditToAll(actor);
}
