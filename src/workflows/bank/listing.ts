// Finds a bank's questions without reading their text, so that thousands cost little. Each filter
// reads only what it needs, and only when it is set.
import { groupBy } from '../../domain/grouping.js';
import { KEY_POSITIONS_CHECK, versionKey, type Tags } from '../../domain/item.js';
import { ItemChecks, ItemTags } from '../../store/item-details.js';
import { ItemRatings } from '../../store/item-ratings.js';
import { latestHeads, type VersionHead } from '../../store/items.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { objectivesOf } from '../../store/objectives.js';
import { Quizzes } from '../../store/quizzes.js';
import { approvedWordings } from './approved.js';
import { difficultyBand, discriminationBand, figuresOf, type Figures } from './figures.js';
import { reuseRules } from './reuse-rules.js';

export type Approval = 'approved' | 'draft' | 'retired';

export interface BankRow extends VersionHead {
  approval: Approval;
}

/** Each is left out, or empty, to let every question through. */
export interface BankFilter {
  words?: string;
  kind?: string;
  /** Without it, all but the retired. */
  approval?: Approval | 'any' | '';
  /** An objective's id, or "none". */
  objective?: string;
  level?: NonNullable<Tags['level']> | '';
  use?: Tags['use'] | '';
  /** A quiz's id, "any" or "none". */
  usedIn?: string;
  difficulty?: string;
  discrimination?: string;
  /** A kind of flag, "check" for a failed check, "any" or "none". */
  flag?: string;
  order?: keyof typeof BANK_ORDERS | '';
}

export const BANK_ORDERS = {
  hardest: { label: 'Hardest', by: 'difficulty', sign: -1 },
  easiest: { label: 'Easiest', by: 'difficulty', sign: 1 },
  sharpest: { label: 'Most discriminating', by: 'discrimination', sign: -1 },
  bluntest: { label: 'Least discriminating', by: 'discrimination', sign: 1 },
} as const;

type Test = (row: BankRow) => boolean;

/** A question that several of the courses hold is listed once: the asking course's, or the newest in use. */
async function everyRow(
  scope: InCourse,
  courseIds: string[],
  { words = '', kind = '' }: BankFilter,
): Promise<BankRow[]> {
  const { institutionId, courseId: own } = scope;
  const [heads, { isUsable, pretestItemIds }, approved] = await Promise.all([
    latestHeads(institutionId, courseIds, { words: words.split(/\s+/).filter(Boolean), kind }),
    reuseRules(institutionId, [own, ...courseIds]),
    Promise.all(courseIds.map((courseId) => approvedWordings({ institutionId, courseId }))),
  ]);
  const rows = heads
    .filter(({ itemId }) => !pretestItemIds.includes(itemId))
    .map((head): BankRow => {
      const isApproved = approved[courseIds.indexOf(head.courseId)]!.has(head.wordingId);
      return { ...head, approval: !isUsable(head) ? 'retired' : isApproved ? 'approved' : 'draft' };
    });
  return [...groupBy(rows, ({ itemId }) => itemId).values()].map(
    (copies) =>
      copies.find(({ courseId }) => courseId === own) ??
      copies.find(({ approval }) => approval !== 'retired') ??
      copies[0],
  );
}

/** Whether a row's own course has tags for it that match. */
async function taggedTest(
  institutionId: string,
  courseIds: string[],
  tagsIn: (course: InCourse) => object | Promise<object>,
): Promise<Test> {
  const sets = await Promise.all(
    courseIds.map(async (courseId) => {
      const course = { institutionId, courseId };
      return new Set(await ItemTags.distinct('itemId', { ...course, ...(await tagsIn(course)) }));
    }),
  );
  return ({ courseId, itemId }) => sets[courseIds.indexOf(courseId)]!.has(itemId);
}

async function usedInTest(scope: InCourse, usedIn: string): Promise<Test> {
  const quiz = ['any', 'none'].includes(usedIn) ? {} : { id: usedIn };
  const used = new Set<unknown>(
    await Quizzes.distinct('entries.itemId', { ...inCourse(scope), ...quiz }),
  );
  return ({ itemId }) => used.has(itemId) !== (usedIn === 'none');
}

