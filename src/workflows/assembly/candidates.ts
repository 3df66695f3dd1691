// The questions that an exam can be built from.
import type { Blueprint } from '../../domain/blueprint.js';
import { asChoice } from '../../domain/choice-question.js';
import { groupBy } from '../../domain/grouping.js';
import { replaceImages } from '../../domain/images.js';
import { objectiveKey } from '../../domain/objectives.js';
import { keyInWords, questionTexts } from '../../domain/question.js';
import { corrected } from '../../domain/scoring.js';
import { mapInTurns } from '../../domain/turns.js';
import { terms } from '../../materials/words.js';
import type { ItemEstimate } from '../../psychometrics/fit.js';
import type { FindingKind } from '../../reports/findings.js';
import { isFault } from '../../reports/flags.js';
import type { Actor } from '../../store/audit.js';
import { courseIdOf, loadCourse } from '../../store/courses.js';
import { ItemTags } from '../../store/item-details.js';
import { parametersOf } from '../../store/item-parameters.js';
import { loadItems, type StoredItem } from '../../store/items.js';
import { storedDocuments } from '../../store/materials.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import type { StoredQuiz } from '../../store/quizzes.js';
import { ItemReports } from '../../store/reports.js';
import { approvedQuestions, type ApprovedQuestion } from '../bank/approved.js';
import { bankCourses } from '../bank/bank.js';
import { bankOutline, type BankOutline } from './outline.js';
import { withRatings } from './ratings.js';

/** The share of a question's words that the course's files must have for it to belong there. */
const LEAST_MATCH = 0.7;

async function filterInTurns<Item>(items: Item[], keeps: (item: Item) => boolean): Promise<Item[]> {
  const kept = await mapInTurns(items, keeps);
  return items.filter((_, at) => kept[at]);
}

function fitsWords(item: StoredItem, taught: Set<string>): boolean {
  const choice = asChoice(item);
  const withKey = `${item.stem} ${choice ? choice.options[choice.answer] : keyInWords(item)}`;
  const asked = terms(replaceImages(withKey, ({ alt }) => alt));
  return asked.filter((term) => taught.has(term)).length >= LEAST_MATCH * asked.length;
}

/**
 * What the instructor's other courses have approved, under this course's objectives, if its files
 * have the words. With no file read, only a search or a course copy vouches for one.
 */
async function borrowable(actor: Actor, isSearch: boolean): Promise<ApprovedQuestion[]> {
  const [[, ...others], documents, course, objectives, ownIds] = await Promise.all([
    bankCourses(actor),
    storedDocuments(actor),
    loadCourse(actor),
    objectivesOf(actor),
    ItemTags.distinct('itemId', inCourse(actor)),
  ]);
  const passages = documents.flatMap((document) => document.passages);
  const taught = new Set<string>();
  await mapInTurns(passages, ({ text }) => terms(text).forEach((term) => taught.add(term)));
  const ancestors = course.history.map((id) => courseIdOf(course.institutionId, course.issuer, id));
  const taken = new Set(ownIds);
  const found: ApprovedQuestion[] = [];
  for (const { courseId } of others) {
    if (taught.size === 0 && !isSearch && !ancestors.includes(courseId)) continue;
    const there = { ...inCourse(actor), courseId };
    const texts = new Map((await objectivesOf(there)).map(({ id, text }) => [id, text]));
    const fitting = await filterInTurns(
      await approvedQuestions(there, { use: 'exam' }),
      (item) => !taken.has(item.itemId) && (!taught.size || fitsWords(item, taught)),
    );
    for (const item of fitting) {
      const theirs = item.tags.objectiveId;
      const key = objectiveKey(texts.get(theirs ?? '') ?? '');
      const match = objectives.find(({ id, text }) => id === theirs || objectiveKey(text) === key);
      taken.add(item.itemId);
      found.push({ ...item, tags: { ...item.tags, objectiveId: match?.id ?? null } });
    }
  }
  return found;
}

/** The wordings whose largest report says that they are marked wrongly. */
async function flaggedAmong(
  institutionId: string,
  items: { wordingId: string }[],
): Promise<Set<string>> {
  const wordingId = { $in: items.map((item) => item.wordingId) };
  const reports = await ItemReports.find({ institutionId, wordingId }, 'wordingId flags')
    .sort('n')
    .lean();
  const largest = [...new Map(reports.map((report) => [report.wordingId, report])).values()];
  return new Set(
    largest
      .filter(({ flags }) => flags.some((kind) => isFault({ kind: kind as FindingKind })))
      .map((report) => report.wordingId),
  );
}

/** Approved, meant for exams and not flagged. `itemIds` narrows it to some of the course's own. */
export async function candidatesFor(
  actor: Actor,
  { words, borrows }: Pick<Blueprint, 'words' | 'borrows'>,
  itemIds?: string[],
): Promise<ApprovedQuestion[]> {
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsWords = (item: StoredItem): boolean => {
    const text = [...questionTexts(item), item.tags.concept, item.source?.path].join(' ');
    return wanted.every((word) => text.toLowerCase().includes(word));
  };
  const all = [
    ...(await approvedQuestions(actor, { use: 'exam', itemIds })),
    ...(borrows ? await borrowable(actor, wanted.length > 0) : []),
  ];
  const found = wanted.length > 0 ? await filterInTurns(all, holdsWords) : all;
  const flagged = await flaggedAmong(actor.institutionId, found);
  return found.filter(({ wordingId }) => !flagged.has(wordingId));
}

/** The course's own candidates in outline, or those of one objective. */
export async function candidateOutlines(
  scope: InCourse,
  objectiveId: string | null = null,
): Promise<BankOutline> {
  const bank = await bankOutline(scope, { use: 'exam', ...(objectiveId && { objectiveId }) });
  const usable = bank.outlines.filter(({ isUsable }) => isUsable);
  const flagged = await flaggedAmong(scope.institutionId, usable);
  return { ...bank, outlines: usable.filter(({ wordingId }) => !flagged.has(wordingId)) };
}

/** Beside a quiz's entries, each question as it is marked, tagged and calibrated now. */
export async function questionsIn(quiz: StoredQuiz): Promise<ApprovedQuestion[]> {
  const [items, objectives] = await Promise.all([
    loadItems(quiz, quiz.entries),
    objectivesOf(quiz),
  ]);
  const [rated, parameters] = await Promise.all([
    withRatings(quiz, items),
    parametersOf(quiz.institutionId, items),
  ]);
  return rated.map((item) => ({
    ...corrected(item, quiz.regrades),
    tags: {
      ...item.tags,
      objectiveId: objectives.find(({ id }) => id === item.tags.objectiveId)?.id ?? null,
    },
    parameters: parameters.get(item.wordingId) ?? null,
  }));
}

type Estimated = Pick<ApprovedQuestion, 'parameters'>;

/**
 * Estimates can be compared only within a scale, so those on any other count as none. It is the
 * commonest in the first list that has any.
 */
export function onOneScale(...lists: Estimated[][]): (question: Estimated) => ItemEstimate | null {
  const [commonest] = lists.flatMap((list) =>
    [
      ...groupBy(
        list.flatMap(({ parameters }) => parameters?.scale ?? []),
        String,
      ).values(),
    ].sort((one, other) => other.length - one.length),
  );
  return ({ parameters }) => {
    if (!parameters || parameters.scale !== commonest?.[0]) return null;
    const { a, b, steps } = parameters;
    return { a, b, ...(steps && { steps }) };
  };
}
