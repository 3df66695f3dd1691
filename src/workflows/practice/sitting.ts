// All that choosing a student's next question needs. It is derived from stored facts, and kept in
// memory between their answers, so that a step costs one small query and one write.
import { LRUCache } from 'lru-cache';
import { curveOf } from '../../domain/practice/ability.js';
import { Learner } from '../../domain/practice/learner.js';
import { creditNow, type PracticeStep } from '../../domain/practice/step.js';
import { Problem } from '../../domain/problem.js';
import type { Evidence } from '../../reports/practice-progress.js';
import type { Actor } from '../../store/audit.js';
import { ItemTags } from '../../store/item-details.js';
import { Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { stepsOf } from '../../store/practice-steps.js';
import { sharingReads } from '../../store/shared-reads.js';
import { stampOf } from '../../store/stamps.js';
import { poolOf, type Offered, type Pool } from './pool.js';
import { releasedResults, type ReleasedResult } from './released-results.js';

/** How long answers go on before a change to tags or settings is looked for. Quizzes are each time. */
const RECHECK_MS = 30_000;
/** A quiz that closes meanwhile is taken in after this long, or when a page is opened. */
const KEPT_MS = 15 * 60_000;

export class PracticeSitting {
  readonly learner: Learner;
  /** What says something of their ability, earliest first. */
  readonly evidence: Evidence[] = [];
  private readonly stepIds = new Set<string>();
  /** The steps in which they gave an answer, rather than asking for it. */
  attempted = 0;
  lastAt = new Date(0);
  /** When credit for taking part is next to be worked out, as far as this process knows. */
  creditDueAt = 0;

  constructor(
    readonly pool: Pool,
    /** What this student may be given. */
    readonly available: Offered[],
    readonly results: ReleasedResult[],
    steps: PracticeStep[],
  ) {
    this.learner = new Learner(pool.objectives.length);
    const events = [
      ...results.map((result) => ({ at: result.at, take: () => this.addResult(result) })),
      ...steps.map((step) => ({ at: step.answeredAt.getTime(), take: () => this.add(step) })),
    ];
    for (const { take } of events.sort((one, other) => one.at - other.at)) take();
  }

  get count(): number {
    return this.stepIds.size;
  }

  /** Its credit must be by the key as it stands. Does nothing for a step that it has. */
  add(step: PracticeStep): void {
    const { id, itemId, response, credit, answeredAt } = step;
    if (this.stepIds.has(id)) return;
    this.stepIds.add(id);
    if (response !== null) this.attempted++;
    if (answeredAt > this.lastAt) this.lastAt = answeredAt;
    this.take(itemId, credit, answeredAt.getTime(), 'practice');
  }

  private addResult({ at, answers, total }: ReleasedResult): void {
    for (const { itemId, credit } of answers) this.take(itemId, credit, at, 'quiz');
    if (total === null) return;
    const curves = total.itemIds.map(
      (id) => this.pool.placed.get(id)?.curve ?? curveOf(null, null),
    );
    this.learner.scored(curves, total.share, at);
  }

  /** A question that has since been retired may have been faulty, so it says nothing. */
  private take(itemId: string, credit: number, at: number, where: 'quiz' | 'practice'): void {
    const item = this.pool.placed.get(itemId);
    if (item && this.learner.answered(item, credit, at, where))
      this.evidence.push({ item, credit, wasChosen: where === 'practice' });
  }
}

interface Kept {
  sitting: PracticeSitting;
  /** The courses whose quizzes could hold these questions back, and those quizzes' stamp. */
  courseIds: string[];
  stamp: string;
}

const kept = new LRUCache<string, Kept>({
  maxSize: 1_000_000,
  sizeCalculation: ({ sitting: { count, available, pool } }) =>
    100 + count + Math.ceil((available.length + pool.objectives.length ** 2) / 10),
  ttl: KEPT_MS,
  ttlAutopurge: true,
});

const checked = new LRUCache<string, Pool, Actor>({
  max: 200,
  ttl: RECHECK_MS,
  ignoreFetchAbort: true,
  fetchMethod: (_courseId, _stale, { context }) => poolOf(context),
});

const keyOf = ({ courseId, personId }: Actor): string => courseId + personId;

const sharedStamp = sharingReads(stampOf);

const quizStamp = ({ institutionId }: Actor, courseIds: string[]): Promise<string> =>
  sharedStamp({
    collection: 'quizzes',
    filter: { institutionId, ...{ courseId: { $in: courseIds } } },
  });

async function coursesSharing(student: Actor, pool: Pool): Promise<string[]> {
  const { institutionId, courseId, personId } = student;
  const own = await Members.distinct('courseId', { institutionId, personId });
  const others = own.filter((id) => id !== courseId);
  if (others.length === 0) return [courseId];
  const itemId = { $in: [...pool.offered.keys()] };
  const filter = { institutionId, courseId: { $in: others }, itemId };
  return [courseId, ...(await ItemTags.distinct('courseId', filter))];
}

async function stepsAsMarkedNow(student: Actor, pool: Pool, since?: Date): Promise<PracticeStep[]> {
  const steps = await stepsOf({ ...inCourse(student), personId: student.personId }, since);
  const items = await pool.itemsAmong(steps.map(({ itemId }) => itemId));
  return steps.map((step) => ({ ...step, credit: creditNow(step, items.get(step.itemId)) }));
}

/** Read afresh. */
export async function openSitting(student: Actor): Promise<PracticeSitting> {
  const pool = await poolOf(student);
  checked.set(student.courseId, pool);
  if (!pool.practice?.isOpen) {
    kept.delete(keyOf(student));
    const when = pool.practice ? 'is closed for now' : 'is not ready yet';
    throw new Problem('conflict', `Practice ${when}. Your instructor can open it.`);
  }
  const courseIds = await coursesSharing(student, pool);
  // Before the quizzes are read, so that a change in between is noticed at the next answer.
  const stamp = await quizStamp(student, courseIds);
  const offered = [...pool.offered.values()];
  const [{ results, held }, steps] = await Promise.all([
    releasedResults(
      student,
      offered.map(({ outline }) => outline),
    ),
    stepsAsMarkedNow(student, pool),
  ]);
  const available = offered.filter(({ itemId }) => !held.has(itemId));
  const sitting = new PracticeSitting(pool, available, results, steps);
  kept.set(keyOf(student), { sitting, courseIds, stamp });
  return sitting;
}

/** For an answer to a question that was dealt after `count` steps. */
export async function resumeSitting(student: Actor, count: number): Promise<PracticeSitting> {
  const last = kept.get(keyOf(student));
  if (last === undefined) return openSitting(student);
  const { sitting } = last;
  const [stamp, pool] = await Promise.all([
    quizStamp(student, last.courseIds),
    checked.forceFetch(student.courseId, { context: student }),
  ]);
  if (stamp !== last.stamp || pool !== sitting.pool) return openSitting(student);
  if (count > sitting.count) {
    // Another process took the steps in between.
    for (const step of await stepsAsMarkedNow(student, pool, sitting.lastAt)) sitting.add(step);
  }
  return count === sitting.count ? sitting : openSitting(student);
}
