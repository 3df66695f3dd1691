import { z } from 'zod';
import { BANK_FORMATS, type BankFormat } from '../../domain/bank.js';
import { groupBy } from '../../domain/grouping.js';
import { describeImages } from '../../domain/images.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import { profileOf } from '../../lms/profiles/index.js';
import { loadQuiz } from '../../store/quizzes.js';
import { exportCourseBank, exportQuiz, type Export } from '../../workflows/import-export/export.js';
import { staff } from '../access.js';
import { fileStemOf } from '../file-name.js';
import { costly } from '../limits.js';
import { get, parseForm, type Reply } from '../route.js';
import type { Session } from '../session.js';

const USES: Record<BankFormat, string> = {
  qti: 'For Canvas: Settings, Import Course Content, QTI .zip file.',
  moodle: 'For Moodle: Question bank, Import.',
  gift: 'Plain text that Moodle imports, with feedback.',
  aiken: 'The plainest text: question, options and key.',
  csv: 'One question a row, for any spreadsheet.',
  xlsx: 'One question a row, as a workbook.',
  jsonl: 'One question a line, for scripts.',
};

const FORMATS = Object.keys(BANK_FORMATS) as BankFormat[];
const formatForm = z.object({
  format: z.enum(FORMATS, 'Choose one of the formats listed.').optional(),
  part: z.coerce.number().int().min(1).catch(1),
});

/** So many questions are shown under each reason, which in a large bank can apply to thousands. */
const MOST_SHOWN = 200;
const STEM_CHARACTERS = 90;

function lossesOf({ leftOut }: Export): object[] {
  const sorted = leftOut.toSorted((one, other) => Number(one.kept) - Number(other.kept));
  return [...groupBy(sorted, ({ kept, reason }) => `${kept} ${reason}`).values()].map((alike) => ({
    ...alike[0],
    count: alike.length,
    more: Math.max(0, alike.length - MOST_SHOWN),
    questions: alike.slice(0, MOST_SHOWN).map(({ name, stem = '' }) => {
      const words = describeImages(stem);
      return {
        name,
        start: words.length > STEM_CHARACTERS ? `${words.slice(0, STEM_CHARACTERS)}…` : words,
      };
    }),
  }));
}

type Exporter = (format: BankFormat) => Promise<Export>;

/** The formats to choose from and, once one is chosen, what its file would hold and lack. */
async function choiceOf(query: unknown, run: Exporter): Promise<object> {
  const { format } = parseForm(formatForm, query);
  const file = format && (await run(format));
  return {
    formats: FORMATS.map((name) => ({
      name,
      ...BANK_FORMATS[name],
      use: USES[name],
      chosen: name === format,
    })),
    file: file && {
      format,
      ...BANK_FORMATS[format],
      written: file.written,
      losses: lossesOf(file),
      parts: file.files.length > 1 && file.files.map((_, at) => at + 1),
    },
  };
}

async function download({ lms }: Session, query: unknown, run: Exporter): Promise<Reply> {
  const { format = profileOf(lms).bankFormat, part } = parseForm(formatForm, query);
  const { title, files } = await run(format);
  const bytes = files[part - 1];
  if (!bytes)
    throw new Problem('not-found', 'The export has no such file. Choose its format again.');
  const name =
    (fileStemOf(title) || 'Questions') + (files.length > 1 ? ` ${part} of ${files.length}` : '');
  return { download: `${name}.${BANK_FORMATS[format].extension}`, content: Buffer.from(bytes) };
}

export const exportRoutes = [
  get('/bank/export', costly(staff), async ({ session, query }) => ({
    view: 'import-export/export-bank',
    data: {
      ...(await choiceOf(query, (format) => exportCourseBank(session, format))),
      title: 'Export the item bank',
      tab: 'bank',
    },
  })),

  get('/bank/export/file', costly(staff), ({ session, query }) =>
    download(session, query, (format) => exportCourseBank(session, format)),
  ),

  get('/quizzes/:quizId/export', costly(staff), async ({ session, params, query }) => {
    const quiz = await loadQuiz(session, params.quizId);
    const choice = await choiceOf(query, (format) => exportQuiz(quiz, format));
    const approved = approvedEntries(quiz).length;
    return {
      view: 'import-export/export-quiz',
      data: { ...choice, title: quiz.title, tab: 'export', quiz, approved },
    };
  }),

  get('/quizzes/:quizId/export/file', costly(staff), async ({ session, params, query }) => {
    const quiz = await loadQuiz(session, params.quizId);
    return download(session, query, (format) => exportQuiz(quiz, format));
  }),
];
