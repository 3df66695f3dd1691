import { defineOwnedModel, inCourse, optionalText, text, type InCourse } from './model.js';

/** The person on whose behalf a workflow runs. */
export interface Actor extends InCourse {
  personId: string;
}

/** Who changed a key, a grade or a setting. Entries are only ever added. */
export interface AuditEntry extends Actor {
  quizId: string | null;
  /** The student concerned. The summary never names them, so that erasing them leaves no trace. */
  studentId: string | null;
  summary: string;
  at: Date;
}

export const AuditEntries = defineOwnedModel<AuditEntry>(
  'audit',
  {
    courseId: text,
    personId: text,
    quizId: optionalText,
    studentId: optionalText,
    summary: text,
    at: Date,
  },
  [
    [{ institutionId: 1, courseId: 1, quizId: 1, at: -1 }],
    [{ institutionId: 1, personId: 1 }],
    [{ institutionId: 1, studentId: 1 }],
  ],
);

export async function audit(
  actor: Actor,
  quizId: string | null,
  summary: string,
  studentId: string | null = null,
): Promise<void> {
  const { personId } = actor;
  await AuditEntries.create({
    ...inCourse(actor),
    personId,
    quizId,
    studentId,
    summary,
    at: new Date(),
  });
}

/** A quiz's entries and those of its whole course, newest first. */
export const historyOf = (scope: InCourse, quizId: string, most: number): Promise<AuditEntry[]> =>
  AuditEntries.find({ ...inCourse(scope), quizId: { $in: [quizId, null] } })
    .sort('-at')
    .limit(most)
    .lean();
