import { Problem } from '../../domain/problem.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { derivedId } from '../../plumbing/ids.js';
import { historyEntry, updateWithHistory, type Actor } from '../../store/audit.js';
import { courseIdOf, Courses, type Course } from '../../store/courses.js';
import { faultsFound } from '../../store/item-reviews.js';
import { asNextVersionsIn, insertItems, loadItems } from '../../store/items.js';
import { Links, type Link } from '../../store/links.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { loadForms, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { bankCourses } from '../bank/bank.js';
import { inheritObjectives, withObjectivesIn } from '../objectives/objectives.js';

/** No link can rightly name a draft, or a form of another quiz. */
const WAS_SENT = [
  { publishedAt: { $ne: null }, formOf: null },
  { assignmentRequestedAt: { $ne: null } },
];

/** Links keep naming the first quiz through any chain of copies, so each copy's id derives from it. */
export const copyIdIn = (courseId: string, namedQuizId: string): string =>
  derivedId('copy', courseId, namedQuizId);

/** The questions, corrected keys and settings come along. Attempts, dates and extensions do not. */
async function copyAs(
  target: InCourse,
  id: string,
  source: StoredQuiz,
  differences: Partial<StoredQuiz>,
): Promise<void> {
  const { institutionId, courseId } = target;
  const faults = await faultsFound(institutionId);
  await inheritObjectives(target, source);
  const held = await withObjectivesIn(target, await loadItems(source, source.entries));
  const items = await asNextVersionsIn(
    target,
    held.map((item) => corrected(item, source.regrades)),
  );
  await insertItems(target, items);
  const entries = source.entries.map((entry, at) => {
    const item = items[at]!;
    // A question that had to be credited or dropped needs another look before it is used again.
    const isSound = !faults.include(item) && ruleFor(item, source.regrades).kind === 'rekey';
    return { ...entry, version: item.version, approved: entry.approved && isSound };
  });
  const copy = {
    courseId,
    title: source.title,
    isPretest: source.isPretest,
    sections: source.sections,
    blueprint: source.blueprint,
    entries,
    settings: { ...source.settings, opensAt: null, closesAt: null },
    awaitsDates:
      source.awaitsDates || (source.settings.opensAt ?? source.settings.closesAt) !== null,

    publishedAt: new Date(),
    assignmentFoundAt: new Date(),
    createdAt: new Date(),
    copiedFrom: { courseId: source.courseId, quizId: source.id },
    ...differences,
  };
  await Quizzes.updateOne({ institutionId, id }, { $setOnInsert: copy }, { upsert: true });
}

/** Its forms come too. A make-up is a draft again, with no students. */
async function copyInto(
  target: InCourse,
  namedQuizId: string,
  source: StoredQuiz,
): Promise<string> {
  const id = copyIdIn(target.courseId, namedQuizId);
  const [, ...others] = await loadForms(source);
  const forms = others.map((form) => ({
    quizId: copyIdIn(target.courseId, form.id),
    role: form.formOf!.role,
  }));
  if (forms.length > 0 && (await Quizzes.exists({ ...inCourse(target), id }))) return id;
  for (const [at, { quizId, role }] of forms.entries()) {
    await copyAs(target, quizId, others[at]!, {
      formOf: { quizId: id, role },
      ...(role === 'make-up' && { publishedAt: null, assignmentFoundAt: null, awaitsDates: false }),
    });
  }
  await copyAs(target, id, source, { forms, dealsVersions: source.dealsVersions });
  return id;
}

