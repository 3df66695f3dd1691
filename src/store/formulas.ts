import { z } from 'zod';
import type { ItemVersion } from '../domain/item.js';
import { questionTexts } from '../domain/question.js';
import { defineOwnedModel, inCourse, text, type InCourse } from './model.js';
import { enqueue, type JobKind } from './queue.js';

/** A formula as pages show it. It can always be worked out again, but slowly. */
interface StoredFormula extends InCourse {
  /** Derived from its course and its TeX. */
  id: string;
  mathml: string;
  storedAt: Date;
}

const KEPT_SECONDS = 400 * 86_400;

export const Formulas = defineOwnedModel<StoredFormula>(
  'formulas',
  { courseId: text, id: text, mathml: text, storedAt: Date },
  [
    [{ institutionId: 1, courseId: 1, id: 1 }, { unique: true }],
    [{ storedAt: 1 }, { expireAfterSeconds: KEPT_SECONDS }],
  ],
);

export async function loadFormulas(scope: InCourse, ids: string[]): Promise<Map<string, string>> {
  const found = await Formulas.collection
    .find<StoredFormula>({ ...inCourse(scope), id: { $in: ids } })
    .toArray();
  return new Map(found.map(({ id, mathml }) => [id, mathml]));
}

export async function storeFormulas(scope: InCourse, byId: [string, string][]): Promise<void> {
  await Formulas.collection.bulkWrite(
    byId.map(([id, mathml]) => ({
      updateOne: {
        filter: { ...inCourse(scope), id },
        update: { $setOnInsert: { mathml, storedAt: new Date() } },
        upsert: true,
      },
    })),
  );
}

const jobData = z.object({
  institutionId: z.string(),
  courseId: z.string(),
  versions: z.array(z.object({ itemId: z.string(), version: z.number() })),
});
export type FormulasJob = z.infer<typeof jobData>;
export const formulasJob: JobKind<FormulasJob> = { name: 'formulas', data: jobData };

/** Has a worker prepare the formulas of versions that were just saved. */
export async function queueFormulas(scope: InCourse, items: ItemVersion[]): Promise<void> {
  const versions = items
    .filter((item) => questionTexts(item).some((words) => /\\[([]/.test(words)))
    .map(({ itemId, version }) => ({ itemId, version }));
  if (versions.length > 0) await enqueue(formulasJob, { ...inCourse(scope), versions });
}
