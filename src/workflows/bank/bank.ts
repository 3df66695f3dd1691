import type { Item } from '../../domain/item.js';
import { STAFF_ROLES } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import type { Actor, NewEntry } from '../../store/audit.js';
import { Courses } from '../../store/courses.js';
import {
  asNextVersionsIn,
  findItems,
  loadVersions,
  type BankRef,
  type StoredItem,
} from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { Members } from '../../store/members.js';
import type { InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { withObjectivesIn } from '../objectives/objectives.js';
import { REPEAT_IN_COURSE, type checksInQuiz } from '../questions/checks.js';
import { addItems, checkRoomFor } from '../quizzes/entries.js';
import { listBank } from './listing.js';
import { reuseRules } from './reuse-rules.js';

/** The courses of any term in which this person is staff, the current one first. */
export async function bankCourses(actor: Actor): Promise<{ courseId: string; title: string }[]> {
  const { institutionId, personId } = actor;
  const taught = await Members.distinct('courseId', {
    institutionId,
    personId,
    role: { $in: STAFF_ROLES },
    enrolled: true,
  });
  const courses = await Courses.find(
    { institutionId, courseId: { $in: [actor.courseId, ...taught] } },
    'courseId title',
  )
    .sort('title')
    .lean();
  return courses.sort(
    (one, other) =>
      Number(other.courseId === actor.courseId) - Number(one.courseId === actor.courseId),
  );
}

/** The items that rows name, each with the key that any regrade gave it. */
export async function loadRows(scope: InCourse, rows: BankRef[]): Promise<StoredItem[]> {
  const { institutionId, courseId } = scope;
  const courseIds = [...new Set([courseId, ...rows.map((row) => row.courseId)])];
  const [items, { corrected }] = await Promise.all([
    findItems(institutionId, rows),
    reuseRules(institutionId, courseIds),
  ]);
  return items.map(corrected);
}

/** The latest version of each reusable item that holds every word, newest first. The first course asks. */
export async function searchBank(
  institutionId: string,
  courseIds: string[],
  { words = [] }: { words?: string[] },
): Promise<StoredItem[]> {
  const scope = { institutionId, courseId: courseIds[0]! };
  return loadRows(scope, await listBank(scope, courseIds, { words: words.join(' ') }));
}

/** The bank's items that the references name, in their order. It refuses rather than leave one out. */
export async function bankItems(actor: Actor, refs: BankRef[]): Promise<StoredItem[]> {
  if (refs.length === 0) throw new Problem('invalid', 'Tick at least one question.');
  const { institutionId } = actor;
  const courseIds = (await bankCourses(actor))
    .map(({ courseId }) => courseId)
    .filter((id) => id === actor.courseId || refs.some(({ courseId }) => courseId === id));
  const taught = refs.filter(({ courseId }) => courseIds.includes(courseId));
  const [found, { usable }] = await Promise.all([
    findItems(institutionId, taught),
    reuseRules(institutionId, courseIds),
  ]);
  const byId = new Map(usable(found).map((item) => [item.itemId, item]));
  return [...new Set(refs.map(({ itemId }) => itemId))].map((itemId) => {
    const item = byId.get(itemId);
    if (item) return item;
    throw new Problem(
      'conflict',
      'One of these questions is retired, or no longer in the item bank. Choose again without it.',
    );
  });
}

const check = isolated<typeof checksInQuiz>(
  new URL('../questions/checks.js', import.meta.url),
  'checksInQuiz',
);

/** Typed and imported questions are checked beside the quiz that they join, and against its course's files. */
async function checkedFor(quiz: StoredQuiz, items: Item[]): Promise<Item[]> {
  const isTyped = ({ author }: Item): boolean => author.kind === 'person';
  if (!items.some(isTyped)) return items;
  const [documents, earlier] = await Promise.all([
    storedDocuments(quiz),
    loadVersions(quiz, quiz.entries),
  ]);
  const checks = await check(documents, items, earlier);
  return items.map((item, at) => {
    const repeats = item.checks.filter((one) => one.check === REPEAT_IN_COURSE);
    return isTyped(item) ? { ...item, checks: [...checks[at]!, ...repeats] } : item;
  });
}

/**
 * Puts bank items in a quiz, and gives how many it lacked. They keep their wording ids, which ties
 * the courses' scales together.
 */
export async function reuseItems(
  quiz: StoredQuiz,
  items: Item[],
  history: NewEntry | null = null,
): Promise<number> {
  const added = items.filter(
    ({ itemId }) => !quiz.entries.some((entry) => entry.itemId === itemId),
  );
  checkRoomFor(quiz, added.length);
  const checked = await checkedFor(quiz, await withObjectivesIn(quiz, added));

  await addItems(quiz, await asNextVersionsIn(quiz, checked), false, history);
  return added.length;
}
