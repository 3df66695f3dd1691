// Runs in a parsing process: it takes and gives plain data.
import { serialize } from 'node:v8';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import type { ResponseFiles } from '../../formats/past-results/read.js';
import type { ChosenRoles, Sheet } from '../../formats/past-results/roles.js';
import { carry, unpack, type Carried } from './carried.js';
import { readFileAnswers, type FileAnswers, type ReadingSummary } from './read-file.js';
import { shownSheet, type ShownSheet } from './shown-sheet.js';

/** What one page can show and one record can hold. */
const LIMITS = { students: 20_000, responses: 500_000, questions: 2000, bytes: 9_000_000 };
/** No longer than this, a choice is an option's letter or number. */
const LONGEST_CODE = 3;
const LONGEST_LABEL = 300;

/** The files as they were uploaded, or as a page has sent them back. */
export type Upload =
  ResponseFiles | (Pick<ResponseFiles, 'superscore' | 'roles'> & { carried: Carried });

/** It names students, so it is only ever shown. `carried` is null for files too large for a page. */
export interface Correctable {
  sheet: ShownSheet;
  carried: Carried | null;
}

/** It names no student, so it may be stored. */
interface Marks {
  understood: ReadingSummary;
  answers: string;
}

type Reading =
  { marks: Marks; correctable?: Correctable } | { refusal: string; correctable: Correctable };

const UNKNOWN_HEADINGS =
  'No row is known as headings. Check the roles below, and read the file again.';

/** A sheet that other roles might mend is not thrown out, even if its headings are unknown. */
export async function readUpload(upload: Upload): Promise<Reading> {
  const files = 'carried' in upload ? { ...upload, ...unpack(upload.carried) } : upload;
  const seen: { sheet?: Sheet } = {};
  const read = (how: Partial<ResponseFiles>): Promise<FileAnswers | Problem> =>
    readFileAnswers({ ...files, ...how }, (sheet) => (seen.sheet = sheet)).then(
      ({ file }) => file,
      (error: unknown) => (error instanceof Problem ? error : Promise.reject(error as Error)),
    );
  const first = await read({});
  let file = first;
  if (first instanceof Problem && !seen.sheet) {
    const { columns, rows }: ChosenRoles = files.roles ?? { columns: new Map(), rows: new Map() };
    const others = new Map([...rows].filter(([, role]) => role !== 'headings'));
    file = await read({ anyHeadings: true, roles: { columns, rows: others } });
    if (others.size < rows.size) file = first;
    // The row may be a student's, so nothing of it is stored until the instructor has seen it.
    else if (!files.roles)
      file = new Problem('invalid', `${files.responses.name}: ${UNKNOWN_HEADINGS}`);
  }
  const correctable = seen.sheet && { sheet: shownSheet(seen.sheet), carried: carry(files) };
  if (!(file instanceof Problem)) return { marks: marksOf(file, files), correctable };
  if (correctable) return { refusal: file.message, correctable };
  throw first as Problem;
}

function marksOf(file: FileAnswers, files: ResponseFiles): Marks {
  const tooLarge = (limit: string): Problem =>
    new Problem(
      'invalid',
      `${files.responses.name} has more than ${limit}. Split it, or ask your administrator to run "itemwise analyze" on it.`,
    );
  const { studentCount, item, quiz, itemCount } = file.answers;
  if (studentCount > LIMITS.students) throw tooLarge(counted(LIMITS.students, 'student'));
  if (item.length > LIMITS.responses) throw tooLarge(counted(LIMITS.responses, 'response'));
  const uses = new Set(Array.from(item, (number, at) => quiz[at]! * itemCount + number));
  if (uses.size > LIMITS.questions) throw tooLarge(counted(LIMITS.questions, 'question'));
  const packed = serialize({ ...file, ...hideOwnWords(file) });
  if (packed.length > LIMITS.bytes)
    throw tooLarge(`${LIMITS.bytes / 1e6} MB of questions and answers`);
  return { understood: file.understood, answers: packed.toString('base64') };
}

/** An answer that only one student gave may be typed, and say who they are. */
function hideOwnWords({ answers, items }: FileAnswers): Pick<FileAnswers, 'answers' | 'items'> {
  const tallies = answers.items.map(({ options }) => ({ right: 0, chosen: options.map(() => 0) }));
  for (const [at, option] of answers.choice.entries()) {
    const tally = tallies[answers.item[at]!]!;
    tally.right += answers.correct[at]!;
    if (option >= 0) tally.chosen[option]!++;
  }
  const described = answers.items.map(({ id, options, key }, number) => {
    const { right, chosen } = tallies[number]!;
    // The one right answer, among wrong ones that several chose, is the instructor's own text.
    const keyIsSet = chosen[key] === right && chosen.some((count) => count > 1);
    let rare = 0;
    const labels = options.map((option, at): [string, string] => {
      const label = items.get(id)!.options.get(option)!;
      const isShared = label.length <= LONGEST_CODE || chosen[at]! > 1 || (at === key && keyIsSet);
      return [String(at), isShared ? label.slice(0, LONGEST_LABEL) : `(rare answer ${++rare})`];
    });
    return [id, { ...items.get(id)!, options: new Map(labels), key: String(key) }] as const;
  });
  const numbered = answers.items.map((item) => ({
    ...item,
    options: item.options.map((_, at) => String(at)),
  }));
  return { answers: { ...answers, items: numbered }, items: new Map(described) };
}
