import { withDrift } from '../../reports/report.js';
import { ItemTags } from '../../store/item-details.js';
import { inCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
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
  // Tags change without a new calibration, so they are read now.
  const itemId = { $in: report.items.map((item) => item.itemId) };
  const [objectives, tags] = await Promise.all([
    objectivesOf(quiz),
    ItemTags.find({ ...inCourse(quiz), itemId }, 'itemId objectiveId').lean(),
  ]);
  const objectiveOf = new Map(
    tags.map((own) => [own.itemId, objectives.find(({ id }) => id === own.objectiveId)?.text]),
  );
  return {
    ...report,
    items: report.items.map((item) => ({
      ...withDrift(item, drifts[item.item]),
      objective: objectiveOf.get(item.itemId),
    })),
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
