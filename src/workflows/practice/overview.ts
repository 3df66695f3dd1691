// What an instructor needs to know of their course's practice. It names no student.
import { groupBy } from '../../domain/grouping.js';
import type { VersionRef } from '../../domain/item.js';
import type { Objective } from '../../domain/objectives.js';
import { OVERALL } from '../../domain/practice/ability.js';
import { stemInList } from '../../domain/question.js';
import { holdOf } from '../../domain/release.js';
import type { Actor } from '../../store/audit.js';
import type { Practice } from '../../store/course-practice.js';
import { Grades } from '../../store/grades.js';
import { loadVersions } from '../../store/items.js';
import { inCourse } from '../../store/model.js';
import { quizzesSharing } from '../taking/shared-questions.js';
import { practiceSources } from './copy.js';
import { practiceLinks } from './credit.js';
import { poolOf } from './pool.js';

/** With fewer on an objective, students soon meet them again, and few suit their level. */
const ENOUGH = 10;
const MOST_LISTED = 50;

export interface PracticeOverview {
  practice: Practice | null;
  offered: number;
  /** Of those, the ones with neither a calibration nor a rating. */
  unrated: number;
  unapproved: number;
  objectives: { objective: Objective | null; questions: number; isThin: boolean }[];
  /** Each with the exam question that it would give away, unless only a person can mark it. */
  leftOut: { stem: string; exam: string | null }[];
  moreLeftOut: number;
  /** The graded quizzes that keep some from students, for now. */
  holding: { id: string; title: string; count: number }[];
  /** The LMS's activities that somebody has opened. */
  activities: { title: string; hasColumn: boolean }[];
  /** Why the gradebook has not taken some credit. */
  refusals: string[];
  /** Other courses that it could be brought from. */
  sources: { courseId: string; title: string }[];
}

export async function practiceOverview(actor: Actor): Promise<PracticeOverview> {
  const [pool, links] = await Promise.all([poolOf(actor), practiceLinks(actor)]);
  const { practice, unapproved } = pool;
  const listed = pool.leftOut.slice(0, MOST_LISTED);
  const offered = [...pool.offered.values()];
  const [sharing, refusals, sources, versions] = await Promise.all([
    quizzesSharing(
      actor,
      offered.map(({ outline }) => outline),
      null,
    ),
    Grades.distinct('reason', {
      ...inCourse(actor),
      linkId: { $in: links.map(({ id }) => id) },
      state: 'refused',
    }),
    offered.length === 0 || practice === null ? practiceSources(actor) : [],
    loadVersions(
      actor,
      listed.flatMap(({ item, exam }) => (exam ? [item, exam] : item)),
    ),
  ]);
  const stemOf = (ref: VersionRef): string =>
    stemInList(versions.find(({ itemId }) => itemId === ref.itemId)!);
  const facts = { now: new Date(), studentIsDone: false, anyoneStillTaking: false };
  const byObjective = groupBy(offered, ({ objective }) => objective);
  const row = (objective: Objective | null, number: number): PracticeOverview['objectives'][0] => {
    const questions = byObjective.get(number)?.length ?? 0;
    return { objective, questions, isThin: objective !== null && questions < ENOUGH };
  };
  return {
    ...{ practice, unapproved, sources },
    leftOut: listed.map(({ item, exam }) => ({ stem: stemOf(item), exam: exam && stemOf(exam) })),
    moreLeftOut: pool.leftOut.length - listed.length,
    offered: offered.length,
    unrated: offered.filter(({ isRated }) => !isRated).length,
    objectives: [
      ...pool.objectives.map((objective, at) => row(objective, at + 1)),
      ...(pool.objectives.length > 0 && byObjective.has(OVERALL) ? [row(null, OVERALL)] : []),
    ],
    holding: sharing
      .filter(({ quiz }) => holdOf(quiz, facts) !== null)
      .map(({ quiz: { id, title }, itemIds }) => ({ id, title, count: itemIds.length })),
    activities: links.map(({ title, lineItemUrl }) => ({ title, hasColumn: lineItemUrl !== null })),
    refusals: refusals.filter((reason) => reason !== null),
  };
}
