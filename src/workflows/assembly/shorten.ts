import { groupBy } from '../../domain/grouping.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import { cohortMovement, type Movement } from '../../psychometrics/cohorts.js';
import {
  cautious,
  predictedReliability,
  selectByInformation,
} from '../../psychometrics/exams/by-information.js';
import { totalsOf } from '../../psychometrics/sheet.js';
import { sheetsOf } from '../../reports/answers.js';
import { hasFault } from '../../reports/flags.js';
import { loadItems, type StoredItem } from '../../store/items.js';
import { loadQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { reuseItems } from '../bank/bank.js';
import { reuseRules } from '../bank/reuse-rules.js';
import { readCourse } from '../calibration/read-course.js';
import { loadReport } from '../reports/load.js';
import { conceptOf } from './assemble.js';
import { audienceOf } from './audience.js';

export interface Shortened {
  items: StoredItem[];
  /** Both predicted, so that they can be compared. */
  reliability: { before: number; after: number };
  /** Between the top 27%, the middle and the bottom 27%, on the answers already given. */
  movement: Movement;
}

/** The most informative `length` of a quiz's questions. Nothing is changed. */
export async function shorten(quiz: StoredQuiz, length: number): Promise<Shortened> {
  const [report, approved, audience, { usable }] = await Promise.all([
    loadReport(quiz),
    loadItems(quiz, approvedEntries(quiz)),
    audienceOf(quiz),
    reuseRules(quiz.institutionId, [quiz.courseId]),
  ]);
  if (quiz.isPretest)
    throw new Problem('conflict', "A pre-test's questions cannot be put in another quiz.");
  const items = usable(approved);
  const candidates = items.flatMap((item, at) => {
    const { a, b } =
      report?.items.find((one) => one.item === item.wordingId && !hasFault(one)) ?? {};
    return a && b ? { item: at, concept: conceptOf(item), ...cautious({ a, b }) } : [];
  });
  const answers = await readCourse(quiz, report?.superscored ?? false);
  const sheet = sheetsOf(answers).find((one) => one.quiz === quiz.id);
  if (!sheet || candidates.length === 0) {
    throw new Problem(
      'conflict',
      'Shortening goes by the answers. Open the report and recalibrate it first.',
    );
  }
  const chosen = selectByInformation(candidates, audience, length);
  const kept = items.filter((_, at) => chosen.some(({ item }) => item === at));
  const columns = sheet.columns.filter(({ item }) =>
    kept.some(({ wordingId }) => wordingId === answers.items[item]?.id),
  );
  return {
    items: kept,
    reliability: {
      before: predictedReliability(
        report?.items.flatMap(({ a, b }) => (a && b ? cautious({ a, b }) : [])) ?? [],
        audience,
      ),
      after: predictedReliability(chosen, audience),
    },
    movement: cohortMovement(totalsOf(sheet).score, totalsOf({ ...sheet, columns }).score),
  };
}

/** Fills a new quiz as a shorter form of another: the same sections, marks and settings, but for its dates. */
export async function fillLike(
  source: StoredQuiz,
  quiz: StoredQuiz,
  items: StoredItem[],
): Promise<void> {
  const settings = { ...source.settings, opensAt: null, closesAt: null };
  await Quizzes.updateOne(quizFilter(quiz), { $set: { settings } });
  await reuseItems(quiz, items);
  const original = new Map(source.entries.map((entry) => [entry.itemId, entry]));
  const entries = (await loadQuiz(quiz, quiz.id)).entries.map((entry) => {
    const { points, sectionId } = original.get(entry.itemId) ?? {
      points: entry.points,
      sectionId: source.sections.at(-1)!.id,
    };
    return { ...entry, points, sectionId };
  });
  const inSection = groupBy(entries, ({ sectionId }) => sectionId);
  const sections = source.sections.filter(({ id }) => inSection.has(id));
  if (sections.length === 0) return;
  await Quizzes.updateOne(quizFilter(quiz), {
    $set: { sections, entries: sections.flatMap(({ id }) => inSection.get(id)!) },
  });
}
