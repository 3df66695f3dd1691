import { z } from 'zod';
import { BANK_SOURCES, MAX_BANK_BYTES, type BankItem } from '../../domain/bank.js';
import { withValues } from '../../domain/kinds/calculated.js';
import { kindOf } from '../../domain/kinds/index.js';
import { sampleLayout } from '../../domain/question.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { counted } from '../../domain/wording.js';
import { importRows, loadImport, type BankImport } from '../../store/bank-imports.js';
import { loadQuiz, quizzesIn } from '../../store/quizzes.js';
import {
  importToBank,
  importToQuiz,
  quizForImport,
  undoImport,
} from '../../workflows/import-export/import.js';
import { MOST_IMPORTED, pasteBank, uploadBank } from '../../workflows/import-export/upload.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { LONGEST_QUIZ_TITLE, quizTitleField, typedValues } from '../fields.js';
import { costly } from '../limits.js';
import { paged, pageField } from '../paging.js';
import { keyedView } from '../questions/views.js';
import { get, orShowAgain, parseForm, post, type Reply, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import { receiveFiles } from '../upload.js';

const PAGE_SIZE = 50;
const LIMITS = { files: 1, megabytes: MAX_BANK_BYTES / MEGABYTE };

/** `into` is the choice to start from: "bank", "new" or a quiz's id. */
const placeForm = z.object({ into: z.string().default(''), page: pageField });

const targetForm = z.object({ into: z.string('Choose where the questions go.') });
const titleForm = z.object({ title: quizTitleField });

const pasteForm = z.object({ text: z.string().default('') });

const uploadPage = (query: unknown, body?: unknown): View => ({
  view: 'import-export/upload',
  data: {
    title: 'Import questions',
    tab: 'bank',
    scripts: ['upload'],
    into: parseForm(placeForm, query).into,
    values: typedValues(body),
    limits: { ...LIMITS, questions: MOST_IMPORTED },
  },
});

function questionRow({ item, status }: { item: BankItem; status: string }): object {
  const { id, points, keepOrder, concept, section } = item;
  return {
    ...{ id, status, points, keepOrder, concept, section },
    label: kindOf(item).label,
    shown: keyedView(item),
    explanation: withValues(item.feedback.explanation, sampleLayout(item)),
  };
}

const toPreview = (id: string, query: unknown): Reply => ({
  redirect: `/bank/imports/${id}?into=${encodeURIComponent(parseForm(placeForm, query).into)}`,
});

async function previewPage(upload: BankImport, query: unknown, body?: unknown): Promise<View> {
  const place = parseForm(placeForm, query);
  const fitsQuiz = upload.counts.questions <= MOST_QUESTIONS;
  const [{ rows, pager }, quizzes] = await Promise.all([
    paged(PAGE_SIZE, place, (window) => importRows(upload, window)),
    quizzesIn(upload),
  ]);
  const data = {
    title: 'Check the import',
    tab: 'bank',
    scripts: ['upload'],
    upload,
    format: BANK_SOURCES[upload.format].label,
    held: upload.counts.known + upload.counts.edited,
    fitsQuiz,
    mostInQuiz: MOST_QUESTIONS,
    quizzes: quizzes.filter(({ isPretest }) => !isPretest),
    values: {
      into: place.into || 'new',
      title: upload.title.slice(0, LONGEST_QUIZ_TITLE),
      ...typedValues(body),
    },
    omissions: rows.flatMap((row) => ('omission' in row ? row.omission : [])),
    questions: rows.flatMap((row) => ('item' in row ? questionRow(row) : [])),
    pager,
  };
  return { view: 'import-export/preview', data };
}

async function confirm(session: CourseSession, upload: BankImport, body: unknown): Promise<Reply> {
  const { into } = parseForm(targetForm, body);
  const imported = counted(upload.counts.questions, 'question');
  if (into === 'bank') {
    await importToBank(session, upload);
    return {
      redirect: `/bank?course=${session.courseId}`,
      notice: `The item bank has the file's ${imported}.`,
    };
  }
  const quiz = await (into === 'new'
    ? quizForImport(session, upload, parseForm(titleForm, body).title)
    : loadQuiz(session, into));
  const behind = await importToQuiz(session, upload, quiz);
  const remark =
    behind > 0
      ? `It already had ${behind} in another version, which it keeps. The newer version is in the item bank.`
      : 'Students get a question once you approve it.';
  return {
    redirect: `/quizzes/${quiz.id}`,
    notice: `This quiz has the file's ${imported}. ${remark}`,
  };
}

export const importRoutes = [
  get('/bank/import', staff, ({ query }) => uploadPage(query)),

  post('/bank/import', costly(staff), ({ session, query, raw }) =>
    orShowAgain(
      async () => {
        const [file] = await receiveFiles(raw, LIMITS);
        return toPreview(await uploadBank(session, file!), query);
      },
      () => uploadPage(query),
    ),
  ),

  post('/bank/import/pasted', costly(staff), ({ session, query, body }) =>
    orShowAgain(
      async () => toPreview(await pasteBank(session, parseForm(pasteForm, body).text), query),
      () => uploadPage(query, body),
    ),
  ),

  get('/bank/imports/:importId', staff, async ({ session, params, query }) =>
    previewPage(await loadImport(session, params.importId), query),
  ),

  post('/bank/imports/:importId', costly(staff), async ({ session, params, query, body }) => {
    const upload = await loadImport(session, params.importId);
    return orShowAgain(
      () => confirm(session, upload, body),
      () => previewPage(upload, query, body),
    );
  }),

  post('/bank/imports/:importId/undo', costly(staff), async ({ session, params }) => {
    const removed = await undoImport(session, await loadImport(session, params.importId));
    return {
      redirect: `/bank?course=${session.courseId}`,
      notice: `Took ${counted(removed, 'question')} out of the item bank. Quizzes keep theirs.`,
    };
  }),
];
