import { z } from 'zod';
import { naturalOrder } from '../../domain/natural-order.js';
import type { Objective } from '../../domain/objectives.js';
import { FEWEST_ANSWERS } from '../../reports/outcomes/mastery.js';
import { practiceCounts, type PracticeCount } from '../../store/practice-counts.js';
import { requestCollection } from '../../workflows/grades/collect.js';
import { studentsSeenBy } from '../../workflows/grades/students-seen.js';
import { loadCourseResults } from '../../workflows/outcomes/course-results.js';
import { classProgress, type StudentRow } from '../../workflows/outcomes/students.js';
import { graders } from '../access.js';
import { checkbox, textField } from '../fields.js';
import { nameHolds } from '../name-search.js';
import { paged, pageField, type Pager } from '../paging.js';
import { get, parseForm, type PageData } from '../route.js';
import { masteryCell, reasonsOf, weakCount, type MasteryCell, type Reason } from './words.js';

const PAGE_SIZE = 50;
/** Those who never open Itemwise are known only from the roster. */
const ROSTER_STALE_MS = 60 * 60_000;

const studentsQuery = z.object({
  text: textField('The name', 200),
  /** `need`, `name`, `share` or an objective's id. */
  order: z.string().default('need'),
  reverse: checkbox,
  page: pageField,
});

interface Heading {
  label: string;
  query: string;
  sort: 'ascending' | 'descending' | null;
}

interface StudentsPage extends PageData {
  search: z.infer<typeof studentsQuery>;
  counts: { students: number; missing: number; falling: number; weak: number; quizzes: number };
  standard: number;
  fewest: number;
  untagged: number;
  headings: Record<'name' | 'need' | 'share', Heading> & { objectives: Heading[] };
  rows: (Pick<StudentRow, 'personId' | 'lmsId' | 'name' | 'share'> & {
    reasons: Reason[];
    practice: PracticeCount | undefined;
    cells: (MasteryCell & { objectiveId: string })[];
  })[];
  pager: Pager;
}

/** What to sort by, least first. Null has no figure, and goes last either way. */
function keyFor(order: string, objectives: Objective[]): (row: StudentRow) => number[] | null {
  if (order === 'name') return () => [];
  if (order === 'share') return ({ share }) => (share === null ? null : [share]);
  const column = objectives.findIndex(({ id }) => id === order);
  if (column >= 0) {
    return ({ mastery }) => {
      const cell = mastery[column]!;
      return cell.level === 'too-few' ? null : [cell.share];
    };
  }
  return (row) => [
    row.isMissing ? -row.missed.length : 0,
    row.fall ? -1 : 0,
    -weakCount(row),
    row.share ?? 1,
  ];
}

function sorted(
  rows: StudentRow[],
  keyOf: (row: StudentRow) => number[] | null,
  reverse: boolean,
): StudentRow[] {
  return rows
    .map((row) => ({ row, key: keyOf(row) }))
    .sort(({ row, key }, other) => {
      if (!key !== !other.key) return key ? -1 : 1;
      const byKey = key?.map((value, at) => value - other.key![at]!).find(Boolean);
      return (byKey ?? naturalOrder.compare(row.name, other.row.name)) * (reverse ? -1 : 1);
    })
    .map(({ row }) => row);
}

export const studentsRoute = get('/students', graders, async ({ session, query }) => {
  const search = parseForm(studentsQuery, query);
  const { text, order, reverse, page } = search;
  const [results, seen] = await Promise.all([loadCourseResults(session), studentsSeenBy(session)]);
  const { objectives, standard } = results;
  const progress = await classProgress(results);
  if (results.forms.size > 0) await requestCollection(session, ROSTER_STALE_MS);

  const all = progress.rows.filter(({ personId }) => seen.has(personId));
  const named = all.filter(({ name }) => nameHolds(name, text));
  const inOrder = sorted(named, keyFor(order, objectives), reverse);
  const filters = { text, order, ...(reverse && { reverse: 'on' }), page };
  const { rows, pager } = await paged(PAGE_SIZE, filters, ({ skip, limit }) =>
    Promise.resolve(inOrder.slice(skip, skip + limit)),
  );
  const practice = await practiceCounts(
    session,
    rows.map(({ personId }) => personId),
  );
  const heading = (by: string, label: string): Heading => ({
    label,
    query: String(
      new URLSearchParams({ text, order: by, ...(by === order && !reverse && { reverse: 'on' }) }),
    ),
    sort: by !== order ? null : reverse ? 'descending' : 'ascending',
  });

  const data: StudentsPage = {
    ...{ title: 'Students', tab: 'students', styles: ['outcomes'], search, standard, pager },
    fewest: FEWEST_ANSWERS,
    untagged: progress.untagged,
    counts: {
      students: all.length,
      missing: all.filter(({ isMissing }) => isMissing).length,
      falling: all.filter(({ fall }) => fall).length,
      weak: all.filter(weakCount).length,
      quizzes: progress.quizzes.length,
    },
    headings: {
      name: heading('name', 'Student'),
      need: heading('need', 'Why listed'),
      share: heading('share', 'All quizzes'),
      objectives: objectives.map((objective) => heading(objective.id, objective.text)),
    },
    rows: rows.map((row) => ({
      ...row,
      reasons: reasonsOf(row),
      practice: practice.get(row.personId),
      cells: row.mastery.map((mastery, at) => ({
        ...masteryCell(mastery, standard),
        objectiveId: objectives[at]!.id,
      })),
    })),
  };
  return { view: 'outcomes/students', data };
});
