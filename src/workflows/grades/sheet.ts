import { answeredCount } from '../../domain/attempt.js';
import { formThatCounts, formToSit } from '../../domain/forms.js';
import { eachGroup, groupBy } from '../../domain/grouping.js';
import type { LmsKind } from '../../domain/launch.js';
import { naturalOrder } from '../../domain/natural-order.js';
import { gradeAwaitsMarking, gradeOf } from '../../domain/scoring.js';
import { profileOf } from '../../lms/profiles/index.js';
import type { AttemptWithoutHistory } from '../../store/attempts.js';
import { eachAtAnyForm, linkIdsAttempted } from '../../store/form-attempts.js';
import { Grades, type Grade } from '../../store/grades.js';
import { Links, type Link } from '../../store/links.js';
import { displayName, Members, type Member } from '../../store/members.js';
import { inCourse } from '../../store/model.js';
import { loadForms, type StoredQuiz } from '../../store/quizzes.js';

export interface SheetRow {
  member: Member;
  name: string;
  /** The form that they sit, unless it is the quiz asked about. */
  otherForm: { id: string; title: string } | null;
  /** The id of the form that the row's attempts and grade are of. */
  gradedOn: string;
  attemptsSubmitted: number;
  submittedAt: Date | null;
  /** How far the attempt under way has come, if there is one. */
  taking: { answered: number; of: number } | null;
  hasLateAnswers: boolean;
  isReopened: boolean;
  awaitsMarking: boolean;
  /** A change has not reached the queue yet, so `delivery` may speak of an older grade. */
  isRescoring: boolean;
  /** Null before a submission, and while marking is pending. */
  share: number | null;
  delivery: Pick<Grade, 'state' | 'reason' | 'inGradebook'> | undefined;
}

export interface GradeSheet {
  link: Link;
  rows: SheetRow[];
}

/** The id that the LMS's own pages and files use. A roster may not give it, but a launch does. */
export const apiIdOf = (lms: LmsKind, member: Pick<Member, 'apiId' | 'lmsId'>): string | null =>
  profileOf(lms).hasOneIdForPeople ? member.lmsId : member.apiId;

const DETACHED = {
  state: 'held',
  reason: 'This assignment now opens another quiz.',
  inGradebook: null,
} as const;

/**
 * For each assignment of a quiz, every student (or one) with their grade and where it has got to.
 * The original has the whole column, whichever form gave each grade. A form has its own students.
 */
export async function gradeSheets(quiz: StoredQuiz, personId?: string): Promise<GradeSheet[]> {
  const whose = personId === undefined ? {} : { personId };
  const forms = await loadForms(quiz);
  const [original] = forms;
  const formWith = (id: string): StoredQuiz => forms.find((form) => form.id === id)!;
  const [courseLinks, members, attempted] = await Promise.all([
    Links.find(inCourse(quiz)).lean(),
    Members.find({ ...inCourse(quiz), ...whose }).lean(),
    linkIdsAttempted(original, whose),
  ]);
  // An assignment that was since pointed at another quiz still has these attempts to show.
  const links = courseLinks.filter(
    ({ id, quizId }) => quizId === original.id || attempted.includes(id),
  );
  const grades = await Grades.find({
    ...inCourse(quiz),
    ...whose,
    linkId: { $in: links.map(({ id }) => id) },
  }).lean();
  const keyOf = ({ linkId, personId }: { linkId: string; personId: string }): string =>
    linkId + personId;
  const deliveryOf = groupBy(grades, keyOf);
  members.sort((one, other) => naturalOrder.compare(displayName(one), displayName(other)));

  const rowsOf = (link: Link, member: Member, attempts: AttemptWithoutHistory[]): SheetRow[] => {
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
    const awaitsMarking = gradeAwaitsMarking(own, graded);
    const replaced = { ...DETACHED, reason: `Their grade comes from “${counts.title}”.` };
    const delivery = counts === graded ? deliveryOf.get(key)?.[0] : replaced;
    return [
      {
        member,
        name: displayName(member),
        otherForm: sits.id === quiz.id ? null : { id: sits.id, title: sits.title },
        gradedOn: graded.id,
        attemptsSubmitted: submitted.length,
        submittedAt: submitted.at(-1)?.submittedAt ?? null,
        taking: open ? { answered: answeredCount(open), of: open.shown.length } : null,
        hasLateAnswers: own.some(({ lateAnswers }) => lateAnswers.length > 0),
        isReopened: Boolean(open?.firstSubmittedAt),
        awaitsMarking,
        isRescoring: [graded, ...own].some(({ rescoreId }) => Boolean(rescoreId)),
        share: awaitsMarking ? null : gradeOf(own, graded),
        delivery: link.quizId === original.id ? delivery : DETACHED,
      },
    ];
  };
  // A student at a time, since holding a whole class's attempts costs more than marking them.
  const memberWith = new Map(members.map((member) => [member.personId, member]));
  const marked = new Map<Member, SheetRow[][]>();
  for await (const own of eachGroup(eachAtAnyForm(original, whose), (one) => one.personId)) {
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
