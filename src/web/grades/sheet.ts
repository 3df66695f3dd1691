import { z } from 'zod';
import { questionsPerAttempt } from '../../domain/quiz.js';
import { toCsv } from '../../formats/csv.js';
import { loadCourse } from '../../store/courses.js';
import { MARKING_PENDING, type GradeState } from '../../store/grades.js';
import { countMembers } from '../../store/members.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { requestCollection, sendAgain } from '../../workflows/grades/collect.js';
import {
  apiIdOf,
  gradeSheets,
  sheetOutlines,
  type GradeSheet,
  type RowOutline,
  type SheetRow,
} from '../../workflows/grades/sheet.js';
import { studentsSeenBy } from '../../workflows/grades/students-seen.js';
import { graders } from '../access.js';
import { blankOr, checkbox, textField } from '../fields.js';
import { costly } from '../limits.js';
import { nameHolds } from '../name-search.js';
import { paged, pageField } from '../paging.js';
import { get, parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';
import { regradableQuestions } from './regrade.js';

/** A roster older than this is read again when an instructor looks at the grades. */
const STALE_MS = 10 * 60_000;

/** Every answer of the students on a page is marked, so a very long quiz lists fewer. */
const pageSizeFor = (quiz: StoredQuiz): number => (questionsPerAttempt(quiz) > 100 ? 50 : 100);
/** The page is fetched again this often for each few hundred students, since all are read anew. */
const REFRESH = { ms: 5000, students: 300 };

const sheetQuery = z.object({
  text: textField('The name', 200),
  attention: checkbox,
  page: pageField,
});

export const DELIVERY: Record<GradeState, { label: string; tone: string }> = {
  sending: { label: 'Sending', tone: '' },
  delivered: { label: 'In the gradebook', tone: 'good' },
  held: { label: 'Held', tone: '' },
  refused: { label: 'Not accepted', tone: 'bad' },
  cleared: { label: 'Cleared or excused in the gradebook', tone: 'warn' },
  edited: { label: 'Changed in the gradebook', tone: 'warn' },
};

function stateOf(row: RowOutline): GradeState | null {
  const { delivery, isRescoring, awaitsMarking } = row;
  if (row.attemptsSubmitted === 0) return null;
  const isOutdated =
    delivery?.state === 'delivered' || (delivery?.reason === MARKING_PENDING && !awaitsMarking);
  return !delivery || (isRescoring && isOutdated) ? 'sending' : delivery.state;
}

interface RowView extends SheetRow {
  state: GradeState | null;
  label?: string;
  tone?: string;
  actionable: boolean;
  grade: { points: number } | null;
  /** What the gradebook holds in its place. */
  edited: { share: number; points: number } | null;
}

function rowView({ settings }: StoredQuiz, row: SheetRow): RowView {
  const { share, delivery } = row;
  const state = stateOf(row);
  const inGradebook = delivery?.inGradebook ?? null;
  return {
    ...row,
    delivery: state === null || state === delivery?.state ? delivery : undefined,
    state,
    actionable:
      state === 'refused' || state === 'cleared' || (state === 'edited' && share !== null),
    ...(state && DELIVERY[state]),
    grade: share === null ? null : { points: share * settings.points },
    edited:
      inGradebook !== null && (state === 'edited' || state === null || state === 'held')
        ? { share: inGradebook, points: inGradebook * settings.points }
        : null,
  };
}

const needsAttention = (row: RowOutline): boolean =>
  row.hasLateAnswers ||
  row.awaitsMarking ||
  ['refused', 'cleared', 'edited'].includes(stateOf(row) ?? '');

interface SheetView extends Record<
  'submitted' | 'taking' | 'notStarted' | 'awaitingMarks' | 'delivered',
  number
> {
  link: GradeSheet['link'];
  rows: RowView[];
}

function sheetView(
  quiz: StoredQuiz,
  { link, rows }: GradeSheet<RowOutline>,
  shown: SheetRow[],
): SheetView {
  const count = (test: (row: RowOutline) => unknown): number => rows.filter(test).length;
  return {
    link,
    submitted: count(({ attemptsSubmitted }) => attemptsSubmitted),
    taking: count(({ isTaking }) => isTaking),
    notStarted: count(({ attemptsSubmitted, isTaking }) => !attemptsSubmitted && !isTaking),
    awaitingMarks: count(({ awaitsMarking }) => awaitsMarking),
    delivered: count((row) => !row.awaitsMarking && stateOf(row) === 'delivered'),
    rows: shown.map((row) => rowView(quiz, row)),
  };
}

/** A sheet's rows that are on the page, with their grades. */
function markedRows(
  marked: GradeSheet[],
  shown: RowOutline[],
): (sheet: GradeSheet<RowOutline>) => SheetRow[] {
  const isShown = new Set(shown);
  return ({ link, rows }) => {
    const ids = new Set(
      rows.filter((row) => isShown.has(row)).map(({ member }) => member.personId),
    );
    const own = marked.find((sheet) => sheet.link.id === link.id)?.rows ?? [];
    return own.filter(({ member }) => ids.has(member.personId));
  };
}

async function sheetsSeen<Row extends RowOutline>(
  session: CourseSession,
  reading: Promise<GradeSheet<Row>[]>,
): Promise<GradeSheet<Row>[]> {
  const [sheets, seen] = await Promise.all([reading, studentsSeenBy(session)]);
  return sheets.map((sheet) => ({
    ...sheet,
    rows: sheet.rows.filter(({ member }) => seen.has(member.personId)),
  }));
}

const COLUMNS = [
  'assignment',
  'student',
  'lms_id',
  'attempts',
  'submitted',
  'points',
  'out_of',
  'in_gradebook',
  'lti_id',
];

const againForm = z.object({
  linkId: z.string(),
  personId: z.string(),
  replacing: blankOr(z.coerce.number()),
  state: z.string().optional(),
});

export const sheetRoutes = [
  get('/quizzes/:quizId/grades', graders, async ({ session, params, query }) => {
    const search = parseForm(sheetQuery, query);
    const [quiz, course] = await Promise.all([
      loadQuiz(session, params.quizId),
      loadCourse(session),
    ]);
    // In a large class, only the students on the page are marked.
    const pageSize = pageSizeFor(quiz);
    const isLarge = (await countMembers(quiz)) > 1.5 * pageSize;
    const whole = isLarge ? null : gradeSheets(quiz);
    const [sheets, questions] = await Promise.all([
      sheetsSeen<RowOutline>(session, whole ?? sheetOutlines(quiz)),
      regradableQuestions(quiz),
    ]);
    if (sheets.length > 0) await requestCollection(course, STALE_MS);
    const all = sheets.flatMap(({ rows }) => rows);
    const { text, attention, page } = search;
    const found = all.filter(
      (row) => nameHolds(row.name, text) && (!attention || needsAttention(row)),
    );
    const filters = { text, ...(attention && { attention: 'on' }), page };
    const { rows, pager } = await paged(pageSize, filters, ({ skip, limit }) =>
      Promise.resolve(found.slice(skip, skip + limit)),
    );
    const personIds = rows.map(({ member }) => member.personId);
    const rowsIn = markedRows(await (whole ?? gradeSheets(quiz, personIds)), rows);
    const data = {
      title: `Grades: ${quiz.title}`,
      tab: 'grades',
      scripts: ['refresh'],
      quiz,
      collectedAt: course.collectedAt,
      sheets: sheets.map((sheet) => sheetView(quiz, sheet, rowsIn(sheet))),
      pager,
      search: all.length > pageSize || found.length < all.length ? search : null,
      toAttend: all.filter(needsAttention).length,
      refreshMs: REFRESH.ms * Math.max(1, Math.ceil(all.length / REFRESH.students)),
      questions,
    };
    return { view: 'grades/sheet', data };
  }),

  get('/quizzes/:quizId/grades/export', costly(graders), async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const { points } = quiz.settings;
    const inPoints = (share: number | null = null): number | null =>
      share === null ? null : Number((share * points).toFixed(4));
    const rows = (await sheetsSeen(session, gradeSheets(quiz))).flatMap(({ link, rows }) =>
      rows.map(({ name, member, attemptsSubmitted, submittedAt, share, delivery }) => [
        link.title,
        name,
        apiIdOf(session.lms, member),
        attemptsSubmitted,
        submittedAt?.toISOString() ?? null,
        inPoints(share),
        points,
        inPoints(delivery?.inGradebook),
        member.lmsId,
      ]),
    );
    return { download: 'grades.csv', content: toCsv([COLUMNS, ...rows]) };
  }),

  post('/quizzes/:quizId/grades/collect', costly(graders), async ({ session, params }) => {
    const quiz = await loadQuiz(session, params.quizId);
    await requestCollection(quiz);
    return {
      redirect: `/quizzes/${quiz.id}/grades`,
      notice: 'Reading the roster and the gradebook. This page keeps itself up to date.',
    };
  }),

  post('/quizzes/:quizId/grades/send', graders, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const { linkId, personId, replacing, state } = parseForm(againForm, body);
    await sendAgain(session, linkId, personId, { replacing, wasCleared: state === 'cleared' });
    return {
      redirect: `/quizzes/${quiz.id}/grades`,
      notice: 'Itemwise is trying again. The student’s row shows what comes of it.',
    };
  }),
];
