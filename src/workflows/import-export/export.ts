import type { BankFormat, BankItem, Omission } from '../../domain/bank.js';
import { asChoice } from '../../domain/choice-question.js';
import { explainsKey, type Item, type ItemVersion } from '../../domain/item.js';
import { Problem } from '../../domain/problem.js';
import { keyInWords } from '../../domain/question.js';
import type { Regrade } from '../../domain/quiz.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { optionLetter } from '../../domain/wording.js';
import type { writeBank } from '../../formats/banks/write.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { loadCourse } from '../../store/courses.js';
import { loadImages, sizeOfImages } from '../../store/images.js';
import { imageNamesOf, loadItems } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { searchBank } from '../bank/bank.js';
import { reuseRules } from '../bank/reuse-rules.js';

const write = isolated<typeof writeBank>(
  new URL('../../formats/banks/write.js', import.meta.url),
  'writeBank',
);

export interface Export {
  title: string;
  bytes: Uint8Array;
  written: number;
  leftOut: (Omission & { stem: string | undefined })[];
}

/** A question as it is marked now, with what it loses on the way whatever the format. */
function asMarked(
  held: Item,
  regrades: Regrade[],
  id: string,
): { question: BankItem; losses: string[] } {
  const item = corrected(held, regrades);
  const question = asChoice(item)!;
  const key = optionLetter(question.answer);
  const stale = question.explanation !== '' && !explainsKey(item);
  const losses = [
    ruleFor(item, regrades).kind === 'credit' &&
      `A regrade gives everyone the point. In the file its key is ${key}.`,
    keyInWords(item) !== key && `It accepts several options. In the file only ${key} is right.`,
    stale && 'Its explanation is left out, as it was written for another key.',
  ];
  return {
    question: {
      ...question,
      id,
      concept: item.tags.concept,
      explanation: stale ? '' : question.explanation,
      rationales: question.rationales.with(question.answer, ''),
    },
    losses: losses.filter((loss) => loss !== false),
  };
}

/** The file is made in memory. */
const MOST_IMAGE_MEGABYTES = 100;

const imagesToExport: typeof loadImages = async (wanted) => {
  if ((await sizeOfImages(wanted)) <= MOST_IMAGE_MEGABYTES * MEGABYTE) return loadImages(wanted);
  throw new Problem(
    'too-large',
    `These questions have over ${MOST_IMAGE_MEGABYTES} MB of images, which is more than one file holds. Put them in smaller quizzes, and export those.`,
  );
};

async function exportItems(
  { institutionId }: InCourse,
  format: BankFormat,
  title: string,
  entries: { item: Item; approved: boolean }[],
  regrades: Regrade[],
): Promise<Export> {
  const stems = new Map<string, string>();
  const notes: Omission[] = [];
  const versions: ItemVersion[] = [];
  const items: BankItem[] = [];
  for (const [at, { item, approved }] of entries.entries()) {
    const name = `Question ${at + 1}`;
    stems.set(name, item.stem);
    if (!approved || ruleFor(item, regrades).kind === 'drop') {
      const reason = approved ? 'A regrade dropped it.' : 'It is not approved yet.';
      notes.push({ name, place: '', reason, kept: false });
      continue;
    }
    const { question, losses } = asMarked(item, regrades, name);
    versions.push(item);
    items.push(question);
    notes.push(...losses.map((reason) => ({ name, place: '', reason, kept: true })));
  }
  const images = await imagesToExport({ institutionId, names: imageNamesOf(versions) });
  const { bytes, written, leftOut } = await write(format, { title, items, images });
  const lost = new Set(leftOut.flatMap(({ name, kept }) => (kept ? [] : name)));
  const all = [...notes.filter(({ name }) => !lost.has(name)), ...leftOut].map((omission) => ({
    ...omission,
    stem: stems.get(omission.name),
  }));
  return { title, bytes, written, leftOut: all };
}

export async function exportQuiz(quiz: StoredQuiz, format: BankFormat): Promise<Export> {
  const items = await loadItems(quiz, quiz.entries);
  return exportItems(
    quiz,
    format,
    quiz.title,
    quiz.entries.map(({ approved }, at) => ({ item: items[at]!, approved })),
    quiz.regrades,
  );
}

/** What the item bank lists for this course. */
export async function exportCourseBank(scope: InCourse, format: BankFormat): Promise<Export> {
  const { institutionId, courseId } = scope;
  const [{ title }, items, { regrades }] = await Promise.all([
    loadCourse(scope),
    searchBank(institutionId, [courseId], {}),
    reuseRules(institutionId, [courseId]),
  ]);
  return exportItems(
    scope,
    format,
    title,
    items.map((item) => ({ item, approved: true })),
    regrades,
  );
}
