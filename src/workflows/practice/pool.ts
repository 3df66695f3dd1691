// The questions that a course offers for practice. A class shares one reading of them.
import { LRUCache } from 'lru-cache';
import type { VersionRef } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import type { Objective } from '../../domain/objectives.js';
import { curveOf, OVERALL } from '../../domain/practice/ability.js';
import type { Candidate } from '../../domain/practice/learner.js';
import { sampleLayout } from '../../domain/question.js';
import { findPractice, type Practice } from '../../store/course-practice.js';
import { parametersOf } from '../../store/item-parameters.js';
import type { StoredItem } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { stampOf } from '../../store/stamps.js';
import { approvedQuestions } from '../bank/approved.js';
import { relativesOf } from '../taking/relatives.js';
import { bankOutline, type Outline } from './outline.js';

/** Any question of the course, as far as answers to it say what to practise. */
export interface Placed extends Candidate {
  /** Its concept and its file, by which questions without an objective go together. */
  topics: string[];
}

export interface Offered extends Placed {
  item: StoredItem;
  /** By calibration or by somebody's judgement. */
  isRated: boolean;
}

export interface LeftOut {
  item: StoredItem;
  /** The exam question that it would give away. Null for one that only a person can mark. */
  exam: VersionRef | null;
}

export interface Pool {
  practice: Practice | null;
  /** The objective that questions know as 1 is the first. */
  objectives: Objective[];
  /** By item id. Before one goes to a student, `heldFrom` must pass it too. */
  offered: Map<string, Offered>;
  placed: Map<string, Placed>;
  /** Marked for practice and approved, but not offered. */
  leftOut: LeftOut[];
  /** How many are marked for practice and not approved, or found faulty. */
  unapproved: number;
}

async function readPool(scope: InCourse): Promise<Pool> {
  const [practice, objectives, approved, all] = await Promise.all([
    findPractice(scope),
    objectivesOf(scope),
    approvedQuestions(scope, { use: 'practice' }),
    bankOutline(scope),
  ]);
  const parameters = await parametersOf(scope.institutionId, all);
  const numbers = new Map<string | null, number>(objectives.map(({ id }, at) => [id, at + 1]));
  const place = ({ itemId, wordingId, tags, source }: Outline): Placed => ({
    itemId,
    objective: numbers.get(tags.objectiveId) ?? OVERALL,
    curve: curveOf(parameters.get(wordingId), tags.judgedDifficulty),
    topics: [tags.concept.toLowerCase(), source?.path ?? ''].filter(Boolean),
  });

  // Also those in drafts and those not yet approved, since they may be next week's exam.
  const forExams = all.filter(({ tags }) => tags.use === 'exam');
  const givenAway = await (await relativesOf(scope, approved))(forExams);
  const offered = new Map<string, Offered>();
  const leftOut: LeftOut[] = [];
  for (const item of approved) {
    const layout = sampleLayout(item);
    const exam = givenAway.get(item.itemId);
    const hasFreshNumbers = layout.values !== undefined;
    const isRated = item.parameters !== null || item.tags.judgedDifficulty !== null;
    if (kindOf(item).rightAnswer(item.key, layout) === null) leftOut.push({ item, exam: null });
    else if (exam) leftOut.push({ item, exam });
    else offered.set(item.itemId, { ...place(item), hasFreshNumbers, isRated, item });
  }
  return {
    ...{ practice, objectives, offered, leftOut },
    placed: new Map(all.map((item) => [item.itemId, offered.get(item.itemId) ?? place(item)])),
    unapproved: Math.max(0, all.length - forExams.length - approved.length),
  };
}

const pools = new LRUCache<string, Pool, InCourse>({
  maxSize: 50_000,
  sizeCalculation: ({ placed }) => placed.size + 1,
  // For what the stamp leaves out: nightly estimates, a model's ratings and admins' verdicts.
  ttl: 10 * 60_000,
  ignoreFetchAbort: true,
  fetchMethod: (_stamp, _stale, { context }) => readPool(context),
});

/** As it is now. It is the same object for as long as nothing has changed, and must not be changed. */
export async function poolOf(scope: InCourse): Promise<Pool> {
  const filter = inCourse(scope);
  const stamp = await stampOf(
    { collection: 'coursePractice', filter },
    { collection: 'quizzes', filter, of: ['$entries', '$regrades'] },
    { collection: 'courseObjectives', filter, of: '$objectives' },
    { collection: 'itemVersions', filter, of: ['$itemId', '$version'] },
    ...['itemTags', 'approvals', 'rejections'].map((collection) => ({ collection, filter })),
  );
  return pools.forceFetch(`${scope.courseId} ${stamp}`, { context: filter });
}
