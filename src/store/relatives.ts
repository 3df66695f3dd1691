// Which of a course's versions give each other away. It is kept only for speed: practice asks this
// of a whole bank. Versions never change, and a regraded key has an entry of its own, so it lacks
// at most the newest. A release that changes what counts as a relative must drop these records
// in a migration.
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { newId } from '../plumbing/ids.js';
import { defineOwnedModel, inCourse, isDuplicateKey, text, type InCourse } from './model.js';
import { enqueue, type JobKind } from './queue.js';

/** Each version's key, with the places of its relatives among those before it. */
export type Compared = [key: string, earlier: number[]][];

/** By version key, for every version that has been compared. */
export type Relatives = ReadonlyMap<string, string[]>;

interface StoredRelatives extends InCourse {
  /** New with each change. */
  id: string;
  versions: number;
  comparedJson: string;
}

const CourseRelatives = defineOwnedModel<StoredRelatives>(
  'relatives',
  { courseId: text, id: text, versions: Number, comparedJson: text },
  [[{ institutionId: 1, courseId: 1 }, { unique: true }]],
);

export async function loadCompared(scope: InCourse): Promise<Compared> {
  const stored = await CourseRelatives.findOne(inCourse(scope)).lean();
  return JSON.parse(stored?.comparedJson ?? '[]') as Compared;
}

/** Does nothing if another worker has stored as much. */
export async function storeCompared(scope: InCourse, compared: Compared): Promise<void> {
  const versions = compared.length;
  await CourseRelatives.updateOne(
    { ...inCourse(scope), versions: { $lt: versions } },
    { id: newId(), versions, comparedJson: JSON.stringify(compared) },
    { upsert: true },
  ).catch((error: unknown) => {
    if (!isDuplicateKey(error)) throw error;
  });
}

const lately = new LRUCache<string, Relatives, InCourse>({
  maxSize: 500_000,
  sizeCalculation: (relatives) =>
    [...relatives.values()].reduce((size, { length }) => size + 1 + length, 1),
  ignoreFetchAbort: true,
  async fetchMethod(_id, _stale, { context }) {
    const compared = await loadCompared(context);
    const relatives = new Map(compared.map(([key]) => [key, [key]]));
    for (const [key, earlier] of compared) {
      for (const [other] of earlier.map((place) => compared[place]!)) {
        relatives.get(key)!.push(other);
        relatives.get(other)!.push(key);
      }
    }
    return relatives;
  },
});

/** A version is among its own relatives. */
export async function storedRelatives(scope: InCourse): Promise<Relatives> {
  const stored = await CourseRelatives.findOne(inCourse(scope), 'id').lean();
  return stored ? lately.forceFetch(stored.id, { context: inCourse(scope) }) : new Map();
}

export const relativesJob: JobKind<InCourse> = {
  name: 'find relatives',
  data: z.object({ institutionId: z.string(), courseId: z.string() }),
};

export const queueRelatives = (scope: InCourse): Promise<void> =>
  enqueue(relativesJob, inCourse(scope));
