import { answeredCount } from '../../domain/attempt.js';
import { formThatCounts, formToSit } from '../../domain/forms.js';
import { eachGroup, groupBy } from '../../domain/grouping.js';
import type { LmsKind } from '../../domain/launch.js';
import { naturalOrder } from '../../domain/natural-order.js';
import { gradeAwaitsMarking, gradeOf } from '../../domain/scoring.js';
import { profileOf } from '../../lms/profiles/index.js';
import {
  eachAtAnyForm,
  linkIdsAttempted,
  outlinesAtAnyForm,
  type Whose,
} from '../../store/form-attempts.js';
import { Grades, type Grade } from '../../store/grades.js';
import { Links, type Link } from '../../store/links.js';
import type { AttemptInOutline } from '../../store/marks.js';
import { displayName, Members, type Member } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { loadForms, type StoredQuiz } from '../../store/quizzes.js';

const MEMBER_FIELDS = [
  'personId',
  'name',
  'lmsId',
  'apiId',
  'role',
  'enrolled',
  'uncounted',
] as const;
type Listed = Pick<Member, (typeof MEMBER_FIELDS)[number]>;

/** All of a row that can be told without marking every answer. */
export interface RowOutline {
  member: Listed;
  name: string;
  /** The form that they sit, unless it is the quiz asked about. */
  otherForm: { id: string; title: string } | null;
  /** The id of the form that the row's attempts and grade are of. */
  gradedOn: string;
  attemptsSubmitted: number;
  submittedAt: Date | null;
  isTaking: boolean;
  hasLateAnswers: boolean;
  isReopened: boolean;
  awaitsMarking: boolean;
  /** A change has not reached the queue yet, so `delivery` may speak of an older grade. */
  isRescoring: boolean;
  delivery: Pick<Grade, 'state' | 'reason' | 'inGradebook'> | undefined;
}

export interface SheetRow extends RowOutline {
  /** How far the attempt under way has come, if there is one. */
  taking: { answered: number; of: number } | null;
  /** Null before a submission, and while marking is pending. */
  share: number | null;
}

export interface GradeSheet<Row = SheetRow> {
  link: Link;
  rows: Row[];
}

/** What a row is made from. */
interface StudentAttempts {
  graded: StoredQuiz;
  own: AttemptInOutline[];
  open: AttemptInOutline | undefined;
}

/** The id that the LMS's own pages and files use. A roster may not give it, but a launch does. */
export const apiIdOf = (lms: LmsKind, member: Pick<Member, 'apiId' | 'lmsId'>): string | null =>
  profileOf(lms).hasOneIdForPeople ? member.lmsId : member.apiId;

const DETACHED = {
  state: 'held',
  reason: 'This assignment now opens another quiz.',
  inGradebook: null,
} as const;

async function sheetsOf<Row>(
  quiz: StoredQuiz,
  personIds: string[] | undefined,
  attemptsAt: (original: StoredQuiz, whose: Whose) => AsyncIterable<AttemptInOutline>,
  finish: (outline: RowOutline, attempted: StudentAttempts) => Row,
): Promise<GradeSheet<Row>[]> {
  const whose = personIds ? { personId: { $in: personIds } } : {};
  const forms = await loadForms(quiz);
  const [original] = forms;
  const formWith = (id: string): StoredQuiz => forms.find((form) => form.id === id)!;
  const [courseLinks, members, attempted] = await Promise.all([
    Links.find(inCourse(quiz)).lean(),
    Members.find({ ...inCourse(quiz), ...whose }, [...MEMBER_FIELDS]).lean<Listed[]>(),
    linkIdsAttempted(original, whose),
  ]);
  // An assignment that was since pointed at another quiz still has these attempts to show.
  const links = courseLinks.filter(
    ({ id, quizId }) => quizId === original.id || attempted.includes(id),
  );
  const grades = await Grades.find(
    {
      ...inCourse(quiz),
      ...whose,
      linkId: { $in: links.map(({ id }) => id) },
    },
    'linkId personId state reason inGradebook',
  ).lean();
  const keyOf = ({ linkId, personId }: { linkId: string; personId: string }): string =>
    linkId + personId;
  const deliveryOf = groupBy(grades, keyOf);
  members.sort((one, other) => naturalOrder.compare(displayName(one), displayName(other)));

  const rowsOf = (link: Link, member: Listed, attempts: AttemptInOutline[]): Row[] => {
    const key = keyOf({ linkId: link.id, personId: member.personId });
    const all = attempts.filter(({ linkId }) => linkId === link.id);
    const sits = formWith(formToSit(original, member.personId, all));
    const counts = formWith(formThatCounts({ id: sits.id }, all));
    const graded = quiz.formOf ? formWith(quiz.id) : counts;
    const own = all.filter(({ quizId }) => quizId === graded.id);
    const expected = member.role === 'student' && member.enrolled && !member.uncounted;
    if (own.length === 0 && !(expected && sits === graded)) return [];
    const submitted = own.filter(({ submittedAt }) => submittedAt !== null);
    const shown = quiz.formOf ? own : all;
    const open = shown.find(({ submittedAt }) => submittedAt === null);
    const replaced = { ...DETACHED, reason: `Their grade comes from “${counts.title}”.` };
    const delivery = counts === graded ? deliveryOf.get(key)?.[0] : replaced;
    const outline = {
      member,
      name: displayName(member),
      otherForm: sits.id === quiz.id ? null : { id: sits.id, title: sits.title },
      gradedOn: graded.id,
      attemptsSubmitted: submitted.length,
      submittedAt: submitted.at(-1)?.submittedAt ?? null,
      isTaking: open !== undefined,
      hasLateAnswers: own.some(({ lateAnswers }) => lateAnswers.length > 0),
      isReopened: Boolean(open?.firstSubmittedAt),
      awaitsMarking: gradeAwaitsMarking(own, graded),
      isRescoring: [graded, ...own].some(({ rescoreId }) => Boolean(rescoreId)),
      delivery: link.quizId === original.id ? delivery : DETACHED,
    };
    return [finish(outline, { graded, own, open })];
  };
  // A student at a time, since holding a whole class's attempts costs more than marking them.
  const memberWith = new Map(members.map((member) => [member.personId, member]));
  const marked = new Map<Listed, Row[][]>();
  for await (const own of eachGroup(attemptsAt(original, whose), (one) => one.personId)) {
    const member = memberWith.get(own[0].personId);
    if (member)
      marked.set(
        member,
        links.map((link) => rowsOf(link, member, own)),
      );
  }
  return links.map((link, at) => ({
    link,
    rows: members.flatMap((member) => marked.get(member)?.[at] ?? rowsOf(link, member, [])),
  }));
}

/**
 * For each assignment of a quiz, every student (or those named) with their grade and where it has
 * got to. The original has the whole column, whichever form gave each grade. A form has its own students.
 */
export const gradeSheets = (quiz: StoredQuiz, personIds?: string[]): Promise<GradeSheet[]> =>
  sheetsOf(quiz, personIds, eachAtAnyForm, (outline, { graded, own, open }) => ({
    ...outline,
    taking: open ? { answered: answeredCount(open), of: open.shown.length } : null,
    share: outline.awaitsMarking ? null : gradeOf(own, graded),
  }));

/** The same rows without their grades, for a small part of the cost. */
export const sheetOutlines = (
  quiz: StoredQuiz,
  personIds?: string[],
): Promise<GradeSheet<RowOutline>[]> =>
  sheetsOf(quiz, personIds, outlinesAtAnyForm, (outline) => outline);
