// One course offers questions, and the other takes or declines them. Each then has its own copy.
import { Problem } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { Courses } from '../../store/courses.js';
import type { BankRef } from '../../store/items.js';
import { displayName, Members } from '../../store/members.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { literally } from '../../store/search.js';
import { Shares, type Share } from '../../store/shares.js';
import { copyRows } from './bulk.js';
import { listBank, type BankRow } from './listing.js';

export const MOST_COURSES_FOUND = 20;

/** Titles repeat from term to term, so a course is known by its teachers too. */
export interface KnownCourse {
  courseId: string;
  title: string;
  teachers: string[];
  openedOn: Date;
}

async function coursesWhere(
  institutionId: string,
  filter: object,
  limit = 0,
): Promise<KnownCourse[]> {
  const courses = await Courses.find({ ...filter, institutionId }, 'courseId title openedOn')
    .sort('-openedOn title')
    .limit(limit)
    .lean();
  const teachers = await Members.find({
    institutionId,
    courseId: { $in: courses.map(({ courseId }) => courseId) },
    role: 'teacher',
    enrolled: true,
  }).lean();
  return courses.map((course) => ({
    ...course,
    teachers: teachers.filter(({ courseId }) => courseId === course.courseId).map(displayName),
  }));
}

/** The institution's other courses with every word in their title, those in use first. */
export function findCourses(scope: InCourse, words: string[]): Promise<KnownCourse[]> {
  const $and = words.map((word) => ({ title: literally(word) }));
  const filter = { courseId: { $ne: scope.courseId }, $and };
  return coursesWhere(scope.institutionId, filter, MOST_COURSES_FOUND);
}

/** Gives the other course's title, and how many were offered: a retired question is not. */
export async function offer(
  scope: InCourse,
  toCourseId: string,
  rows: BankRow[],
): Promise<{ title: string; offered: number }> {
  const [to] = await coursesWhere(scope.institutionId, { courseId: toCourseId });
  if (!to || toCourseId === scope.courseId)
    throw new Problem('invalid', "Choose another of your institution's courses.");
  const refs = rows
    .filter(({ approval }) => approval !== 'retired')
    .map(({ itemId, version }) => ({ itemId, version }));
  if (refs.length === 0) throw new Problem('invalid', 'Retired questions cannot be shared.');
  const id = derivedId('share', scope.courseId, toCourseId, JSON.stringify(refs));
  await Shares.updateOne(
    { ...inCourse(scope), id },
    { $setOnInsert: { toCourseId, refs, createdAt: new Date() } },
    { upsert: true },
  );
  return { title: to.title, offered: refs.length };
}

export interface ShareSummary {
  id: string;
  count: number;
  isIncoming: boolean;
  other: KnownCourse;
}

const involving = ({ institutionId, courseId }: InCourse): object & { institutionId: string } => ({
  institutionId,
  ...{ $or: [{ courseId }, { toCourseId: courseId }] },
});

/** The offers that wait, to and from a course. */
export async function sharesOf(scope: InCourse): Promise<ShareSummary[]> {
  const shares = await Shares.aggregate<Omit<Share, 'refs'> & { count: number }>([
    { $match: involving(scope) },
    { $sort: { createdAt: 1 } },
    { $project: { id: 1, courseId: 1, toCourseId: 1, count: { $size: '$refs' } } },
  ]);
  if (shares.length === 0) return [];
  const $in = shares.flatMap(({ courseId, toCourseId }) => [courseId, toCourseId]);
  const courses = await coursesWhere(scope.institutionId, { courseId: { $in } });
  return shares.flatMap(({ id, count, courseId, toCourseId }) => {
    const isIncoming = toCourseId === scope.courseId;
    const other = courses.find((one) => one.courseId === (isIncoming ? courseId : toCourseId));
    return other ? { id, count, isIncoming, other } : [];
  });
}

/** The offered versions, but for those that their course has retired since. */
export async function offeredTo(scope: InCourse, id: string): Promise<BankRef[]> {
  const { institutionId, courseId: toCourseId } = scope;
  const share = await Shares.findOne({ institutionId, toCourseId, id }).lean();
  if (share === null) throw new Problem('not-found', 'This offer has been answered or withdrawn.');
  const { courseId, refs } = share;
  const inUse = new Set((await listBank(share, [courseId], {})).map(({ itemId }) => itemId));
  return refs.filter(({ itemId }) => inUse.has(itemId)).map((ref) => ({ ...ref, courseId }));
}

/** Declines an offer, or withdraws it. False if it no longer waited. */
export async function endShare(scope: InCourse, id: string): Promise<boolean> {
  return (await Shares.deleteOne({ ...involving(scope), id })).deletedCount > 0;
}

export async function acceptShare(
  scope: InCourse,
  id: string,
): Promise<{ added: number; held: number }> {
  const refs = await offeredTo(scope, id);
  const added = await copyRows(scope, refs);
  await endShare(scope, id);
  return { added, held: refs.length - added };
}
