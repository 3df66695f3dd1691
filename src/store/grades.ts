import {
  defineOwnedModel,
  inCourse,
  optionalDate,
  optionalText,
  text,
  type InCourse,
} from './model.js';

export type GradeState =
  | 'sending'
  | 'delivered'
  | 'held' // the score is not released or not yet known, or nothing is submitted
  | 'refused' // the LMS will not take it until somebody changes something
  | 'cleared' // somebody took the grade out of the gradebook, or excused the student
  | 'edited'; // the gradebook holds a value that we never sent

export interface GradeKey extends InCourse {
  linkId: string;
  personId: string;
}

/**
 * The delivery of one student's grade on one link. It holds no score of its own: what is owed
 * is derived from the attempts at each try. Scores here are shares from 0 to 1.
 */
export interface Grade extends GradeKey {
  state: GradeState;
  /** Why it has not arrived, for the instructor. */
  reason: string | null;
  /** Null when there is nothing to do. */
  dueAt: Date | null;
  /** Counts changes to what is owed, so that one during a try is not lost. */
  revision: number;
  leaseId: string | null;
  leasedUntil: Date;
  /** Tries in a row that failed. */
  failures: number;
  /** Posts in a row that the LMS accepted, or met with an error of its own, yet did not store. */
  fruitlessPosts: number;
  /** Values that the gradebook may hold on our account, each noted before it was sent. */
  sentScores: number[];
  /** The latest attempt that the LMS may have counted as a submission. */
  announced: { attemptId: string; submittedAt: Date } | null;
  /** What the gradebook held when it was last read. */
  inGradebook: number | null;
  /** The gradebook has held a grade since one was owed, so a blank there is somebody's doing. */
  wasGraded: boolean;
  /** The LMS may think that marking is pending. */
  toldPending: boolean;
  /** What the column was worth then, in an LMS that does not rescale grades when that changes. */
  columnPoints: number | null;
  /** An instructor asked for it to be sent, whatever the gradebook holds. */
  requested: boolean;
}

const HAS_WORK = { dueAt: { $gte: new Date(0) } };

export const Grades = defineOwnedModel<Grade>(
  'grades',
  {
    courseId: text,
    linkId: text,
    personId: text,
    state: { type: String, default: 'held' },
    reason: optionalText,
    dueAt: optionalDate,
    revision: { type: Number, default: 0 },
    leaseId: optionalText,
    leasedUntil: { type: Date, default: new Date(0) },
    failures: { type: Number, default: 0 },
    fruitlessPosts: { type: Number, default: 0 },
    sentScores: [Number],
    announced: { type: Object, default: null },
    inGradebook: { type: Number, default: null },
    wasGraded: { type: Boolean, default: false },
    toldPending: { type: Boolean, default: false },
    columnPoints: { type: Number, default: null },
    requested: { type: Boolean, default: false },
  },
  [
    [{ institutionId: 1, courseId: 1, linkId: 1, personId: 1 }, { unique: true }],
    [{ institutionId: 1, state: 1 }],
    [{ institutionId: 1, personId: 1 }],
    [{ dueAt: 1 }, { partialFilterExpression: HAS_WORK }],
    [{ institutionId: 1, dueAt: 1 }, { partialFilterExpression: HAS_WORK }],
  ],
);

export function gradeKey({ institutionId, courseId, linkId, personId }: GradeKey): GradeKey {
  return { institutionId, courseId, linkId, personId };
}

export const MARKING_PENDING = 'Marking is pending.';

/** How many of an assignment's grades would be sent, but for marking by hand. */
export const countHeldForMarking = (scope: InCourse, linkId: string): Promise<number> =>
  Grades.countDocuments({ ...inCourse(scope), linkId, state: 'held', reason: MARKING_PENDING });