/** The instructor's or the writer's rating, or else the model's. */
async function ratingsIn(courses: object): Promise<(row: BankRow) => number | null> {
  const [tags, ratings] = await Promise.all([
    ItemTags.find(
      { ...courses, judgedDifficulty: { $ne: null } },
      'courseId itemId judgedDifficulty',
    ).lean(),
    ItemRatings.find(courses, 'wordingId difficulty').lean(),
  ]);
  const given = new Map(tags.map((one) => [one.courseId + one.itemId, one.judgedDifficulty]));
  const rated = new Map(ratings.map((one) => [one.wordingId, one.difficulty]));
  return (row) => given.get(row.courseId + row.itemId) ?? rated.get(row.wordingId) ?? null;
}

async function failedCheckTest(courses: object): Promise<Test> {
  const checks = { $elemMatch: { passed: false, check: { $ne: KEY_POSITIONS_CHECK } } };
  const found = await ItemChecks.find({ ...courses, checks }, 'courseId itemId version').lean();
  const failed = new Set(found.map((one) => one.courseId + versionKey(one)));
  return (row) => failed.has(row.courseId + versionKey(row));
}

/** The questions of these courses that pass the filter, as `scope` may use them. Newest first. */
export async function listBank(
  scope: InCourse,
  courseIds: string[],
  filter: BankFilter,
): Promise<BankRow[]> {
  const { institutionId } = scope;
  const { approval, objective, level, use, usedIn, difficulty, discrimination, flag, order } =
    filter;
  const courses = { institutionId, courseId: { $in: courseIds } };
  let rows = (await everyRow(scope, courseIds, filter)).filter((row) =>
    approval ? [row.approval, 'any'].includes(approval) : row.approval !== 'retired',
  );
  const keep = (test: Test): void => void (rows = rows.filter(test));

  if (objective || level || use)
    keep(
      await taggedTest(institutionId, courseIds, async (course) => ({
        ...(level && { level }),
        ...(use && { use }),
        ...(objective && {
          objectiveId:
            objective === 'none'
              ? { $nin: (await objectivesOf(course)).map(({ id }) => id) }
              : objective,
        }),
      })),
    );
  if (usedIn) keep(await usedInTest(scope, usedIn));
  if (!(difficulty || discrimination || flag || order)) return rows;

  const all = await figuresOf(institutionId, rows);
  const figures = ({ wordingId }: BankRow): Figures | undefined => all.get(wordingId);
  if (difficulty) {
    const ratingOf = await ratingsIn(courses);
    keep((row) => difficultyBand(figures(row), ratingOf(row)) === difficulty);
  }
  if (discrimination) keep((row) => discriminationBand(figures(row)) === discrimination);
  if (flag) {
    const failedCheck = await failedCheckTest(courses);
    keep((row) => {
      const flags = [...(figures(row)?.flags ?? []), ...(failedCheck(row) ? ['check'] : [])];
      return [...flags, flags.length > 0 ? 'any' : 'none'].includes(flag);
    });
  }
  if (!order) return rows;
  const { by, sign } = BANK_ORDERS[order];
  const rank = (row: BankRow): number =>
    sign * (figures(row)?.[by] ?? sign * Number.MAX_SAFE_INTEGER);
  return rows.sort((one, other) => rank(one) - rank(other));
}

export interface Coverage {
  approved: number;
  drafts: number;
}

/** How many of the course's questions each objective has. Null stands for those without one. */
export async function coverageOf(scope: InCourse): Promise<(id: string | null) => Coverage> {
  const [rows, objectives, tagged] = await Promise.all([
    listBank(scope, [scope.courseId], {}),
    objectivesOf(scope),
    ItemTags.aggregate<{ _id: string | null; itemIds: string[] }>([
      { $match: inCourse(scope) },
      { $group: { _id: '$objectiveId', itemIds: { $push: '$itemId' } } },
    ]),
  ]);
  const objectiveOf = new Map(
    tagged
      .filter(({ _id }) => objectives.some(({ id }) => id === _id))
      .flatMap(({ _id, itemIds }) => itemIds.map((itemId) => [itemId, _id] as const)),
  );
  const groups = groupBy(rows, ({ itemId }) => objectiveOf.get(itemId) ?? null);
  return (id) => {
    const own = groups.get(id) ?? [];
    const approved = own.filter(({ approval }) => approval === 'approved').length;
    return { approved, drafts: own.length - approved };
  };
}
