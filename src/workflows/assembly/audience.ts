import { sum } from '../../psychometrics/arithmetic.js';
import type { Audience } from '../../psychometrics/exams/by-information.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { QuizReports } from '../../store/reports.js';
import type { CourseQuizReport } from '../reports/stored.js';

/** The class's abilities as its largest report shows them; the institution's, before there is one. */
export async function audienceOf(scope: InCourse): Promise<Audience> {
  const stored = await QuizReports.findOne({ ...inCourse(scope), converged: true }, 'reportJson')
    .sort('-students')
    .lean();
  const bars =
    stored && (JSON.parse(stored.reportJson) as CourseQuizReport).statistics.model?.abilities;
  if (!bars) return { mean: 0, sd: 1 };
  // Estimates of ability are pulled together, so only their centre is taken from the class.
  const mean =
    sum(bars.map(({ at, students }) => at * students)) / sum(bars.map(({ students }) => students));
  return { mean, sd: 1 };
}
