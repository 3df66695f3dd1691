// Adds forms to a quiz, and says who sits them.
import type { FormRole } from '../../domain/forms.js';
import { naturalOrder } from '../../domain/natural-order.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import { counted } from '../../domain/wording.js';
import { countSubmitted, isAnyOpen } from '../../store/attempts.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { formAttemptsOf } from '../../store/form-attempts.js';
import { displayName, Members, type Member } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import {
  loadForms,
  loadQuiz,
  ofQuiz,
  quizFilter,
  Quizzes,
  withEntryOf,
  type StoredQuiz,
} from '../../store/quizzes.js';
import { refuseUnlessSeesEveryone, studentsSeenBy } from '../grades/students-seen.js';
import { createQuiz } from '../quizzes/drafts.js';
import { entryIfLive } from '../quizzes/entries.js';
import { settingsLike } from '../quizzes/like.js';
import { changeSettings } from '../quizzes/settings.js';
import { relativesOf } from '../taking/relatives.js';
import { hasItsQuestions, originalMap, mapOf } from './item-map.js';
import type { Contents } from './plan.js';

const MOST_FORMS = 6;
const HAS_VERSION = 'This quiz already has a version B.';

export function checkRoomForForm({ forms, isPretest }: StoredQuiz, role: FormRole): void {
  if (isPretest) throw new Problem('conflict', 'A pre-test is the same for everyone.');
  if (role === 'version' && forms.some((form) => form.role === role))
    throw new Problem('conflict', HAS_VERSION);
  if (forms.length >= MOST_FORMS)
    throw new Problem('conflict', `A quiz has at most ${MOST_FORMS} other forms.`);
}

/** Version B is dealt at once, unless it needs work or the class has begun. */
async function canDealAtOnce(
  original: StoredQuiz,
  { blueprint, entries }: Contents,
): Promise<boolean> {
  if (blueprint.short.length > 0 || entries.some(({ approved }) => !approved)) return false;
  return !(await isAnyOpen(ofQuiz(original))) && (await countSubmitted(ofQuiz(original))) === 0;
}

/** A make-up starts without dates, and version B as the original stands. Gives the form's id. */
export async function addForm(
  actor: Actor,
  originalId: string,
  role: FormRole,
  contents: Contents,
): Promise<string> {
  const original = await loadQuiz(actor, originalId);
  const { settings, allowances, publishedAt, assignmentFoundAt, awaitsDates } = original;
  const isVersion = role === 'version';
  const number = original.forms.filter((form) => form.role === role).length + 1;
  const name = isVersion ? 'version B' : number === 1 ? 'make-up' : `make-up ${number}`;
  const form = await createQuiz(actor, `${original.title.slice(0, 185).toWellFormed()} (${name})`, {
    ...contents,
    formOf: { quizId: originalId, role },
    ...(isVersion
      ? { settings, allowances, publishedAt, assignmentFoundAt, awaitsDates }
      : { settings: settingsLike(settings) }),
  });
  const isListed = await updateWithHistory(
    entryIfLive(actor, original, `Made ${isVersion ? name : 'a make-up'}.`),
    Quizzes,
    { ...quizFilter(original), ...(isVersion && { 'forms.role': { $ne: role } }) },
    {
      $push: { forms: { quizId: form.id, role } },
      ...(isVersion && { $set: { dealsVersions: await canDealAtOnce(original, contents) } }),
    },
  );
  if (isListed) return form.id;
  await Quizzes.deleteOne(quizFilter(form));
  throw new Problem('conflict', isVersion ? HAS_VERSION : 'This quiz has been deleted.');
}

/** The numbers of a form's questions that another form has, or has a relative of. */
export async function sharedQuestions(form: StoredQuiz, forms: StoredQuiz[]): Promise<number[]> {
  const relativesIn = await relativesOf(form, form.entries);
  const shared = await relativesIn(
    forms.flatMap(({ id, entries }) => (id === form.id ? [] : entries)),
  );
  return form.entries.flatMap(({ itemId }, at) => (shared.has(itemId) ? at + 1 : []));
}

/** `asItIs` is the instructor's word that it may fall short of the blueprint. */
async function refuseUnready(
  form: StoredQuiz,
  forms: StoredQuiz[],
  asItIs: boolean,
): Promise<void> {
  const shared = await sharedQuestions(form, forms);
  if (shared.length > 0) {
    throw new Problem(
      'conflict',
      `Another form gives away question ${shared.join(', ')} of “${form.title}”. Swap it under Blueprint first.`,
    );
  }
  const approved = approvedEntries(form);
  if (approved.length === 0) throw new Problem('conflict', 'Approve its questions first.');
  const map = await mapOf({ ...form, entries: approved }, await originalMap(forms[0]!));
  if (asItIs || hasItsQuestions(map)) return;
  throw new Problem(
    'conflict',
    'Its approved questions do not meet the blueprint. Fill and approve it first, or tick “Give it as it is”.',
  );
}

