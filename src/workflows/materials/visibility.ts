import { restrictionAt } from '../../domain/availability.js';
import { Materials } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';

/** Those of the document paths that every student could open, as of the latest listing. */
export async function studentVisiblePaths(scope: InCourse, paths: string[]): Promise<Set<string>> {
  const records = await Materials.find({ ...inCourse(scope), documentPaths: { $in: paths } })
    .select('availability documentPaths')
    .lean();
  const now = new Date();
  const open = records.filter(({ availability }) => restrictionAt(now, availability) === null);
  const visible = new Set(open.flatMap(({ documentPaths }) => documentPaths));
  return new Set(paths.filter((path) => visible.has(path)));
}

/** Those of the paths that were never read in this course, as after a copy. */
export async function unreadPaths(scope: InCourse, paths: string[]): Promise<Set<string>> {
  const filter = { ...inCourse(scope), documentPaths: { $in: paths } };
  const read = new Set(await Materials.distinct('documentPaths', filter));
  return new Set(paths.filter((path) => !read.has(path)));
}
