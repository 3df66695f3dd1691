import { Problem } from '../domain/problem.js';
import { defineOwnedModel, embedded, inCourse, text, type InCourse } from './model.js';

/** An uploaded file of results. No name or id of a student in it is ever stored. */
export interface PastResult extends InCourse {
  id: string;
  title: string;
  state: 'unconfirmed' | 'queued' | 'done' | 'failed';
  students: number;
  questions: number;
  /** Null until analysed, and for a file of several quizzes. */
  reliability: { value: number; low: number; high: number } | null;
  /** These hold types of workflows/reports, and are never queried. */
  understoodJson: string;
  reportJson?: string;
  /** Each student's marks, in base 64. They go once the report is made. */
  answers?: string;
  createdAt: Date;
  /** An upload that never becomes a report goes by itself. */
  expiresAt?: Date;
}

export const PastResults = defineOwnedModel<PastResult>(
  'pastResults',
  {
    courseId: text,
    id: text,
    title: text,
    state: text,
    students: Number,
    questions: Number,
    reliability: { type: embedded, default: null },
    understoodJson: text,
    reportJson: String,
    answers: String,
    createdAt: Date,
    expiresAt: Date,
  },
  [
    [{ institutionId: 1, courseId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, createdAt: -1 }],
    [{ expiresAt: 1 }, { expireAfterSeconds: 0 }],
  ],
);

export async function loadPastResult(scope: InCourse, id: string): Promise<PastResult> {
  const result = await PastResults.findOne({ ...inCourse(scope), id }, '-answers').lean();
  if (result) return result;
  throw new Problem('not-found', 'These results are no longer held. Upload the file again.');
}

export function pastResultsIn(scope: InCourse): Promise<PastResult[]> {
  return PastResults.find(inCourse(scope), '-answers -reportJson -understoodJson')
    .sort('-createdAt')
    .lean();
}
