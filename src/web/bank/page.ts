import { failedChecks, KEY_POSITIONS_CHECK, type CheckResult } from '../../domain/item.js';
import { kindOf, KINDS } from '../../domain/kinds/index.js';
import type { Objective } from '../../domain/objectives.js';
import { bandOf } from '../../psychometrics/item-groups.js';
import { FLAGS, type FlagLabel } from '../../reports/flags.js';
import { decimal, difficultyWord } from '../../reports/wording.js';
import { loadSelection } from '../../store/bank-selections.js';
import type { StoredItem } from '../../store/items.js';
import { loadQuiz, quizzesIn, type StoredQuiz } from '../../store/quizzes.js';
import { withRatings } from '../../workflows/assembly/ratings.js';
import { bankCourses, loadRows } from '../../workflows/bank/bank.js';
import { figuresOf, type Figures } from '../../workflows/bank/figures.js';
import { BANK_ORDERS, type BankRow } from '../../workflows/bank/listing.js';
import { sharesOf, type ShareSummary } from '../../workflows/bank/sharing.js';
import { taggingOf } from '../../workflows/objectives/suggestions.js';
import { LEVEL_NAMES, USE_NAMES } from '../questions/question-form.js';
import { authorLabel, keyedView, type KeyedView } from '../questions/views.js';
import type { PageData, View } from '../route.js';
import type { CourseSession } from '../session.js';
import { courseShown, queryOf, refText, rowsOf, type BankView } from './view.js';

export const PAGE_SIZE = 25;

interface Choice {
  value: string;
  label: string;
}

interface Filter {
  name: keyof BankView;
  label: string;
  current: string | number;
  choices: Choice[];
}

export interface BankQuestion extends Pick<StoredItem, 'itemId' | 'points' | 'source'> {
  question: KeyedView;
  kindLabel: string;
  level: string | null;
  author: string;
  concerns: CheckResult[];
  answers?: Pick<Figures, 'n' | 'p'> & { hasShare: boolean };
  difficulty: string | false;
  rating: number | null;
  discrimination: string | false;
  flags: FlagLabel[];
}

interface ListedQuestion extends BankQuestion {
  number: number;
  ref: string;
  isOwn: boolean;
  isTicked: boolean;
  inTarget: boolean;
  approval: BankRow['approval'];
  isPractice: boolean;
  objective: Objective | null;
  suggested: Objective | null | false;
  usedIn: StoredQuiz[];
  course?: string | false;
}

interface BankPage extends PageData {
  /** The query of this page, for its form to send back. */
  view: string;
  viewInLink: string;
  search: BankView;
  hasActions: boolean;
  courses: { courseId: string; title: string }[] | false;
  isOwn: boolean;
  isFiltered: boolean;
  hasMoreFilters: boolean;
  showsRetired: boolean;
  objectives: Objective[];
  levels: typeof LEVEL_NAMES;
  uses: typeof USE_NAMES;
  ratings: number[];
  quizzes: StoredQuiz[];
  /** The quiz that questions are being chosen for. */
  target: StoredQuiz | null;
  filters: Filter[];
  moreFilters: Filter[];
  total: number;
  ticked: { count: number; elsewhere: number };
  items: ListedQuestion[];
  pager: { page: number; pages: number; previous: number; next: number | false } | false;
  offered: number;
  offers: ShareSummary[];
}

const choicesOf = (labels: Record<string, string | { label: string }>): Choice[] =>
  Object.entries(labels).map(([value, one]) => ({
    value,
    label: typeof one === 'string' ? one : one.label,
  }));

function filtersOf(view: BankView, objectives: Objective[], quizzes: StoredQuiz[]): Filter[] {
  const filter = (name: keyof BankView, label: string, ...choices: Choice[][]): Filter => ({
    name,
    label,
    current: view[name],
    choices: choices.flat(),
  });
  const any = choicesOf({ '': 'Any' });
  const unknown = choicesOf({ unknown: 'Not known yet' });
  const approvals = { approved: 'Approved', draft: 'Drafts', retired: 'Retired', any: 'All' };
  return [
    filter(
      'objective',
      'Objective',
      any,
      choicesOf({ none: 'None yet' }),
      objectives.map(({ id, text }) => ({ value: id, label: text })),
    ),
    filter('approval', 'Approval', choicesOf({ '': 'Not retired', ...approvals })),
    filter('kind', 'Kind', any, choicesOf(KINDS)),
    filter('use', 'Use', any, choicesOf(USE_NAMES)),
    filter('level', 'Level', any, choicesOf(LEVEL_NAMES)),
    filter(
      'usedIn',
      'Used in',
      choicesOf({ '': 'Used or not', none: 'No quiz', any: 'Some quiz' }),
      quizzes.map(({ id, title }) => ({ value: id, label: title })),
    ),
    filter(
      'difficulty',
      'Difficulty',
      any,
      choicesOf({ easy: 'Easy', medium: 'Medium', hard: 'Hard' }),
      unknown,
    ),
    filter(
      'discrimination',
      'Discrimination',
      any,
      choicesOf({ low: 'Low', moderate: 'Moderate', high: 'High' }),
      unknown,
    ),
    filter(
      'flag',
      'Flags',
      choicesOf({
        '': 'Flagged or not',
        none: 'No flag',
        any: 'Any flag',
        check: 'Failed a check',
      }),
      choicesOf(FLAGS),
    ),
    filter('order', 'Show first', choicesOf({ '': 'Newest' }), choicesOf(BANK_ORDERS)),
  ];
}

