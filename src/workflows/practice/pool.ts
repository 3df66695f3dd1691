// The questions that a course offers for practice. A class shares one reading of them.
import { LRUCache } from 'lru-cache';
import type { ItemVersion, VersionRef } from '../../domain/item.js';
import { kindOf } from '../../domain/kinds/index.js';
import type { Objective } from '../../domain/objectives.js';
import { curveOf, OVERALL } from '../../domain/practice/ability.js';
import type { Candidate } from '../../domain/practice/learner.js';
import { slicesOf } from '../../domain/turns.js';
import { findPractice, type Practice } from '../../store/course-practice.js';
import { BATCH } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { stampOf } from '../../store/stamps.js';
import { bankOutline, type BankOutline, type Outline } from '../assembly/outline.js';
import { asRekeyed, relativesOf } from '../taking/relatives.js';

/** Any question of the course, as far as answers to it say what to practise. */
export interface Placed extends Candidate {
  /** Its concept and its file, by which questions without an objective go together. */
  topics: string[];
}

export interface Offered extends Placed {
  outline: Outline;
  /** By calibration or by somebody's judgement. */
  isRated: boolean;
}

export interface LeftOut {
  item: VersionRef;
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
  /** Those of the items that are offered, whole, by item id. */
  itemsAmong: (itemIds: string[]) => Promise<Map<string, ItemVersion>>;
}

/** Each is read when somebody first needs it, and then kept with its pool. */
function keepingItems(
  offered: Pool['offered'],
  readWhole: BankOutline['readWhole'],
): Pool['itemsAmong'] {
  const kept = new Map<string, ItemVersion>();
  return async (itemIds) => {
    const wanted = [...new Set(itemIds)].flatMap((id) => offered.get(id)?.outline ?? []);
    const lacking = wanted.filter(({ itemId }) => !kept.has(itemId));
    for (const refs of slicesOf(lacking, BATCH))
      for (const item of await readWhole(refs)) kept.set(item.itemId, item);
    return new Map(wanted.map(({ itemId }) => [itemId, kept.get(itemId)!]));
  };
}

/** By the item id of each practice question that would give one away. */
async function examsGivenAway(
  scope: InCourse,
  practice: Outline[],
  exams: Outline[],
  readWhole: BankOutline['readWhole'],
): Promise<Map<string, VersionRef>> {
  const withRekeyed = async (outlines: Outline[]): Promise<VersionRef[]> => [
    ...outlines,
    ...(await readWhole(outlines.filter(({ isRegraded }) => isRegraded))).map(asRekeyed),
  ];
  const relativesIn = await relativesOf(scope, await withRekeyed(practice));
  return relativesIn(await withRekeyed(exams));
}

async function readPool(scope: InCourse): Promise<Pool> {
  const [practice, objectives, { outlines, readWhole }] = await Promise.all([
    findPractice(scope),
    objectivesOf(scope),
    bankOutline(scope),
  ]);
  // Also those in drafts and those not yet approved, since they may be next week's exam.
  const forExams = outlines.filter(({ tags }) => tags.use === 'exam');
  const approved = outlines.filter(({ tags, isUsable }) => tags.use === 'practice' && isUsable);
  const givenAway = await examsGivenAway(scope, approved, forExams, readWhole);

  const numbers = new Map<string | null, number>(objectives.map(({ id }, at) => [id, at + 1]));
  const placed = new Map<string, Offered>();
  for (const outline of outlines) {
    const { itemId, tags, parameters, path } = outline;
    placed.set(itemId, {
      itemId,
      outline,
      objective: numbers.get(tags.objectiveId) ?? OVERALL,
      curve: curveOf(parameters, tags.judgedDifficulty),
      topics: [tags.concept.toLowerCase(), path ?? ''].filter(Boolean),
      hasFreshNumbers: kindOf(outline).drawsNumbers === true,
      isRated: parameters !== null || tags.judgedDifficulty !== null,
    });
  }
  const offered: Pool['offered'] = new Map();
  const leftOut: LeftOut[] = [];
  for (const item of approved) {
    const exam = givenAway.get(item.itemId);
    if (kindOf(item).isMarkedByHand) leftOut.push({ item, exam: null });
    else if (exam) leftOut.push({ item, exam });
    else offered.set(item.itemId, placed.get(item.itemId)!);
  }
  return {
    ...{ practice, objectives, offered, placed, leftOut },
    unapproved: outlines.length - forExams.length - approved.length,
    itemsAmong: keepingItems(offered, readWhole),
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
