// One person's export: a page to read, and the same as JSON.
import type { Readable } from 'node:stream';
import { imagesIn } from '../../domain/images.js';
import { partsOfQuestion, type Released } from '../../domain/release.js';
import { awaitsMarking, gradeAwaitsMarking, gradeOf, scoreAttempt } from '../../domain/scoring.js';
import { utcTime } from '../../domain/wording.js';
import { noteKeysSeen, type StoredAttempt } from '../../store/attempts.js';
import type { Grade } from '../../store/grades.js';
import { IMAGE_FOLDER, imageFiles, zipOf } from '../../workflows/privacy/archive.js';
import { recordsOfPerson } from '../../workflows/privacy/person-records.js';
import { workOf, type AssignmentWork } from '../../workflows/privacy/person-work.js';
import type { Scope } from '../../workflows/privacy/selections.js';
import { withMaths } from '../maths.js';
import {
  NOTHING,
  questionsFor,
  timelineOf,
  type AttemptQuestion,
  type SavedAnswer,
} from '../taking/questions.js';
import { renderTemplate, stylesOf } from '../templates.js';

interface AttemptView extends Pick<
  StoredAttempt,
  | 'id'
  | 'number'
  | 'startedAt'
  | 'deadline'
  | 'submittedAt'
  | 'timedOut'
  | 'firstSubmittedAt'
  | 'reopenedUntil'
  | 'lmsClosesAt'
  | 'keysSeenAt'
> {
  score: number | null;
  questions: AttemptQuestion[];
  history: SavedAnswer[];
  lateAnswers: SavedAnswer[];
}

async function attemptView(
  { quiz, ...work }: AssignmentWork,
  attempt: StoredAttempt,
): Promise<AttemptView> {
  const { id, number, startedAt, deadline, submittedAt, firstSubmittedAt } = attempt;
  const { timedOut, reopenedUntil, lmsClosesAt, keysSeenAt } = attempt;
  const released = submittedAt === null ? NOTHING : work.released;
  return {
    ...{ id, number, startedAt, deadline, submittedAt, timedOut },
    ...{ firstSubmittedAt, reopenedUntil, lmsClosesAt, keysSeenAt },
    score:
      released.score && !awaitsMarking(attempt, quiz.regrades)
        ? scoreAttempt(attempt, quiz.regrades) * quiz.settings.points
        : null,
    questions: await questionsFor(quiz, attempt, released),
    history: await timelineOf(quiz, attempt, attempt.history, released),
    lateAnswers: await timelineOf(quiz, attempt, attempt.lateAnswers, released),
  };
}

interface WorkView extends Pick<AssignmentWork, 'course' | 'assignment'> {
  quiz: string;
  points: number;
  released: Released;
  grade: number | null;
  inGradebook: number | null;
  delivery?: (Pick<Grade, 'state' | 'reason'> & { sent: (number | null)[] }) | null;
  attempts: AttemptView[];
}

async function workView(work: AssignmentWork, showsGradebook: boolean): Promise<WorkView> {
  const { course, assignment, quiz, attempts, grade, released } = work;
  const { points } = quiz.settings;
  const inPoints = (share: number | null = null): number | null =>
    released.score && share !== null ? share * points : null;
  return {
    ...{ course, assignment, quiz: quiz.title, points, released: { ...released, held: undefined } },
    grade: gradeAwaitsMarking(attempts, quiz) ? null : inPoints(gradeOf(attempts, quiz)),
    inGradebook: showsGradebook ? inPoints(grade?.inGradebook) : null,
    delivery: grade && {
      state: grade.state,
      reason: grade.reason,
      sent: grade.sentScores.map(inPoints),
    },
    attempts: await Promise.all(attempts.map((attempt) => attemptView(work, attempt))),
  };
}

const LABELS: Partial<Record<string, string>> = {
  at: 'When',
  lmsId: 'LTI id',
  apiId: 'LMS id',
  uncounted: 'Left out of statistics',
  digestTo: 'Address for digests',
};

const labelOf = (field: string): string =>
  LABELS[field] ??
  field
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());

function inWords(value: unknown): string {
  if (value instanceof Date) return utcTime(value);
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (Array.isArray(value)) return value.map(inWords).join('; ');
  return factsOf(value ?? {})
    .map(({ label, text }) => `${label}: ${text}`)
    .join(', ');
}

function factsOf(record: object): { label: string; text: string }[] {
  return Object.entries(record)
    .map(([field, value]) => ({ label: labelOf(field), text: inWords(value) }))
    .filter(({ text }) => text !== '');
}

function* textsIn(value: unknown): Generator<string> {
  if (typeof value === 'string') yield value;
  else if (value instanceof Object) for (const part of Object.values(value)) yield* textsIn(part);
}

/**
 * A zip of all that is stored about a person in an institution, or in one course of it.
 * The gradebook's own mark may be one that a teacher has hidden, so only an operator gets it.
 */
export async function personFile(
  scope: Scope,
  personId: string,
  { forOperator = false, masquerading = false } = {},
): Promise<Readable> {
  const assignments = [];
  const works: AssignmentWork[] = [];
  for await (const work of workOf(scope, personId)) {
    works.push(work);
    assignments.push(await workView(work, forOperator));
    if (work.released.key && !forOperator && !masquerading) await noteKeysSeen(work.attempts);
  }
  const kinds = await recordsOfPerson(scope, personId, (quizId, itemId) =>
    works.some(
      ({ quiz, attempts, released }) =>
        quiz.id === quizId && attempts.length > 0 && !partsOfQuestion(released, itemId).questions,
    ),
  );
  const data = { personId, exportedAt: new Date(), kinds, assignments };
  const page = renderTemplate('privacy/person', {
    ...data,
    kinds: kinds.map(({ label, records }) => ({ label, records: records.map(factsOf) })),
    css: stylesOf('itemwise'),
    imageFolder: IMAGE_FOLDER,
  });
  const html = await withMaths(page, null);
  // Only those in the questions as released, so never a hidden explanation's.
  const shown = [...textsIn(data)].flatMap(imagesIn).map(({ name }) => name);
  return zipOf([
    ['data.html', () => [html]],
    ['data.json', () => [JSON.stringify(data, null, 2)]],
    ...imageFiles(scope.institutionId, new Set(shown)),
  ]);
}
