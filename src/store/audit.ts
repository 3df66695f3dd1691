import type {
  Model,
  mongo,
  QueryFilter,
  UpdateQuery,
  UpdateWithAggregationPipeline,
} from 'mongoose';
import { database } from '../plumbing/database.js';
import { newId } from '../plumbing/ids.js';
import {
  ACROSS_INSTITUTIONS,
  defineOwnedModel,
  embedded,
  inCourse,
  optionalText,
  text,
  type InCourse,
} from './model.js';

/** The person on whose behalf a workflow runs. */
export interface Actor extends InCourse {
  personId: string;
}

/** The records that a change is about to be made to, and the field that its write sets in them. */
interface Pending {
  collection: string;
  ids: mongo.ObjectId[];
  mark: string;
  made: boolean;
}

/** Who changed a key, a grade or a setting. */
export interface AuditEntry extends Actor {
  quizId: string | null;
  /** The student concerned. The summary never names them, so that erasing them leaves no trace. */
  studentId: string | null;
  summary: string;
  at: Date;
  /** Null once the change is known to have been made. */
  pending: Pending | null;
}

export type NewEntry = Omit<AuditEntry, 'at' | 'pending'>;

export const AuditEntries = defineOwnedModel<AuditEntry>(
  'audit',
  {
    courseId: text,
    personId: text,
    quizId: optionalText,
    studentId: optionalText,
    summary: text,
    at: Date,
    pending: { type: embedded, default: null },
  },
  [
    [{ institutionId: 1, courseId: 1, quizId: 1, at: -1 }],
    [{ institutionId: 1, personId: 1 }],
    [{ institutionId: 1, studentId: 1 }],
    [{ 'pending.mark': 1 }, { sparse: true }],
  ],
);

/** No write is still on its way after this long. */
const ABANDONED_MS = 10 * 60_000;

export function historyEntry(
  actor: Actor,
  quizId: string | null,
  summary: string,
  studentId: string | null = null,
): NewEntry {
  return { ...inCourse(actor), personId: actor.personId, quizId, studentId, summary };
}

/** A download changes no record, so its entry stands alone. Store it before the first byte goes. */
export async function noteDownload(...entry: Parameters<typeof historyEntry>): Promise<void> {
  await AuditEntries.create({ ...historyEntry(...entry), at: new Date() });
}

const marked = ({ ids, mark }: Pending): mongo.Document => ({ _id: { $in: ids }, [mark]: true });

const entryOf = ({ institutionId }: InCourse, { mark }: Pending): QueryFilter<AuditEntry> => ({
  institutionId,
  'pending.mark': mark,
});

const wasMade = async (pending: Pending): Promise<boolean> =>
  pending.made ||
  (await database().collection(pending.collection).countDocuments(marked(pending))) > 0;

/** Each step can be the last before a crash. */
async function confirm(scope: InCourse, pending: Pending): Promise<void> {
  await AuditEntries.updateOne(entryOf(scope, pending), { $set: { 'pending.made': true } });
  await database()
    .collection(pending.collection)
    .updateMany(marked(pending), { $unset: { [pending.mark]: true } });
  await AuditEntries.updateOne(entryOf(scope, pending), { $set: { pending: null } });
}

/**
 * Updates the records that `filter` matches, and says whether there were any. History has the entry
 * exactly if so, wherever a crash falls and without a transaction: the entry is stored first as
 * pending, and counts once a record bears the mark that the update itself sets.
 */
export async function updateWithHistory<T>(
  entry: NewEntry | null,
  model: Model<T>,
  filter: QueryFilter<T>,
  update: UpdateQuery<T> | UpdateWithAggregationPipeline,
  { arrayFilters }: { arrayFilters?: mongo.Document[] } = {},
): Promise<boolean> {
  const options = { ...(arrayFilters && { arrayFilters }), updatePipeline: Array.isArray(update) };
  if (entry === null) return (await model.updateMany(filter, update, options)).matchedCount > 0;

  const ids = (await model.distinct('_id', filter)) as mongo.ObjectId[];
  if (ids.length === 0) return false;
  const pending = { collection: model.collection.name, ids, mark: `noted${newId()}`, made: false };
  await AuditEntries.create({ ...entry, at: new Date(), pending });
  const mark = { [pending.mark]: true };
  const marking = Array.isArray(update)
    ? [...update, { $set: mark }]
    : { ...update, $set: { ...update.$set, ...mark } };
  const { matchedCount } = await model.updateMany({ ...filter, _id: { $in: ids } }, marking, {
    ...options,
    strict: false,
  });
  if (matchedCount > 0) await confirm(entry, pending);
  else await AuditEntries.deleteOne(entryOf(entry, pending));
  return matchedCount > 0;
}

/** Finishes or drops the entries that a crash left pending. */
export async function settlePendingEntries(): Promise<void> {
  const filter = { 'pending.mark': { $exists: true } };
  for (const entry of await AuditEntries.find(filter, null, ACROSS_INSTITUTIONS).lean()) {
    const pending = entry.pending!;
    if (await wasMade(pending)) await confirm(entry, pending);
    else if (entry.at.getTime() < Date.now() - ABANDONED_MS)
      await AuditEntries.deleteOne({ ...entryOf(entry, pending), 'pending.made': false });
  }
}

/** A quiz's entries and those of its whole course, newest first. */
export async function historyOf(
  scope: InCourse,
  quizId: string,
  most: number,
): Promise<AuditEntry[]> {
  const entries = await AuditEntries.find({ ...inCourse(scope), quizId: { $in: [quizId, null] } })
    .sort('-at')
    .limit(most)
    .lean();
  const made = await Promise.all(entries.map(async ({ pending }) => !pending || wasMade(pending)));
  return entries.filter((_, at) => made[at]);
}
