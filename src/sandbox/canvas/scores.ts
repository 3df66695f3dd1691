import { z } from 'zod';
import { CANVAS } from '../lti/vocabulary.js';
import { nextId, Refusal, type Site } from '../site.js';
import { activityOf, openGrade, rescale } from '../world/activities.js';
import { rolesIn } from '../world/people.js';
import type { Column, Course, Grade, Person } from '../world/records.js';

const EXTENSION = `${CANVAS}submission` as const;
const REQUIRED = ['userId', 'activityProgress', 'gradingProgress', 'timestamp'] as const;
const SETS_GRADE = ['FullyGraded', 'PendingManual'];

const scoreSchema = z.object({
  userId: z.coerce.string().optional(),
  activityProgress: z.string().optional(),
  gradingProgress: z.string().optional(),
  timestamp: z.string().optional(),
  scoreGiven: z.number().nullish(),
  scoreMaximum: z.number().nullish(),
  comment: z.string().nullish(),
  submission: z.object({ submittedAt: z.string().optional() }).optional(),
  [EXTENSION]: z
    .object({
      new_submission: z.boolean().optional(),
      preserve_score: z.boolean().optional(),
      prioritize_non_tool_grade: z.boolean().optional(),
      submitted_at: z.string().optional(),
      submission_type: z.string().optional(),
      submission_data: z.string().optional(),
    })
    .optional(),
});

type Score = z.infer<typeof scoreSchema>;

const readTime = (text = ''): number =>
  z.iso.datetime({ offset: true }).safeParse(text).success ? Date.parse(text) : NaN;

const submittedAtOf = (score: Score): string | undefined =>
  score[EXTENSION]?.submitted_at ?? score.submission?.submittedAt;

function studentOf(site: Site, course: Course, userId?: string): Person {
  const person = site.state.people.find(({ id, sub }) => userId === sub || userId === id);
  const roles = person && course.published ? rolesIn(course, person) : [];
  const testStudent = site.settings.testStudentScores && roles.includes('testStudent');
  if (person && (roles.includes('student') || testStudent)) return person;
  throw new Refusal(422, 'User not found in course or is not a student');
}

/** Whether the score stands for handed-in work, and whether that work uses an attempt. */
function submissionOf(
  site: Site,
  score: Score,
  grade?: Grade,
): { submits: boolean; isNew: boolean } {
  const early = site.settings.startedUsesAttempt ? [] : ['Started', 'InProgress'];
  const submits = !['Initialized', ...early].includes(score.activityProgress ?? '');
  const isNew = submits && (score[EXTENSION]?.new_submission !== false || !grade?.attempts);
  return { submits, isNew };
}

/** Canvas's checks, in its order. */
function check(site: Site, course: Course, column: Column, person: Person, score: Score): void {
  const activity = activityOf(course, column);
  const grade = column.grades[person.id];
  const { scoreGiven: given = null, scoreMaximum: maximum = null, timestamp } = score;
  const missing = REQUIRED.find((name) => !score[name]);
  const submittedAt = submittedAtOf(score);
  const unpublished = 'This assignment is still unpublished';
  const attemptsLeft = (activity?.allowedAttempts ?? Infinity) - (grade?.attempts ?? 0);
  const rules: [broken: boolean, status: number, message: string][] = [
    [missing !== undefined, 400, `param is missing or the value is empty: ${missing}`],
    [!activity?.published, 422, unpublished],
    [
      Number.isNaN(readTime(timestamp)),
      400,
      `Provided timestamp of ${timestamp} not a valid timestamp`,
    ],
    [
      readTime(timestamp) < readTime(grade?.timestamp),
      400,
      `Provided timestamp of ${timestamp} before last updated timestamp of ${grade?.timestamp}`,
    ],
    [given !== null && maximum === null, 422, 'ScoreMaximum not supplied when ScoreGiven present.'],
    [(given ?? 0) < 0, 422, 'ScoreGiven must be greater than or equal to 0'],
    [(maximum ?? 0) < 0, 422, 'ScoreMaximum must be greater than or equal to 0'],
    [
      maximum === 0 && column.scoreMaximum !== 0,
      422,
      'ScoreMaximum must be greater than 0 when the line item has a nonzero maximum',
    ],
    [
      submittedAt !== undefined && Number.isNaN(readTime(submittedAt)),
      400,
      `Provided submitted_at timestamp of ${submittedAt} not a valid timestamp`,
    ],
    [
      readTime(submittedAt) > Date.now() + 60_000,
      400,
      `Provided submitted_at timestamp of ${submittedAt} in the future`,
    ],
    [
      submissionOf(site, score, grade).isNew && attemptsLeft <= 0,
      422,
      'The maximum number of allowed attempts has been reached for this submission',
    ],
  ];
  const [, status, message] = rules.find(([broken]) => broken) ?? [];
  if (!status || !message) return;
  const asArray = message === unpublished && site.settings.unpublishedErrorsAsArray;
  throw new Refusal(status, message, asArray ? { errors: [{ message }] } : undefined);
}

/** Stores a posted score and gives the id of its result. */
export function receiveScore(site: Site, course: Course, column: Column, body: unknown): string {
  const parsed = scoreSchema.safeParse(body);
  if (!parsed.success) throw new Refusal(400, z.prettifyError(parsed.error));
  const score = parsed.data;
  const person = studentOf(site, course, score.userId);
  check(site, course, column, person, score);

  const grade = openGrade(column, person);
  const extension = score[EXTENSION] ?? {};
  const { submits, isNew } = submissionOf(site, score, grade);
  if (isNew) grade.attempts++;
  if (submits) {
    const earlier = isNew ? undefined : grade.submittedAt;
    grade.submittedAt = submittedAtOf(score) ?? earlier ?? new Date().toISOString();
    grade.late = readTime(grade.submittedAt) > Date.parse(activityOf(course, column)?.dueAt ?? '');
    if (extension.submission_type === 'basic_lti_launch')
      grade.reviewUrl = extension.submission_data;
  }

  const { scoreGiven = null, scoreMaximum = null } = score;
  const given = SETS_GRADE.includes(score.gradingProgress ?? '') ? scoreGiven : null;
  grade.result ??= { id: nextId(site), score: null, maximum: null };
  // The result takes what was posted, even where the gradebook keeps what it had.
  Object.assign(grade.result, { score: given, maximum: given === null ? null : scoreMaximum });
  grade.awaitsMarking = score.gradingProgress === 'PendingManual';
  const yields = given !== null && extension.prioritize_non_tool_grade && grade.score !== null;
  if (!extension.preserve_score && !yields) {
    grade.score = given === null ? null : rescale(given, scoreMaximum ?? 0, column.scoreMaximum);
    if (column.passFail && grade.score) grade.score = column.scoreMaximum;
    grade.overridden = false;
    if (given !== null) grade.byTeacher = grade.excused = false;
  }
  if (score.comment) grade.comments.push(score.comment);
  grade.timestamp = score.timestamp;
  return grade.result.id;
}
