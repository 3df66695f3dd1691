// The spreadsheets of a course's or institution's export. Each is made a quiz at a time.
import { earnsPoint, ruleFor } from '../../domain/scoring.js';
import { versionKey } from '../../domain/item.js';
import { optionLetter } from '../../domain/wording.js';
import { toCsv, type Cell } from '../../formats/csv.js';
import { Attempts } from '../../store/attempts.js';
import { Courses, type Course } from '../../store/courses.js';
import { ItemVersions } from '../../store/items.js';
import { displayName, Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { ofQuiz, Quizzes, type StoredQuiz } from '../../store/quizzes.js';
import { gradeSheets } from '../grades/sheet.js';
import type { ArchiveFile } from './archive.js';
import type { Scope } from './selections.js';

/** Decoding a batch holds up the pages, so batches are small. */
const BATCH_SIZE = 200;

type RowsOf = (course: Course) => AsyncIterable<Cell[][]>;

const quizzesOf = (course: Course): Promise<StoredQuiz[]> =>
  Quizzes.find(inCourse(course)).sort('createdAt').lean();

async function* questions(course: Course): AsyncIterable<Cell[][]> {
  const versions = ItemVersions.find(inCourse(course), '-sourcePassage -verdicts').lean();
  for await (const item of versions.cursor({ batchSize: BATCH_SIZE })) {
    yield item.options.map(({ id, text }, at) => [
      versionKey(item),
      item.stem,
      optionLetter(at),
      text,
      Number(id === item.keyId),
    ]);
  }
}

async function* grades(course: Course): AsyncIterable<Cell[][]> {
  for (const quiz of await quizzesOf(course)) {
    const { points } = quiz.settings;
    for (const { link, rows } of await gradeSheets(quiz)) {
      yield rows.map(({ name, member, attemptsSubmitted, share, delivery }) => [
        quiz.title,
        link.title,
        name,
        member.apiId ?? member.lmsId,
        attemptsSubmitted,
        share === null ? null : share * points,
        points,
        delivery?.state ?? null,
      ]);
    }
  }
}

async function* answers(course: Course): AsyncIterable<Cell[][]> {
  const [members, versions] = await Promise.all([
    Members.find(inCourse(course), 'personId name lmsId apiId').lean(),
    ItemVersions.find(inCourse(course), 'options.id').lean(),
  ]);
  const who = new Map(members.map((m) => [m.personId, [displayName(m), m.apiId ?? m.lmsId]]));
  const letters = new Map(
    versions.flatMap(({ options }) => options.map(({ id }, at) => [id, optionLetter(at)] as const)),
  );
  for (const quiz of await quizzesOf(course)) {
    const attempts = Attempts.find(ofQuiz(quiz), '-history -shown.optionIds').lean();
    for await (const attempt of attempts.cursor({ batchSize: BATCH_SIZE })) {
      const { personId, number, submittedAt, shown, choices } = attempt;
      const student = who.get(personId) ?? [null, null];
      const first = [quiz.title, ...student, number, submittedAt?.toISOString() ?? null];
      yield shown.map((item) => {
        const optionId = choices[item.itemId]?.optionId;
        const point = earnsPoint(ruleFor(item, quiz.regrades), optionId);
        const letter = letters.get(optionId ?? '') ?? null;
        return [...first, versionKey(item), letter, point === null ? null : Number(point)];
      });
    }
  }
}

const TABLES: [name: string, columns: string, rows: RowsOf][] = [
  ['grades.csv', 'quiz assignment student lms_id attempts grade out_of delivery', grades],
  ['answers.csv', 'quiz student lms_id attempt submitted_at question choice point', answers],
  ['questions.csv', 'question stem option text is_key', questions],
];

export function tablesOf(scope: Scope): ArchiveFile[] {
  return TABLES.map(([name, columns, rowsOf]) => [
    name,
    async function* () {
      yield toCsv([['course_id', 'course', ...columns.split(' ')]]);
      for (const course of await Courses.find(scope).sort('courseId').lean()) {
        const { apiId, lmsId, title } = course;
        for await (const rows of rowsOf(course)) {
          yield toCsv(
            rows.map((row) => [apiId ?? lmsId, title, ...row]),
            { bom: false },
          );
        }
      }
    },
  ]);
}
