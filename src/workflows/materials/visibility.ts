import { restrictionAt } from '../../domain/availability.js';
import { Materials } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';

interface Sources {
  /** Those that every student could open, as of the latest listing. */
  visible: Set<string>;
  /** Those that were never read in this course, as after a copy. */
  unread: Set<string>;
}

/** What the course knows of some document paths. */
export async function sourcesAmong(scope: InCourse, paths: string[]): Promise<Sources> {
  const filter = { ...inCourse(scope), documentPaths: { $in: paths } };
  const records =
    paths.length > 0 ? await Materials.find(filter, 'availability documentPaths').lean() : [];
  const now = new Date();
  const open = records.filter(({ availability }) => restrictionAt(now, availability) === null);
  const read = new Set(records.flatMap(({ documentPaths }) => documentPaths));
  const visible = new Set(open.flatMap(({ documentPaths }) => documentPaths));
  return {
    visible: new Set(paths.filter((path) => visible.has(path))),
    unread: new Set(paths.filter((path) => !read.has(path))),
  };
}

export const studentVisiblePaths = async (scope: InCourse, paths: string[]): Promise<Set<string>> =>
  (await sourcesAmong(scope, paths)).visible;

export const unreadPaths = async (scope: InCourse, paths: string[]): Promise<Set<string>> =>
  (await sourcesAmong(scope, paths)).unread;
