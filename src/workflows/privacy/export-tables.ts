// The spreadsheets of a course's or institution's export. Each is made a quiz at a time.
import { versionKey, type VersionRef } from '../../domain/item.js';
import { kindOf, type Response } from '../../domain/kinds/index.js';
import { idsOf, type Layout } from '../../domain/kinds/kind.js';
import { keyInWords, partsOf } from '../../domain/question.js';
import { creditOf } from '../../domain/scoring.js';
import { eachInTurns, slicesOf } from '../../domain/turns.js';
import { optionLetter } from '../../domain/wording.js';
import { toCsv, type Cell } from '../../formats/csv.js';
import { eachAttempt } from '../../store/attempts.js';
import { Courses, type Course } from '../../store/courses.js';
import { ItemTags } from '../../store/item-details.js';
import { versionsIn } from '../../store/items.js';
import { displayName, Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { eachStep } from '../../store/practice-steps.js';
import { ofQuiz, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { apiIdOf, gradeSheets } from '../grades/sheet.js';
import type { ArchiveFile } from './archive.js';
import type { Scope } from './selections.js';

type RowsOf = (course: Course) => AsyncIterable<Cell[][]>;

const quizzesOf = (course: Course): Promise<StoredQuiz[]> =>
  Quizzes.find(inCourse(course)).sort('createdAt').lean();

/** A tag counts only while its objective is in the course's list. */
async function objectivesIn(course: Course): Promise<(item: VersionRef) => Cell> {
  const [objectives, tags] = await Promise.all([
    objectivesOf(course),
    ItemTags.find(inCourse(course), 'itemId objectiveId').lean(),
  ]);
  const texts = new Map<string | null, string>(objectives.map(({ id, text }) => [id, text]));
  const byItem = new Map(tags.map(({ itemId, objectiveId }) => [itemId, texts.get(objectiveId)]));
  return ({ itemId }) => byItem.get(itemId) ?? null;
}

async function* questions(course: Course): AsyncIterable<Cell[][]> {
  const objectiveOf = await objectivesIn(course);
  for (const item of await versionsIn(course)) {
    const { options = [], rightIds = [] } = kindOf(item).choices?.(item.body, item.key) ?? {};
    const rows: Cell[][] = options.map(({ id, text }, at) => [
      optionLetter(at),
      text,
      Number(rightIds.includes(id)),
    ]);
    // A question without options has one row, which gives its key in words.
    if (rows.length === 0) rows.push([null, keyInWords(item), 1]);
    yield rows.map((row) => [versionKey(item), item.stem, ...row, objectiveOf(item)]);
  }
}

async function* grades(course: Course): AsyncIterable<Cell[][]> {
  for (const quiz of await quizzesOf(course)) {
    // The original's sheet has the grades of all its forms.
    if (quiz.formOf) continue;
    const { points } = quiz.settings;
    for (const { link, rows } of await gradeSheets(quiz)) {
      const cells = rows.map(({ name, member, attemptsSubmitted, share, delivery }) => [
        quiz.title,
        link.title,
        name,
        apiIdOf(course.lms, member),
        attemptsSubmitted,
        share === null ? null : share * points,
        points,
        delivery?.state ?? null,
        member.lmsId,
      ]);
      yield* slicesOf(cells, 100);
    }
  }
}

/** A course's students and questions, as its tables of answers name them. */
async function namesIn(course: Course): Promise<{
  studentOf: (personId: string) => Cell[];
  inWords: (shown: VersionRef & Layout, response: Response | null) => Cell;
}> {
  const [members, versions] = await Promise.all([
    Members.find(inCourse(course), 'personId name lmsId apiId').lean(),
    versionsIn(course),
  ]);
  const who = new Map(members.map((m) => [m.personId, [displayName(m), apiIdOf(course.lms, m)]]));
  const byKey = new Map(versions.map((item) => [versionKey(item), item]));
  return {
    studentOf: (personId) => who.get(personId) ?? [null, null],
    inWords(shown, response) {
      const version = byKey.get(versionKey(shown))!;
      // Lettered as written, so that it can be read beside questions.csv.
      const layout = { ...shown, order: idsOf(partsOf(version)) };
      return response === null ? null : kindOf(version).describe(response, version.body, layout);
    },
  };
}

async function* practice(course: Course): AsyncIterable<Cell[][]> {
  const { studentOf, inWords } = await namesIn(course);
  const objectiveOf = await objectivesIn(course);
  for await (const step of eachStep(inCourse(course))) {
    const { personId, answeredAt, layout, response, credit } = step;
    const given = inWords({ ...step, ...layout }, response);
    const first = [...studentOf(personId), answeredAt.toISOString()];
    yield [[...first, versionKey(step), given, credit, objectiveOf(step)]];
  }
}

async function* answers(course: Course): AsyncIterable<Cell[][]> {
  const { studentOf, inWords } = await namesIn(course);
  const objectiveOf = await objectivesIn(course);
  for (const quiz of await quizzesOf(course)) {
    for await (const attempt of eachAttempt(ofQuiz(quiz))) {
      const { personId, number, submittedAt, shown, answers } = attempt;
      const student = studentOf(personId);
      const first = [quiz.title, ...student, number, submittedAt?.toISOString() ?? null];
      yield shown.map((item) => {
        const given = inWords(item, answers[item.itemId]?.response ?? null);
        const credit = creditOf(attempt, item, quiz.regrades);
        return [
          ...first,
          versionKey(item),
          given,
          typeof credit === 'number' ? credit * item.points : null,
          objectiveOf(item),
        ];
      });
    }
  }
}

const TABLES: [name: string, columns: string, rows: RowsOf][] = [
  ['grades.csv', 'quiz assignment student lms_id attempts grade out_of delivery lti_id', grades],
  [
    'answers.csv',
    'quiz student lms_id attempt submitted_at question choice point objective',
    answers,
  ],
  ['practice.csv', 'student lms_id answered_at question choice credit objective', practice],
  ['questions.csv', 'question stem option text is_key objective', questions],
];

export function tablesOf(scope: Scope): ArchiveFile[] {
  return TABLES.map(([name, columns, rowsOf]) => [
    name,
    async function* () {
      yield toCsv([['course_id', 'course', ...columns.split(' ')]]);
      for (const course of await Courses.find(scope).sort('courseId').lean()) {
        const { apiId, lmsId, title } = course;
        for await (const rows of eachInTurns(rowsOf(course))) {
          yield toCsv(
            rows.map((row) => [apiId ?? lmsId, title, ...row]),
            { bom: false },
          );
        }
      }
    },
  ]);
}
