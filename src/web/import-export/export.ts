import { z } from 'zod';
import { BANK_FORMATS, type BankFormat } from '../../domain/bank.js';
import { groupBy } from '../../domain/grouping.js';
import { describeImages } from '../../domain/images.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries } from '../../domain/quiz.js';
import { profileOf } from '../../lms/profiles/index.js';
import { loadSelection } from '../../store/bank-selections.js';
import { loadQuiz } from '../../store/quizzes.js';
import { listBank } from '../../workflows/bank/listing.js';
import { exportBank, exportQuiz, type Export } from '../../workflows/import-export/export.js';
import { staff } from '../access.js';
import { fileStemOf } from '../file-name.js';
import { costly } from '../limits.js';
import { get, parseForm, type Reply } from '../route.js';
import type { CourseSession, Session } from '../session.js';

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

/** The questions that a format leaves out, or changes, for one reason. */
interface Loss extends Pick<Export['leftOut'][number], 'reason' | 'kept'> {
  count: number;
  more: number;
  questions: { name: string; start: string }[];
}

function lossesOf({ leftOut }: Export): Loss[] {
  const sorted = leftOut.toSorted((one, other) => Number(one.kept) - Number(other.kept));
  return [...groupBy(sorted, ({ kept, reason }) => `${kept} ${reason}`).values()].map((alike) => ({
    ...alike[0],
    count: alike.length,
    more: Math.max(0, alike.length - MOST_SHOWN),
    questions: alike.slice(0, MOST_SHOWN).map(({ name, stem = '', place, kept }) => {
      const words = describeImages(stem);
      return {
        name: !kept && place ? `${name} (${place})` : name,
        start: words.length > STEM_CHARACTERS ? `${words.slice(0, STEM_CHARACTERS)}…` : words,
      };
    }),
  }));
}

type Exporter = (format: BankFormat) => Promise<Export>;

interface FormatChoice {
  formats: { name: BankFormat; label: string; extension: string; use: string; chosen: boolean }[];
  file?: {
    format: BankFormat;
    label: string;
    extension: string;
    written: number;
    losses: Loss[];
    parts: number[] | false;
  };
}

/** The formats to choose from and, once one is chosen, what its file would hold and lack. */
async function choiceOf(query: unknown, run: Exporter): Promise<FormatChoice> {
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

const whichForm = z.object({
  which: z.enum(['approved', 'repeats', 'all'], 'Choose which questions go.').default('approved'),
  /** A selection, which goes as it is. */
  ticks: z.string().max(40).default(''),
});

type ChosenQuestions = z.infer<typeof whichForm> & { count: number; drafts: number; query: string };

/** The approved questions, each once, unless the address asks for others. */
async function bankExporter(
  session: CourseSession,
  query: unknown,
): Promise<[Exporter, ChosenQuestions]> {
  const { which, ticks } = parseForm(whichForm, query);
  const [all, selection] = await Promise.all([
    listBank(session, [session.courseId], { approval: ticks ? 'any' : '' }),
    loadSelection(session, ticks),
  ]);
  const ticked = new Set(selection.map(({ itemId }) => itemId));
  const approved = all.filter(({ approval }) => approval === 'approved');
  const rows = ticks
    ? all.filter(({ itemId }) => ticked.has(itemId))
    : which === 'all'
      ? all
      : approved;
  const once = !ticks && which === 'approved';
  const chosen = {
    ...{ which, ticks, count: rows.length, drafts: all.length - approved.length },
    query: new URLSearchParams(ticks ? { ticks } : { which }).toString(),
  };
  return [(format) => exportBank(session, rows, format, { once }), chosen];
}

export const exportRoutes = [
  get('/bank/export', costly(staff), async ({ session, query }) => {
    const [run, chosen] = await bankExporter(session, query);
    const data = {
      ...(await choiceOf(query, run)),
      chosen,
      title: 'Export the item bank',
      tab: 'bank',
    };
    return { view: 'import-export/export-bank', data };
  }),

  get('/bank/export/file', costly(staff), async ({ session, query }) =>
    download(session, query, (await bankExporter(session, query))[0]),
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
