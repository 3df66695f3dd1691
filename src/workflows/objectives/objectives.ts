// A course's list of objectives. Whatever comes from elsewhere is proposed, and counts once confirmed.
import { groupBy } from '../../domain/grouping.js';
import type { Item } from '../../domain/item.js';
import { MOST_OBJECTIVES, objectiveKey, type Objective } from '../../domain/objectives.js';
import { Problem } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { CourseObjectives, objectiveListsOf, objectivesOf } from '../../store/objectives.js';
import { queueLearning } from './suggestions.js';

const MOST_PROPOSED = 2 * MOST_OBJECTIVES;

/** One from a file has no id. One from another course keeps its own, which ties the terms together. */
type Offered = Pick<Objective, 'text'> & Partial<Objective>;

interface Proposal {
  /** The id in this course of each that was offered. Null for one past the limit. */
  ids: (string | null)[];
  added: number;
}

/** Proposes those that the course lacks. Doing so twice, even at once, adds no more. */
export async function propose(scope: InCourse, offered: Offered[]): Promise<Proposal> {
  if (offered.length === 0) return { ids: [], added: 0 };
  const { objectives, proposed } = await objectiveListsOf(scope);
  const held = [...proposed, ...objectives];
  const idOf = new Map(held.map(({ id, text }) => [objectiveKey(text), id]));
  const taken = new Set(held.map(({ id }) => id));
  const added: Objective[] = [];
  const ids = offered.map(({ id, text }) => {
    if (id !== undefined && taken.has(id)) return id;
    const key = objectiveKey(text);
    if (!idOf.has(key) && proposed.length + added.length < MOST_PROPOSED) {
      // By its words, so that one removed by mistake and added again has its questions back.
      let fresh = id ?? derivedId('objective', scope.courseId, key);
      while (taken.has(fresh)) fresh = derivedId(fresh);
      added.push({ id: fresh, text });
      idOf.set(key, fresh);
    }
    return idOf.get(key) ?? null;
  });
  if (added.length > 0)
    await CourseObjectives.updateOne(
      inCourse(scope),
      { $addToSet: { proposed: { $each: added } } },
      { upsert: true },
    );
  return { ids, added: added.length };
}

function checkList(objectives: Objective[]): void {
  if (objectives.length > MOST_OBJECTIVES)
    throw new Problem(
      'invalid',
      `A course has at most ${MOST_OBJECTIVES} objectives, and this would make ${objectives.length}.`,
    );
  const alike = [...groupBy(objectives, ({ text }) => objectiveKey(text)).values()];
  const twice = alike.find(({ length }) => length > 1);
  if (twice) throw new Problem('invalid', `Two objectives read “${twice[0].text}”. Keep one.`);
}

/** Tags that name a removed objective stay, and count as none. */
export async function saveObjectives(scope: InCourse, objectives: Objective[]): Promise<void> {
  checkList(objectives);
  await CourseObjectives.updateOne(inCourse(scope), { $set: { objectives } }, { upsert: true });
  await queueLearning(scope);
}

/** Answers the proposals that a page showed: those kept, as reworded there, join the list. */
export async function confirmProposed(
  scope: InCourse,
  shownIds: string[],
  kept: Objective[],
): Promise<number> {
  const { objectives, proposed } = await objectiveListsOf(scope);
  const isIn = (list: Objective[], { id }: Objective): boolean => list.some((one) => one.id === id);
  if (kept.some((one) => !isIn(proposed, one) && !isIn(objectives, one)))
    throw new Problem('conflict', 'Somebody dismissed these proposals after you opened the page.');
  const added = kept.filter((one) => !isIn(objectives, one));
  checkList([...objectives, ...added]);
  await CourseObjectives.updateOne(
    { ...inCourse(scope), 'objectives.id': { $nin: added.map(({ id }) => id) } },
    {
      $push: { objectives: { $each: added } },
      $pull: { proposed: { id: { $in: shownIds } } },
      // The model chose among fewer.
      ...(added.length > 0 && { $set: { suggested: [] } }),
    },
  );
  await queueLearning(scope);
  return added.length;
}

/** A copied course starts with its original's list, which an instructor has confirmed there. */
export async function inheritObjectives(target: InCourse, source: InCourse): Promise<void> {
  const objectives = await objectivesOf(source);
  if (objectives.length === 0) return;
  await CourseObjectives.updateOne(
    inCourse(target),
    { $setOnInsert: { objectives } },
    { upsert: true },
  );
}

/** Items on their way to `target`, tagged with its objectives. It is proposed those that it lacks. */
export async function withObjectivesIn<Carried extends Item & Partial<InCourse>>(
  target: InCourse,
  items: Carried[],
): Promise<Carried[]> {
  const foreign = items.filter(({ courseId = target.courseId }) => courseId !== target.courseId);
  const carried = new Map<Carried, string | null>();
  for (const [courseId, own] of groupBy(foreign, (item) => item.courseId!)) {
    const used = new Set(own.map(({ tags }) => tags.objectiveId));
    const offered = (await objectivesOf({ ...target, courseId })).filter(({ id }) => used.has(id));
    const { ids } = await propose(target, offered);
    for (const item of own)
      carried.set(item, ids[offered.findIndex(({ id }) => id === item.tags.objectiveId)] ?? null);
  }
  return items.map((item) =>
    carried.has(item) ? { ...item, tags: { ...item.tags, objectiveId: carried.get(item)! } } : item,
  );
}
