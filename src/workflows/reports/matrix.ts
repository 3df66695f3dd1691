import { Problem } from '../../domain/problem.js';
import { matrixCsv } from '../../formats/past-results/matrix.js';
import { settings } from '../../plumbing/settings.js';
import { orderBy } from '../../reports/answers.js';
import { noteDownload, type Actor } from '../../store/audit.js';
import { versionsIn } from '../../store/items.js';
import { displayName, Members } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { readCourse } from '../calibration/read-course.js';
import { studentsSeenBy } from '../grades/students-seen.js';

/** The answers that the report counts, as they stand now. Its rows are not in any order of names. */
export async function quizMatrix(
  actor: Actor,
  quiz: StoredQuiz,
  named: boolean,
): Promise<Iterable<string>> {
  const superscore = settings().CALIBRATION_ATTEMPTS === 'superscore';
  const answers = await readCourse({ ...inCourse(quiz), onlyQuizId: quiz.id }, superscore);
  if (answers.itemCount === 0) {
    throw new Problem('not-found', 'No student has submitted this quiz yet.');
  }
  const columns = await columnsOf(
    quiz,
    answers.items.map(({ id }) => id),
  );
  const order = orderBy(columns.length, [Int32Array.from(columns, ({ place }) => place)]);
  const columnOf = new Int32Array(order.length);
  order.forEach((item, column) => (columnOf[item] = column));
  const marks = { ...answers, item: answers.item.map((item) => columnOf[item]!) };
  const headings = Array.from(order, (item) => columns[item]!.heading);
  const seen = await studentsSeenBy(actor);
  const rows = answers.studentIds.map((personId) => seen.has(personId));
  if (!named) return keeping(rows, matrixCsv(marks, headings));

  const members = await Members.find(inCourse(quiz), 'personId name lmsId').lean();
  const names = new Map(members.map((one) => [one.personId, `${displayName(one)} (${one.lmsId})`]));
  await noteDownload(actor, quiz.id, 'Downloaded the response matrix with names.');
  const students = answers.studentIds.map((personId) => names.get(personId) ?? personId);
  return keeping(rows, matrixCsv(marks, headings, students));
}

/** The heading, and the lines of those rows that are true. */
function* keeping(rows: boolean[], lines: Iterable<string>): Generator<string> {
  let row = -1;
  for (const line of lines) {
    if (row < 0 || rows[row]) yield line;
    row += 1;
  }
}

/** "Q3" is the third question as it is worded now, and "Q3_v1" is its first version. */
async function columnsOf(
  quiz: StoredQuiz,
  wordingIds: string[],
): Promise<{ place: number; heading: string }[]> {
  const versions = await versionsIn(quiz, wordingIds);
  let removed = 0;
  return wordingIds.map((wordingId) => {
    const own = versions.filter((one) => one.wordingId === wordingId);
    const place = quiz.entries.findIndex(({ itemId }) => own.some((one) => one.itemId === itemId));
    if (place < 0) return { place: quiz.entries.length, heading: `removed_${++removed}` };
    const numbers = own.map(({ version }) => version);
    const earlier = numbers.includes(quiz.entries[place]!.version)
      ? ''
      : `_v${Math.min(...numbers)}`;
    return { place, heading: `Q${place + 1}${earlier}` };
  });
}
