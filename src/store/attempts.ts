import type { Attempt, Choice } from '../domain/attempt.js';
import {
  AWAITS_RESCORE,
  defineOwnedModel,
  embedded,
  optionalDate,
  text,
  type InCourse,
} from './model.js';

export interface ReceivedChoice extends Choice {
  receivedAt: Date;
}

export interface StoredAttempt extends InCourse, Attempt {
  /** The latest choices saved, changed minds included. */
  history: ReceivedChoice[];
  /** Choices that arrived after the attempt closed, until an instructor accepts them. */
  lateChoices: ReceivedChoice[];
  /** The closing time that the LMS gave this student, kept so the deadline can be worked out again. */
  lmsClosesAt: Date | null;
  /** An instructor reopened it until then, whatever the settings say. */
  reopenedUntil: Date | null;
  /** Whether the deadline closed it rather than the student. */
  timedOut: boolean;
  /** Set in the same write as any change to the score, and cleared once the grade is queued. */
  rescoreId: string | null;
}

export const Attempts = defineOwnedModel<StoredAttempt>(
  'attempts',
  {
    courseId: text,
    id: text,
    quizId: text,
    linkId: text,
    personId: text,
    number: Number,
    shown: [embedded],
    choices: { type: embedded, default: {} },
    startedAt: Date,
    deadline: optionalDate,
    submittedAt: optionalDate,
    firstSubmittedAt: optionalDate,
    history: [embedded],
    lateChoices: [embedded],
    lmsClosesAt: optionalDate,
    reopenedUntil: optionalDate,
    timedOut: { type: Boolean, default: false },
    rescoreId: { type: String, default: null },
  },
  [
    [{ institutionId: 1, courseId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1, quizId: 1, personId: 1 }],
    [{ institutionId: 1, personId: 1 }],
    [{ quizId: 1 }, { partialFilterExpression: { submittedAt: null } }],
    [{ deadline: 1 }, { partialFilterExpression: { submittedAt: null } }],
    [{ rescoreId: 1 }, { partialFilterExpression: AWAITS_RESCORE }],
  ],
);
