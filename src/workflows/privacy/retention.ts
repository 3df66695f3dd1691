import { log } from '../../plumbing/log.js';
import { settings } from '../../plumbing/settings.js';
import { Courses, type Course } from '../../store/courses.js';
import { inCourse } from '../../store/model.js';
import { gradesOwed } from './owed.js';
import { removeAll, studentsOf } from './selections.js';

const DAY_MS = 24 * 3600_000;

/** Not opened for this many whole days, and opened or collected since its students were last removed. */
function idleFor(days: number): object {
  return {
    openedOn: { $lte: new Date(Date.now() - (days + 1) * DAY_MS) },
    $expr: {
      $lte: ['$studentsRemovedAt', { $max: [{ $add: ['$openedOn', DAY_MS] }, '$collectedAt'] }],
    },
  };
}

export function idleCourses(institutionId: string, days: number): Promise<Course[]> {
  return Courses.find({ institutionId, ...idleFor(days) })
    .sort('openedOn')
    .lean();
}

/** Removes students' data from idle courses, if the operator has set how long to keep it. */
export async function applyRetention(institutionId: string): Promise<void> {
  const days = settings().STUDENT_DATA_DAYS;
  if (days === undefined) return;
  for (const course of (await idleCourses(institutionId, days)).map(inCourse)) {
    if ((await gradesOwed(course)) > 0) {
      log.warn(course, "An idle course keeps its students' data, because grades are owed");
      continue;
    }
    // The roster is no longer read at night. It may also have been opened since the list was made.
    const stillIdle = { ...course, ...idleFor(days) };
    const { matchedCount } = await Courses.updateOne(stillIdle, { responsesChangedAt: null });
    if (matchedCount === 0) continue;
    await removeAll(studentsOf(course));
    await Courses.updateOne(course, { studentsRemovedAt: new Date() });
    log.info(course, "Removed an idle course's student data");
  }
}
