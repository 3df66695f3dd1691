import type { BankFormat, BankItem, BankSection, Omission } from '../../domain/bank.js';
import { explainsKey, NO_TAGS, type Item, type ItemVersion } from '../../domain/item.js';
import type { Objective } from '../../domain/objectives.js';
import { Problem } from '../../domain/problem.js';
import { keyForAll, questionOf, stemInList } from '../../domain/question.js';
import type { Regrade } from '../../domain/quiz.js';
import { corrected, ruleFor } from '../../domain/scoring.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { letOthersRun } from '../../domain/turns.js';
import type { writeBank } from '../../formats/banks/write.js';
import { isolated } from '../../plumbing/parsing/pool.js';
import { loadCourse } from '../../store/courses.js';
import { loadImages, sizeOfImages } from '../../store/images.js';
import { BATCH, findItems, imageNamesOf, loadItems, type BankRef } from '../../store/items.js';
import type { InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { figuresOf } from '../bank/figures.js';
import { reuseRules } from '../bank/reuse-rules.js';
import type { repeatsAmong } from './likeness.js';
import { MOST_IMPORTED, rightIdsOf } from './upload.js';

const write = isolated<typeof writeBank>(
  new URL('../../formats/banks/write.js', import.meta.url),
  'writeBank',
);

const findRepeats = isolated<typeof repeatsAmong>(
  new URL('./likeness.js', import.meta.url),
  'repeatsAmong',
);

export interface Export {
  title: string;
  /** One, unless Itemwise would refuse to import a file so large. */
  files: Uint8Array[];
  written: number;
  leftOut: (Omission & { stem: string | undefined })[];
}

interface Exported {
  item: Item;
  approved: boolean;
  points: number;
  section: BankSection | null;
  /** The place of another that it repeats, if it is to be left out for that. */
  repeats?: number | null;
}

/** A question as it is marked now, with what it loses on the way whatever the format. */
function asMarked(
  { item: held, points, section }: Exported,
  regrades: Regrade[],
  id: string,
  objectives: Objective[],
): { question: BankItem; losses: string[] } {
  const item = corrected(held, regrades);
  const { concept, objectiveId, level, use } = item.tags;
  const objective = objectives.find((one) => one.id === objectiveId)?.text;
  const stale = item.feedback.explanation !== '' && !explainsKey(item);
  const losses = [
    ruleFor(item, regrades).kind === 'credit' &&
      `A regrade gives everyone full marks. In the file its key is ${keyForAll(item)}.`,
    stale && 'Its explanation is left out, as it was written for another key.',
  ];
  const right = rightIdsOf(item);
  const feedback = {
    explanation: stale ? '' : item.feedback.explanation,
    rationales: Object.fromEntries(
      Object.entries(item.feedback.rationales).filter(([option]) => !right.includes(option)),
    ),
  };
  return {
    question: {
      ...questionOf(item),
      ...{ feedback, points, id, section, concept },
      ...(objective && { objective }),
      ...(level && { level }),
      ...(use !== NO_TAGS.use && { use }),
    },
    losses: losses.filter((loss) => loss !== false),
  };
}

/** A file knows a section by its title, so each that matters gets one of its own. */
function sectionsOf({ sections }: StoredQuiz): Map<string, BankSection> {
  const isUnique = (title: string): boolean =>
    sections.filter((other) => other.title === title).length === 1;
  return new Map(
    sections.flatMap(({ id, title, draw }, at) =>
      title === '' && draw === null
        ? []
        : [
            [
              id,
              { title: title && isUnique(title) ? title : `${title || 'Section'} ${at + 1}`, draw },
            ] as const,
          ],
    ),
  );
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
  scope: InCourse,
  format: BankFormat,
  title: string,
  entries: Exported[],
  regrades: Regrade[],
): Promise<Export> {
  const { institutionId } = scope;
  const objectives = await objectivesOf(scope);
  const stems = new Map<string, string>();
  const notes: Omission[] = [];
  const versions: ItemVersion[] = [];
  const items: BankItem[] = [];
  for (const [at, entry] of entries.entries()) {
    const { item, approved } = entry;
    const name = `Question ${at + 1}`;
    stems.set(name, stemInList(item));
    if (at % BATCH === 0) await letOthersRun();
    if (typeof entry.repeats === 'number') {
      notes.push({ name, place: `as Question ${entry.repeats + 1}`, reason: REPEAT, kept: false });
      continue;
    }
    if (!approved || ruleFor(item, regrades).kind === 'drop') {
      const reason = approved ? 'A regrade dropped it.' : 'It is not approved yet.';
      notes.push({ name, place: '', reason, kept: false });
      continue;
    }
    const { question, losses } = asMarked(entry, regrades, name, objectives);
    versions.push(item);
    items.push(question);
    notes.push(...losses.map((reason) => ({ name, place: '', reason, kept: true })));
  }
  const images = await imagesToExport({ institutionId, names: imageNamesOf(versions) });
  const { files, written, leftOut } = await write(format, { title, items, images }, MOST_IMPORTED);
  const lost = new Set(leftOut.flatMap(({ name, kept }) => (kept ? [] : name)));
  const all = [...notes.filter(({ name }) => !lost.has(name)), ...leftOut].map((omission) => ({
    ...omission,
    stem: stems.get(omission.name),
  }));
  return { title, files, written, leftOut: all };
}

export async function exportQuiz(quiz: StoredQuiz, format: BankFormat): Promise<Export> {
  const items = await loadItems(quiz, quiz.entries);
  const sections = sectionsOf(quiz);
  return exportItems(
    quiz,
    format,
    quiz.title,
    quiz.entries.map(({ approved, points, sectionId }, at) => ({
      item: items[at]!,
      approved,
      points,
      section: sections.get(sectionId) ?? null,
    })),
    quiz.regrades,
  );
}

const REPEAT = 'It asks the same as another in the file.';

/** Of a repeated question, the one with most answers stays, or else the oldest. */
async function repeatsIn(institutionId: string, items: Item[]): Promise<(number | null)[]> {
  const figures = await figuresOf(institutionId, items);
  const answers = (at: number): number => figures.get(items[at]!.wordingId)?.n ?? 0;
  const order = [...items.keys()].sort(
    (one, other) => answers(other) - answers(one) || other - one,
  );
  const found = await findRepeats(order.map((at) => questionOf(items[at]!)));
  const repeats = new Map(order.map((at, place) => [at, order[found[place] ?? -1] ?? null]));
  return items.map((_, at) => repeats.get(at) ?? null);
}

/** Of this course's bank. Repeats are left out only if `once`. */
export async function exportBank(
  scope: InCourse,
  rows: BankRef[],
  format: BankFormat,
  { once }: { once: boolean },
): Promise<Export> {
  const { institutionId, courseId } = scope;
  const [{ title }, items, { regrades }] = await Promise.all([
    loadCourse(scope),
    findItems(institutionId, rows),
    reuseRules(institutionId, [courseId]),
  ]);
  const marked = items.map((item) => corrected(item, regrades));
  const repeats = once ? await repeatsIn(institutionId, marked) : [];
  const entries = items.map((item, at) => ({
    ...{ item, approved: true, points: item.points, section: null },
    repeats: repeats[at],
  }));
  return exportItems(scope, format, title, entries, regrades);
}
