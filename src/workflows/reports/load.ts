import { withDrift } from '../../reports/report.js';
import { ofQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { InstitutionSummaries, QuizReports, type StoredQuizReport } from '../../store/reports.js';
import type { CourseQuizReport, Drifts, InstitutionSummary } from './stored.js';

export interface LoadedReport extends CourseQuizReport {
  readAt: Date;
  change: StoredQuizReport['change'];
  /** How many other courses share this one's scale; null until that is worked out. */
  linkedCourses: number | null;
}

export async function loadReport(quiz: StoredQuiz): Promise<LoadedReport | null> {
  const stored = await QuizReports.findOne(ofQuiz(quiz), '-poolingJson -draws').lean();
  if (stored === null) return null;
  const report = JSON.parse(stored.reportJson) as CourseQuizReport;
  const drifts = JSON.parse(stored.driftJson ?? '{}') as Drifts;
  return {
    ...report,
    items: report.items.map((item) => withDrift(item, drifts[item.item])),
    readAt: stored.readAt,
    change: stored.change,
    linkedCourses: stored.linkedCourses ?? null,
  };
}

export async function loadSummary(
  institutionId: string,
): Promise<(InstitutionSummary & { computedAt: Date }) | null> {
  const stored = await InstitutionSummaries.findOne({ institutionId }).lean();
  return (
    stored && {
      ...(JSON.parse(stored.summaryJson) as InstitutionSummary),
      computedAt: stored.computedAt,
    }
  );
}
