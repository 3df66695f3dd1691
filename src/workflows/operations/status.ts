import { CourseCalibrations } from '../../store/calibrations.js';
import { Courses } from '../../store/courses.js';
import { Grades, type GradeState } from '../../store/grades.js';
import { Institutions } from '../../store/institutions.js';
import { jobsOf, type JobCount } from '../../store/queue.js';
import { spendByCourse } from '../authoring/budget.js';

const MOST_LISTED = 20;

/** How an institution's background work is going. It names courses, never people. */
export interface Operations {
  lastNightAt: Date | null;
  hasOwnPretest: boolean;
  jobs: JobCount[];
  failedCourses: string[];
  /** Grades that are not in the gradebook, by course and cause. */
  grades: { course: string; state: GradeState; reason: string | null; count: number }[];
  tokens: number;
  spend: { course: string; tokens: number }[];
}

export async function operationsOf(institutionId: string): Promise<Operations> {
  const [institution, jobs, failed, grades, spend] = await Promise.all([
    Institutions.findOne({ id: institutionId }).orFail().lean(),
    jobsOf(institutionId),
    CourseCalibrations.distinct('courseId', { institutionId, state: 'failed' }),
    Grades.aggregate<{
      _id: { courseId: string; state: GradeState; reason: string | null };
      count: number;
    }>([
      { $match: { institutionId, state: { $in: ['sending', 'refused', 'edited', 'cleared'] } } },
      {
        $group: {
          _id: { courseId: '$courseId', state: '$state', reason: '$reason' },
          count: { $sum: 1 },
        },
      },
      { $sort: { count: -1 } },
      { $limit: MOST_LISTED },
    ]),
    spendByCourse(institutionId),
  ]);
  const listed = spend.slice(0, MOST_LISTED);
  const courseId = {
    $in: [...failed, ...[...grades.map(({ _id }) => _id), ...listed].map((row) => row.courseId)],
  };
  const courses = await Courses.find({ institutionId, courseId }, 'courseId title').lean();
  const titleOf = (id: string): string =>
    courses.find((course) => course.courseId === id)?.title ?? '';
  return {
    lastNightAt: institution.lastNightAt,
    hasOwnPretest: Boolean(institution.pretest),
    jobs,
    failedCourses: failed.map(titleOf),
    grades: grades.map(({ _id, count }) => ({ ..._id, course: titleOf(_id.courseId), count })),
    tokens: spend.reduce((total, { tokens }) => total + tokens, 0),
    spend: listed.map(({ courseId, tokens }) => ({ course: titleOf(courseId), tokens })),
  };
}