export async function dealVersions(
  actor: Actor,
  quiz: StoredQuiz,
  { deals, asItIs }: { deals: boolean; asItIs: boolean },
): Promise<void> {
  await refuseUnlessSeesEveryone(actor, 'Versions reach');
  const forms = await loadForms(quiz);
  const version = forms.find(({ formOf }) => formOf?.role === 'version');
  if (version === undefined) throw new Problem('not-found', 'This quiz has no version B.');
  if (deals) await refuseUnready(version, forms, asItIs);
  await updateWithHistory(
    historyEntry(
      actor,
      forms[0].id,
      deals ? 'Began to deal version B.' : 'Stopped dealing version B.',
    ),
    Quizzes,
    { ...quizFilter(forms[0]), dealsVersions: !deals },
    { $set: { dealsVersions: deals } },
  );
}

/** The students whom this member of staff can name, by name. */
export async function studentsToName(actor: Actor): Promise<Member[]> {
  const filter = { ...inCourse(actor), role: { $in: ['student', 'test-student'] as const } };
  const [members, seen] = await Promise.all([Members.find(filter).lean(), studentsSeenBy(actor)]);
  return members
    .filter(({ personId, enrolled }) => enrolled && seen.has(personId))
    .sort((one, other) => naturalOrder.compare(displayName(one), displayName(other)));
}

function seat(
  actor: Actor,
  original: StoredQuiz,
  sitter: { personId: string; quizId: string | null },
  summary: string,
): Promise<boolean> {
  return updateWithHistory(
    historyEntry(actor, original.id, summary, sitter.personId),
    Quizzes,
    quizFilter(original),
    [{ $set: { sitters: withEntryOf('sitters', sitter) } }],
  );
}

export interface Giving {
  personIds: string[];
  opensAt: Date | null;
  closesAt: Date;
  asItIs: boolean;
}

/** Sets a make-up's dates, and gives it to more students. Gives how many it is new to. */
export async function giveMakeUp(actor: Actor, form: StoredQuiz, giving: Giving): Promise<number> {
  if (form.formOf?.role !== 'make-up') throw new Problem('not-found', 'This is not a make-up.');
  const forms = await loadForms(form);
  const [original] = forms;
  if (original.publishedAt === null)
    throw new Problem(
      'conflict',
      'Publish the original first: a make-up opens from its assignment.',
    );
  const [students, sittings] = await Promise.all([studentsToName(actor), formAttemptsOf(original)]);
  const hasIt = (personId: string): boolean =>
    original.sitters.some((one) => one.personId === personId && one.quizId === form.id);
  const named = [...new Set(giving.personIds)].filter((personId) => !hasIt(personId));
  if (named.length === 0 && form.publishedAt === null)
    throw new Problem('invalid', 'Tick at least one student.');
  for (const personId of named) {
    const student = students.find((one) => one.personId === personId);
    if (!student)
      throw new Problem('conflict', 'One of these is no longer a student of this course.');
    if (sittings.some((one) => one.personId === personId && one.submittedAt === null)) {
      throw new Problem(
        'conflict',
        `${displayName(student)} has an attempt under way. Wait for it, or submit it for them under Grades.`,
      );
    }
  }
  const { opensAt, closesAt } = giving;
  if (named.length > 0) {
    if (sittings.some(({ quizId, keysSeenAt }) => quizId === form.id && keysSeenAt))
      throw new Problem(
        'conflict',
        "A student has seen this make-up's right answers. Make another.",
      );
    if (closesAt <= new Date())
      throw new Problem('invalid', 'Give a closing time that is still to come.');
    await refuseUnready(form, forms, giving.asItIs);
  }
  await changeSettings(actor, form, form.title, { ...form.settings, opensAt, closesAt });
  // Before any student has it, so that it can no longer be deleted and holds its questions back.
  const now = form.publishedAt ?? new Date();
  const { matchedCount } = await Quizzes.updateOne(quizFilter(form), {
    publishedAt: now,
    assignmentFoundAt: now,
  });
  if (matchedCount === 0) throw new Problem('not-found', 'This make-up has been deleted.');
  for (const personId of named)
    await seat(actor, original, { personId, quizId: form.id }, `Gave them “${form.title}”.`);
  return named.length;
}

/** The student has the original again. */
export async function takeBack(actor: Actor, form: StoredQuiz, personId: string): Promise<void> {
  const [original] = await loadForms(form);
  if (!original.sitters.some((one) => one.personId === personId && one.quizId === form.id))
    throw new Problem('conflict', 'This student does not have this make-up.');
  const begun = (await formAttemptsOf(original, { personId })).filter(
    (one) => one.quizId === form.id,
  );
  if (begun.length > 0)
    throw new Problem(
      'conflict',
      `They have made ${counted(begun.length, 'attempt')} at it, so it stays theirs.`,
    );
  await seat(actor, original, { personId, quizId: null }, `Took back “${form.title}”.`);
}
