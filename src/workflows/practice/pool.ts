// The questions that a course offers for practice. A class shares one reading of them.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { QuestionSet } from '../../authoring/flaws/question-set.js';
import { kindOf } from '../../domain/kinds/index.js';
import type { Objective } from '../../domain/objectives.js';
import { curveOf, OVERALL } from '../../domain/practice/ability.js';
import type { Candidate } from '../../domain/practice/learner.js';
import { sampleLayout } from '../../domain/question.js';
import { findPractice, type Practice } from '../../store/course-practice.js';
import { withDetails } from '../../store/item-details.js';
import { parametersOf } from '../../store/item-parameters.js';
import type { StoredItem } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { stampOf } from '../../store/stamps.js';
import { withRatings } from '../assembly/ratings.js';
import { approvedQuestions } from '../bank/approved.js';
import { knownQuestions } from '../questions/known.js';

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
  exam: StoredItem | null;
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

const BATCH = 25;

async function readPool(scope: InCourse): Promise<Pool> {
  const [practice, objectives, approved, { held }] = await Promise.all([
    findPractice(scope),
    objectivesOf(scope),
    approvedQuestions(scope, { use: 'practice' }),
    knownQuestions(scope),
  ]);
  const [all, parameters] = await Promise.all([
    withDetails(held).then((tagged) => withRatings(scope, tagged)),
    parametersOf(scope.institutionId, held),
  ]);
  const numbers = new Map<string | null, number>(objectives.map(({ id }, at) => [id, at + 1]));
  const place = ({ itemId, wordingId, tags, source }: StoredItem): Placed => ({
    itemId,
    objective: numbers.get(tags.objectiveId) ?? OVERALL,
    curve: curveOf(parameters.get(wordingId), tags.judgedDifficulty),
    topics: [tags.concept.toLowerCase(), source?.path ?? ''].filter(Boolean),
  });

  // Also those in drafts and those not yet approved, since they may be next week's exam.
  const forExams = all.filter(({ tags }) => tags.use === 'exam');
  const exams = await QuestionSet.of(approved.length > 0 ? forExams : []);
  const offered = new Map<string, Offered>();
  const leftOut: LeftOut[] = [];
  for (const [at, item] of approved.entries()) {
    if (at % BATCH === BATCH - 1) await letOthersRun();
    const layout = sampleLayout(item);
    const exam = exams.findRelative(item);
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
