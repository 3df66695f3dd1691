import { groupBy } from '../../domain/grouping.js';
import { eachInTurns } from '../../domain/turns.js';
import { counted } from '../../domain/wording.js';
import { estimateFrom, sum } from '../../psychometrics/arithmetic.js';
import { sharedScales } from '../../psychometrics/scales.js';
import { Comparer } from '../../reports/comparison.js';
import { explain, urgencyOf } from '../../reports/flags.js';
import { driftOf } from '../../reports/terms.js';
import { setScale } from '../../store/item-parameters.js';
import {
  InstitutionSummaries,
  ItemReports,
  QuizReports,
  type StoredQuizReport,
} from '../../store/reports.js';
import type { QuizRow } from './search.js';
import {
  unpackDraws,
  type CourseQuizReport,
  type Drifts,
  type InstitutionSummary,
  type Pooling,
} from './stored.js';

/** Quizzes published this far apart are in different terms. */
const TERM_MS = 75 * 24 * 3600_000;

type Pooled = QuizRow & Omit<Pooling, 'contribution'>;

/** Works out what takes every course to know: drift, shared scales, generated against human-written. */
export async function summariseInstitution(institutionId: string): Promise<void> {
  const comparer = new Comparer();
  const quizzes: Pooled[] = [];
  // Small batches leave room for requests. Newest first, so a shared item counts as last fitted.
  const stored = QuizReports.find({ institutionId }, '-reportJson')
    .sort({ publishedAt: -1, quizId: 1 })
    .lean()
    .cursor({ batchSize: 50 });
  for await (const { poolingJson, draws, ...quiz } of eachInTurns(stored)) {
    const { contribution, ...pooling } = JSON.parse(poolingJson) as Pooling;
    if (contribution) comparer.add(contribution, unpackDraws(draws));
    quizzes.push({ ...quiz, ...pooling });
  }

  const courses = [...groupBy(quizzes, ({ courseId }) => courseId).values()];
  const scales = sharedScales(
    courses.map((ofCourse) => ofCourse.flatMap((quiz) => quiz.wordingIds)),
  );
  for (const [size, alike] of groupBy(scales, ({ length }) => length)) {
    const linkedCourses = size - 1;
    const changed = alike
      .flat()
      .flatMap((course) => courses[course]!)
      .filter((quiz) => quiz.linkedCourses !== linkedCourses);
    const courseId = { $in: changed.map((quiz) => quiz.courseId) };
    if (changed.length > 0)
      await QuizReports.updateMany({ institutionId, courseId }, { linkedCourses });
  }
  for (const scale of scales) {
    await setScale(
      institutionId,
      scale.map((course) => courses[course]![0].courseId),
    );
  }
  await storeDrift(quizzes);

  const reliabilities = quizzes.flatMap(({ reliability }) => reliability?.value ?? []);
  const summary: InstitutionSummary = {
    courses: courses.length,
    quizzes: quizzes.length,
    questions: new Set(quizzes.flatMap(({ wordingIds }) => wordingIds)).size,
    faults: sum(quizzes.map(({ faults }) => faults)),
    unconverged: quizzes.filter(({ converged }) => !converged).length,
    medianReliability: reliabilities.length > 0 ? estimateFrom(reliabilities).median : null,
    scales: scales.map(({ length }) => length),
    comparison: comparer.finish(),
  };
  await InstitutionSummaries.updateOne(
    { institutionId },
    { computedAt: new Date(), summaryJson: JSON.stringify(summary) },
    { upsert: true },
  );
}

async function storeDrift(quizzes: Pooled[]): Promise<void> {
  const sittings = quizzes.map(({ publishedAt, difficulties }) => ({
    when: publishedAt.getTime(),
    difficulties,
  }));
  for (const [at, changes] of driftOf(sittings, TERM_MS).entries()) {
    const { institutionId, courseId, quizId, driftJson } = quizzes[at]!;
    const drifts: Drifts = Object.fromEntries([...changes].filter(([, { drifted }]) => drifted));
    const wordingIds = Object.keys(drifts);
    if (wordingIds.length === 0 && !driftJson) continue;
    const quiz = { institutionId, courseId, quizId };
    await QuizReports.updateOne(quiz, {
      driftJson: wordingIds.length > 0 ? JSON.stringify(drifts) : null,
      ...(await driftNews(quiz, drifts)),
    });
    await ItemReports.updateMany(
      { ...quiz, wordingId: { $nin: wordingIds } },
      { $pull: { flags: 'drift' } },
    );
    await ItemReports.updateMany(
      { ...quiz, wordingId: { $in: wordingIds } },
      { $addToSet: { flags: 'drift' }, $max: { urgency: urgencyOf(['drift']) } },
    );
  }
}

/** Drift is found after a report is stored, so it joins that report's news here. */
async function driftNews(
  quiz: Pick<StoredQuizReport, 'institutionId' | 'courseId' | 'quizId'>,
  drifts: Drifts,
): Promise<Pick<StoredQuizReport, 'driftAdvice' | 'change'>> {
  const stored = await QuizReports.findOne(quiz, 'reportJson readAt change driftAdvice').lean();
  if (stored === null) return {};
  const at = new Date();
  const driftAdvice = (JSON.parse(stored.reportJson) as CourseQuizReport).items.flatMap((item) => {
    const drift = drifts[item.item];
    if (!drift) return [];
    const { message } = explain({ kind: 'drift', change: drift.change }, item);
    const known = stored.driftAdvice?.find(({ key }) => key === item.item);
    return { key: item.item, message, since: known?.since ?? at };
  });
  const fresh = driftAdvice.filter(({ since }) => since === at).length;
  if (fresh === 0) return { driftAdvice };
  const sameRun = stored.change && stored.change.at >= stored.readAt ? stored.change.summary : '';
  const summary = `${sameRun} ${counted(fresh, 'question')} changed since last term.`.trim();
  return { driftAdvice, change: { at, summary } };
}
