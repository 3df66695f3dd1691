import { eachAnswer } from '../../domain/credits.js';
import { groupBy } from '../../domain/grouping.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import { letOthersRun } from '../../domain/turns.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { cohortMovement, type Movement } from '../../psychometrics/cohorts.js';
import {
  cautious,
  predictedReliability,
  selectByInformation,
} from '../../psychometrics/exams/by-information.js';
import { lengthened, lengthFactor } from '../../psychometrics/reliability.js';
import { hasFault } from '../../reports/flags.js';
import { loadCourse } from '../../store/courses.js';
import { loadItems, type StoredItem } from '../../store/items.js';
import { Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { unsettledAttempts } from '../../store/quiz-credits.js';
import { loadQuiz, quizFilter, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { reuseItems } from '../bank/bank.js';
import { reuseRules } from '../bank/reuse-rules.js';
import { creditsOf } from '../outcomes/credits.js';
import { loadReport } from '../reports/load.js';
import { audienceOf } from './audience.js';
import { conceptOf } from './relatives.js';

export interface Shortened {
  items: StoredItem[];
  /** How many of them a student would get, once sections have drawn. */
  perAttempt: number;
  /** The report's figure, and what the model expects to become of it. Null if the report has none. */
  reliability: { before: number; after: number } | null;
  /** Between the top 27%, the middle and the bottom 27%. Null unless everyone had every question. */
  movement: Movement | null;
}

/** By the attempts that count, from the copy of their credits. */
async function movementWith(quiz: StoredQuiz, kept: StoredItem[]): Promise<Movement | null> {
  const [course, unsettled, staff] = await Promise.all([
    loadCourse(quiz),
    unsettledAttempts(quiz, [quiz.id]),
    Members.distinct('personId', { ...inCourse(quiz), uncounted: true }),
  ]);
  const credits = await creditsOf(course, quiz, { unsettled, stores: false });
  const { personIds, itemIds } = credits;
  const scoresOn = (counts: boolean[]): Float64Array => {
    const earned = new Float64Array(personIds.length);
    const possible = new Float64Array(personIds.length);
    eachAnswer(credits, (student, item, points, credit) => {
      if (!counts[item]) return;
      earned[student]! += points * credit;
      possible[student]! += points;
    });
    return earned.map((marks, at) =>
      staff.includes(personIds[at]!) ? NaN : marks / possible[at]!,
    );
  };
  const keptIds = new Set(kept.map(({ itemId }) => itemId));
  const movement = cohortMovement(
    scoresOn(itemIds.map(() => true)),
    scoresOn(itemIds.map((id) => keptIds.has(id))),
  );
  return movement.students > 0 ? movement : null;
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
    const { a, b, steps } =
      report?.items.find((one) => one.item === item.wordingId && !hasFault(one)) ?? {};
    return a && b ? { item: at, concept: conceptOf(item), ...cautious({ a, b, steps }) } : [];
  });
  if (!report || candidates.length === 0) {
    throw new Problem(
      'conflict',
      'Shortening goes by the answers. Open the report and recalibrate it first.',
    );
  }
  await letOthersRun();
  const chosen = selectByInformation(candidates, audience, length);
  await letOthersRun();
  const kept = items.filter((_, at) => chosen.some(({ item }) => item === at));
  const entryOf = (itemId: string): StoredQuiz['entries'][number] | undefined =>
    quiz.entries.find((entry) => entry.itemId === itemId);
  const { reliability, students, fixedForm } = report.statistics;
  const sat = report.items.flatMap(({ a, b, steps, n, itemId }) =>
    a && b
      ? { ...cautious({ a, b, steps }), points: entryOf(itemId)?.points, exposure: n / students }
      : [],
  );
  const placed = chosen.map((curve) => ({ ...curve, ...entryOf(items[curve.item]!.itemId)! }));
  const short = [...groupBy(placed, ({ sectionId }) => sectionId)].flatMap(([sectionId, pool]) => {
    const draw = quiz.sections.find(({ id }) => id === sectionId)!.draw ?? pool.length;
    return pool.map((one) => ({ ...one, exposure: Math.min(1, draw / pool.length) }));
  });
  // The model says how many times as long the new quiz is in effect. The answers say where that starts.
  const factor = lengthFactor(
    predictedReliability(sat, audience),
    predictedReliability(short, audience),
  );
  return {
    items: kept,
    perAttempt: Math.round(sum(short.map(({ exposure }) => exposure))),
    reliability: reliability && {
      before: reliability.value,
      after: lengthened(reliability.value, factor) || 0,
    },
    movement: fixedForm ? await movementWith(quiz, kept) : null,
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
