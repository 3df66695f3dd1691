import { z } from 'zod';
import { BANK_SOURCES, MAX_BANK_BYTES, type BankItem } from '../../domain/bank.js';
import { kindOf } from '../../domain/kinds/index.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { counted } from '../../domain/wording.js';
import {
  correctingRows,
  importRows,
  loadImport,
  type BankImport,
  type ImportRow,
  type ImportStatus,
} from '../../store/bank-imports.js';
import { storeSelection } from '../../store/bank-selections.js';
import { loadQuiz, quizzesIn } from '../../store/quizzes.js';
import { updatesFor } from '../../workflows/bank/updates.js';
import {
  importToBank,
  importToQuiz,
  quizForImport,
  undoImport,
  type Imported,
} from '../../workflows/import-export/import.js';
import { MOST_IMPORTED, pasteBank, uploadBank } from '../../workflows/import-export/upload.js';
import { MOST_QUESTIONS } from '../../workflows/quizzes/entries.js';
import { staff } from '../access.js';
import { checkbox, LONGEST_QUIZ_TITLE, quizTitleField, typedValues } from '../fields.js';
import type { ValuesOf } from '../forms/stale.js';
import { costly } from '../limits.js';
import { paged, pageField } from '../paging.js';
import { keyedView, type KeyedView } from '../questions/views.js';
import { get, orShowAgain, parseForm, post, type Reply, type View } from '../route.js';
import type { CourseSession } from '../session.js';
import { receiveFiles } from '../upload.js';

const PAGE_SIZE = 50;
const LIMITS = { files: 1, megabytes: MAX_BANK_BYTES / MEGABYTE };

/** `into` is the choice to start from: "bank", "new" or a quiz's id. `only` lists just the corrections. */
const placeForm = z.object({
  into: z.string().default(''),
  only: z.string().default(''),
  page: pageField,
});

const targetForm = z.object({
  into: z.string('Choose where the questions go.'),
  approve: checkbox,
  rewordings: checkbox,
  retag: checkbox,
});
const titleForm = z.object({ title: quizTitleField });

const pasteForm = z.object({ text: z.string().default('') });

const uploadPage = (query: unknown, body?: unknown): View => ({
  view: 'import-export/upload',
  data: {
    title: 'Import questions',
    tab: 'bank',
    scripts: ['upload'],
    into: parseForm(placeForm, query).into,
    values: { text: typedValues(body).text },
    limits: { ...LIMITS, questions: MOST_IMPORTED },
  },
});

interface QuestionRow extends Pick<
  BankItem,
  'id' | 'points' | 'keepOrder' | 'concept' | 'objective' | 'use' | 'section'
> {
  status: ImportStatus;
  label: string;
  shown: KeyedView;
  original?: KeyedView;
}

function questionRow({
  item,
  status,
  original,
}: Extract<ImportRow, { item: BankItem }>): QuestionRow {
  const { id, points, keepOrder, concept, objective, use, section } = item;
  return {
    ...{ id, status, points, keepOrder, concept, objective, use, section },
    original: original && keyedView(original),
    label: kindOf(item).label,
    shown: keyedView(item),
  };
}

const toPreview = (id: string, query: unknown): Reply => ({
  redirect: `/bank/imports/${id}?into=${encodeURIComponent(parseForm(placeForm, query).into)}`,
});

async function previewPage(upload: BankImport, query: unknown, body?: unknown): Promise<View> {
  const place = parseForm(placeForm, query);
  const fitsQuiz = upload.counts.questions <= MOST_QUESTIONS;
  const [{ rows, pager }, quizzes] = await Promise.all([
    paged(PAGE_SIZE, place, (window) => (place.only ? correctingRows : importRows)(upload, window)),
    quizzesIn(upload),
  ]);
  const { known, edited, changed, reworded = 0 } = upload.counts;
  // A file that is mostly in the bank is that file again, corrected.
  const isAgain =
    changed + reworded > 0 && known + edited + changed >= Math.max(1, upload.counts.new);
  const values: ValuesOf<'into' | 'rewordings' | 'title' | 'approve' | 'retag'> = {
    into: place.into || (isAgain ? 'bank' : 'new'),
    ...(!body && { rewordings: isAgain }),
    title: upload.title.slice(0, LONGEST_QUIZ_TITLE),
    ...typedValues(body),
  };
  const data = {
    title: 'Check the import',
    styles: ['bank'],
    tab: 'bank',
    scripts: ['upload'],
    upload,
    format: BANK_SOURCES[upload.format].label,
    held: upload.counts.known + upload.counts.edited,
    fitsQuiz,
    corrections: changed + reworded,
    only: place.only,
    mostInQuiz: MOST_QUESTIONS,
    quizzes: quizzes.filter(({ isPretest }) => !isPretest),
    values,
    omissions: rows.flatMap((row) => ('omission' in row ? row.omission : [])),
    questions: rows.flatMap((row) => ('item' in row ? questionRow(row) : [])),
    pager,
  };
  return { view: 'import-export/preview', data };
}

/** Goes on to the quizzes that the file's corrections could reach, if there are any. */
async function onward(
  session: CourseSession,
  { corrected, proposedObjectives }: Imported,
  { redirect, notice }: { redirect: string; notice: string },
): Promise<Reply> {
  const updates = await updatesFor(
    session,
    corrected.map(({ itemId }) => itemId),
  );
  const proposed = `Confirm the file's ${counted(proposedObjectives, 'new objective')} under Objectives.`;
  return {
    redirect:
      updates.length > 0
        ? `/bank/updates?of=${await storeSelection(session, corrected)}`
        : redirect,
    notice: proposedObjectives > 0 ? `${notice} ${proposed}` : notice,
  };
}

async function confirm(session: CourseSession, upload: BankImport, body: unknown): Promise<Reply> {
  const { into, ...choices } = parseForm(targetForm, body);
  const questions = counted(upload.counts.questions, 'question');
  if (into === 'bank')
    return onward(session, await importToBank(session, upload, choices), {
      redirect: '/bank',
      notice: `The item bank has the file's ${questions}${choices.approve ? ', approved' : ''}.`,
    });
  const quiz = await (into === 'new'
    ? quizForImport(session, upload, parseForm(titleForm, body).title)
    : loadQuiz(session, into));
  const imported = await importToQuiz(session, upload, quiz, choices);
  const remark =
    imported.behind > 0
      ? `It already had ${imported.behind} in another version, which it keeps until you update it from the item bank.`
      : 'Students get a question once you approve it.';
  return onward(session, imported, {
    redirect: `/quizzes/${quiz.id}`,
    notice: `“${quiz.title}” has the file's ${questions}. ${remark}`,
  });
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
      redirect: '/bank',
      notice: `Took ${counted(removed, 'question')} out of the item bank. Quizzes keep theirs.`,
    };
  }),
];
