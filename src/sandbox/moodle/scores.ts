import { z } from 'zod';
import { isoSeconds, parseJson, unixSeconds } from '../http.js';
import { Refusal, type Site } from '../site.js';
import { openGrade, rescale } from '../world/activities.js';
import { findPerson } from '../world/people.js';
import type { Column, Course } from '../world/records.js';

const scoreSchema = z
  .object({
    userId: z.union([z.string(), z.number()]).transform(String),
    activityProgress: z.string(),
    gradingProgress: z.string(),
    timestamp: z.iso.datetime({ offset: true }),
    scoreGiven: z.number().nullish(),
    scoreMaximum: z.number().positive().nullish(),
    comment: z.string().nullish(),
  })
  .refine(({ scoreGiven, scoreMaximum }) => typeof scoreGiven !== 'number' || scoreMaximum);

/** The reason goes in the status line, and the body is an empty list. */
const refuse = (status: number, reason: string): Refusal => new Refusal(status, reason, []);

export function receiveScore(site: Site, course: Course, column: Column, body: string): void {
  const score = scoreSchema.safeParse(parseJson(body)).data;
  const person = findPerson(site, score?.userId);
  // A suspended student can still be graded.
  const gradable = course.enrolments.some((e) => e.personId === person?.id && e.role === 'student');
  if (!score || !person || !gradable) throw refuse(400, `Incorrect score received${body}`);

  const before = column.grades[person.id];
  if (before?.timestamp && unixSeconds(score.timestamp) <= unixSeconds(before.timestamp)) {
    throw refuse(
      409,
      `Refusing score with an earlier timestamp for item ${column.id} and user ${person.id}`,
    );
  }
  if (column.locked || before?.locked) throw refuse(500, 'Internal Server Error');
  if (column.coupled && before?.overridden) return;

  const { scoreGiven = null, scoreMaximum } = score;
  const counts = score.gradingProgress === 'FullyGraded' && scoreGiven !== null && !column.textOnly;
  const points = rescale(scoreGiven ?? 0, scoreMaximum ?? 0, column.scoreMaximum);
  Object.assign(openGrade(column, person), {
    score: counts ? Math.min(Math.max(points, 0), column.scoreMaximum) : null,
    comments: score.comment ? [score.comment] : [],
    overridden: false,
    byTeacher: false,
    timestamp: isoSeconds(column.coupled ? Date.now() : score.timestamp),
  });
}
