// A course's standard, and the summary of its outcomes that may leave the course.
import { DEFAULT_STANDARD, type Outcome } from '../domain/outcomes.js';
import { historyEntry, updateWithHistory, type Actor } from './audit.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  optionalDate,
  text,
  type InCourse,
} from './model.js';
import { literally, type Window } from './search.js';

/** With its counts already coarsened, so that it can outlive the students' data. */
export interface SummaryRow extends Outcome {
  computedAt: Date;
}

interface StoredOutcomes extends InCourse {
  /** The share of an objective's marks that a student should earn. */
  standard: number;
  summary: SummaryRow[];
  summarisedAt: Date | null;
}

export const CourseOutcomes = defineOwnedModel<StoredOutcomes>(
  'courseOutcomes',
  {
    courseId: text,
    standard: { type: Number, default: DEFAULT_STANDARD },
    summary: [embedded],
    summarisedAt: optionalDate,
  },
  [[{ institutionId: 1, courseId: 1 }, { unique: true }]],
);

/** From 0 to 1. */
export async function standardOf(scope: InCourse): Promise<number> {
  const stored = await CourseOutcomes.findOne(inCourse(scope), 'standard').lean();
  return stored?.standard ?? DEFAULT_STANDARD;
}

export async function storeStandard(actor: Actor, standard: number): Promise<void> {
  const course = inCourse(actor);
  await CourseOutcomes.updateOne(course, { $setOnInsert: course }, { upsert: true });
  const summary = `Set the standard for objectives to ${Math.round(100 * standard)}% of the marks.`;
  await updateWithHistory(
    historyEntry(actor, null, summary),
    CourseOutcomes,
    { ...course, standard: { $ne: standard } },
    { $set: { standard } },
  );
}

export async function summaryOf(scope: InCourse): Promise<SummaryRow[]> {
  return (await CourseOutcomes.findOne(inCourse(scope), 'summary').lean())?.summary ?? [];
}

/** Does nothing if a summary from a later reading is there. */
export async function storeSummary(
  scope: InCourse,
  summary: SummaryRow[],
  summarisedAt: Date,
): Promise<void> {
  const course = inCourse(scope);
  await CourseOutcomes.updateOne(course, { $setOnInsert: course }, { upsert: true });
  await CourseOutcomes.updateOne(
    { ...course, summarisedAt: { $not: { $gt: summarisedAt } } },
    { summary, summarisedAt },
  );
}

/** Every course's rows, gathered by the objective's words and the standard. */
export async function searchSummaries(
  institutionId: string,
  words: string,
  { skip, limit }: Window,
): Promise<SummaryRow[][]> {
  const holds = literally(words);
  const groups = await CourseOutcomes.aggregate<{ rows: SummaryRow[] }>(
    [
      { $match: { institutionId } },
      { $unwind: '$summary' },
      { $replaceWith: '$summary' },
      { $match: { $or: [{ objective: holds }, { course: holds }] } },
      { $sort: { from: -1, course: 1 } },
      {
        $group: {
          _id: { objective: '$objective', standard: '$standard' },
          course: { $min: '$course' },
          position: { $min: '$position' },
          rows: { $push: '$$ROOT' },
        },
      },
      { $sort: { course: 1, position: 1, _id: 1 } },
      { $skip: skip },
      { $limit: limit },
    ],
    { batchSize: 200 },
  );
  return groups.map(({ rows }) => rows);
}