/** The quiz that a link's launch may open in this course, copying it if the course was copied. */
export async function resolveQuiz(
  course: Course,
  namedQuizId: string,
  hasOurLineItem: () => Promise<boolean>,
): Promise<Pick<Link, 'quizId' | 'awaitsCourseId'>> {
  const { institutionId, issuer, courseId } = course;
  const ancestors = course.history.map((lmsId) => courseIdOf(institutionId, issuer, lmsId));
  const ids = [courseId, ...ancestors].map((id) => copyIdIn(id, namedQuizId));
  const quizzes = await Quizzes.find({
    institutionId,
    id: { $in: [namedQuizId, ...ids] },
    $or: WAS_SENT,
  }).lean();
  const quizIn = (id: string): StoredQuiz | undefined =>
    quizzes.find((quiz) => quiz.courseId === id);

  const own = quizIn(courseId);
  if (own) return { quizId: own.id, awaitsCourseId: null };
  const inherited = ancestors.map(quizIn).find((quiz) => quiz !== undefined);
  // A Canvas teacher can type any history into a link, so the line item must bear it out.
  if (inherited && (await hasOurLineItem())) {
    return { quizId: await copyInto(course, namedQuizId, inherited), awaitsCourseId: null };
  }
  return { quizId: null, awaitsCourseId: (inherited ?? quizzes[0])?.courseId ?? null };
}

/**
 * The waiting link's quiz as it stands in each course that this person teaches, newest first.
 * An import does not say which of them it came from.
 */
export async function sourcesFor(
  actor: Actor,
  link: Link,
): Promise<{ quiz: StoredQuiz; course: string }[]> {
  const { institutionId, namedQuizId, awaitsCourseId } = link;
  const isAsked = actor.courseId === link.courseId || actor.courseId === awaitsCourseId;
  if (awaitsCourseId === null || !isAsked) return [];
  const taught = await bankCourses(actor);
  const ids = [namedQuizId, ...taught.map(({ courseId }) => copyIdIn(courseId, namedQuizId))];
  const quizzes = await Quizzes.find({ institutionId, id: { $in: ids }, $or: WAS_SENT })
    .sort('-createdAt')
    .lean();
  return quizzes.flatMap((quiz) =>
    taught.flatMap(({ courseId, title }) =>
      courseId === quiz.courseId ? { quiz, course: title } : [],
    ),
  );
}

/** An instructor of a source course answers a waiting link, from either course. */
export async function answerCopyRequest(
  actor: Actor,
  linkId: string,
  { allow, fromCourseId }: { allow: boolean; fromCourseId: string },
): Promise<void> {
  const link = await Links.findOne({ institutionId: actor.institutionId, id: linkId }).lean();
  const sources = link ? await sourcesFor(actor, link) : [];
  const source = sources.find(({ quiz }) => quiz.courseId === fromCourseId)?.quiz;
  if (!link || !source) {
    throw new Problem('not-found', 'No copy of one of your quizzes is waiting for this answer.');
  }
  const { namedQuizId } = link;
  const quizId = allow ? await copyInto(link, namedQuizId, source) : null;
  const inSource = { ...actor, courseId: fromCourseId };
  await updateWithHistory(
    allow ? historyEntry(inSource, source.id, 'Allowed another course a copy.') : null,
    Links,
    { ...inCourse(link), namedQuizId },
    { $set: { quizId, awaitsCourseId: null, copyRefused: !allow } },
  );
}

/** The other courses' assignments that wait for a copy of one of this course's quizzes. */
export async function copyRequestsTo({
  institutionId,
  courseId,
}: InCourse): Promise<{ id: string; quiz?: string; course?: string }[]> {
  const links = await Links.find({ institutionId, awaitsCourseId: courseId }).lean();
  const asking = await Courses.find({
    institutionId,
    courseId: { $in: links.map((link) => link.courseId) },
  }).lean();
  const quizzes = await Quizzes.find(
    { institutionId, id: { $in: links.map((link) => link.namedQuizId) } },
    'id title',
  ).lean();
  return links.map((link) => ({
    id: link.id,
    // Not the link's own title, which the asking course can word as it likes.
    quiz: quizzes.find(({ id }) => id === link.namedQuizId)?.title,
    course: asking.find((course) => course.courseId === link.courseId)?.title,
  }));
}