/** The inputs of the `bank-question` and `bank-figures` partials. */
export function questionView(item: StoredItem, figures: Figures | undefined): BankQuestion {
  const { difficulty = null, discrimination = null, flags = [] } = figures ?? {};
  return {
    itemId: item.itemId,
    question: keyedView(item),
    kindLabel: kindOf(item).label,
    points: item.points,
    level: item.tags.level && LEVEL_NAMES[item.tags.level],
    author: authorLabel(item.author),
    source: item.source,
    concerns: failedChecks(item.checks).filter(({ check }) => check !== KEY_POSITIONS_CHECK),
    answers: figures && { n: figures.n, p: figures.p, hasShare: figures.p !== null },
    difficulty: difficulty !== null && `${difficultyWord(difficulty)} (${decimal(difficulty)})`,
    rating: item.tags.judgedDifficulty,
    discrimination:
      discrimination !== null && `${bandOf(discrimination)} (${decimal(discrimination)})`,
    flags: flags.map((kind) => FLAGS[kind]),
  };
}

export async function bankPage(session: CourseSession, asked: BankView): Promise<View> {
  const [all, ticks, target, courses, quizzes, tagging, shares] = await Promise.all([
    rowsOf(session, asked),
    loadSelection(session, asked.ticks),
    asked.quiz ? loadQuiz(session, asked.quiz) : null,
    bankCourses(session),
    quizzesIn(session).then((own) => own.filter(({ isPretest }) => !isPretest)),
    taggingOf(session),
    sharesOf(session),
  ]);
  // An action can empty the last page.
  const pages = Math.max(1, Math.ceil(all.length / PAGE_SIZE));
  const page = Math.min(asked.page, pages);
  const view = { ...asked, page, ticks: ticks.length > 0 ? asked.ticks : '' };
  const rows = all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const [items, figures] = await Promise.all([
    loadRows(session, rows).then((loaded) => withRatings(session, loaded)),
    figuresOf(session.institutionId, rows),
  ]);
  const tickedIds = new Set(ticks.map(({ itemId }) => itemId));
  const filters = filtersOf(view, tagging.objectives, quizzes);
  const course = courseShown(session, view);

  const data: BankPage = {
    title: 'Item bank',
    tab: 'bank',
    styles: ['bank'],
    scripts: ['bank'],
    view: queryOf(view),
    viewInLink: encodeURIComponent(queryOf(view)),
    hasActions: all.length + ticks.length > 0,
    search: { ...view, course },
    target,
    courses: courses.length > 1 && courses,
    isOwn: course === session.courseId,
    filters: filters.slice(0, 3),
    moreFilters: filters.slice(3),
    hasMoreFilters: filters.slice(3).some(({ current }) => current),
    isFiltered:
      view.words !== '' || filters.some(({ name, current }) => current && name !== 'order'),
    showsRetired: ['retired', 'any'].includes(view.approval),
    objectives: tagging.objectives,
    levels: LEVEL_NAMES,
    uses: USE_NAMES,
    ratings: Array.from({ length: 10 }, (_, at) => at + 1),
    quizzes,
    total: all.length,
    ticked: {
      count: ticks.length,
      elsewhere: ticks.length - rows.filter(({ itemId }) => tickedIds.has(itemId)).length,
    },
    items: items.map((item, at) => {
      const isOwn = item.courseId === session.courseId;
      const uses = ({ entries }: StoredQuiz): boolean =>
        entries.some(({ itemId }) => itemId === item.itemId);
      return {
        ...questionView(item, figures.get(item.wordingId)),
        number: (page - 1) * PAGE_SIZE + at + 1,
        ref: refText(item),
        isOwn,
        isTicked: tickedIds.has(item.itemId),
        inTarget: target !== null && uses(target),
        approval: rows[at]!.approval,
        isPractice: item.tags.use === 'practice',
        objective: tagging.objectiveOf(item),
        suggested: isOwn && tagging.suggestionFor(item),
        usedIn: quizzes.filter(uses),
        course: !isOwn && courses.find(({ courseId }) => courseId === item.courseId)?.title,
      };
    }),
    pager: pages > 1 && { page, pages, previous: page - 1, next: page < pages && page + 1 },
    offers: shares.filter(({ isIncoming }) => isIncoming),
    offered: shares.filter(({ isIncoming }) => !isIncoming).length,
  };
  return { view: 'bank/bank', data };
}
