// Says what saving a student's accommodations really changed for them.
import { LMS_NAMES } from '../../domain/launch.js';
import { isSameMinute, limitsFor, type StudentLimits } from '../../domain/limits.js';
import { counted } from '../../domain/wording.js';
import { attemptsOf, type AttemptWithoutHistory } from '../../store/attempts.js';
import { loadMember } from '../../store/members.js';
import type { InCourse } from '../../store/model.js';
import { loadQuiz, ofQuiz } from '../../store/quizzes.js';
import type { Session } from '../session.js';
import { spellTime } from '../templates.js';

interface QuizAccess {
  limits: StudentLimits;
  extension: Date | null;
  /** On the assignment that they last took. */
  attempts: AttemptWithoutHistory[];
}

export async function quizAccessOf(
  scope: InCourse,
  quizId: string,
  personId: string,
): Promise<QuizAccess> {
  const [quiz, member] = await Promise.all([loadQuiz(scope, quizId), loadMember(scope, personId)]);
  const all = await attemptsOf({ ...ofQuiz(quiz), personId });
  const last = all.toSorted((one, other) => +one.startedAt - +other.startedAt).at(-1);
  return {
    limits: limitsFor(quiz, member, { closesAt: last?.lmsClosesAt ?? null }),
    extension: quiz.allowances.find((given) => given.personId === personId)?.closesAt ?? null,
    attempts: all.filter(({ linkId }) => linkId === last?.linkId),
  };
}

const openIn = ({ attempts }: QuizAccess): AttemptWithoutHistory | undefined =>
  attempts.find(({ submittedAt }) => submittedAt === null);

function ofExtension({ extension, limits, attempts }: QuizAccess, session: Session): string {
  if (extension === null) return 'They have no extension.';
  if (extension <= new Date()) return 'That extension has already ended, so it gives them no time.';
  const lms = LMS_NAMES[session.lms];
  if (limits.closesAt === null)
    return 'This quiz has no closing time here, so the extension changes nothing yet.';
  if (limits.closesAt > extension)
    return 'The quiz closes after that extension ends, so it changes nothing.';
  const lockAt = attempts.at(-1)?.lmsClosesAt;
  const locked =
    lockAt && lockAt < extension
      ? ` ${lms} locks the assignment before that, so extend it there too.`
      : '';
  return `For them the quiz closes on ${spellTime(extension, session.timeZone)}.${locked}`;
}

/** What still keeps them from using it. */
function obstacleIn(access: QuizAccess): string | null {
  const { limits, attempts } = access;
  if (openIn(access)) return null;
  if (attempts.length >= limits.attempts)
    return 'They have no attempt left: give an extra one, or reopen their last.';
  return limits.closesAt && limits.closesAt <= new Date()
    ? 'The quiz has closed for them, so they cannot start without an extension.'
    : null;
}

export function accommodationNotice(
  before: QuizAccess,
  after: QuizAccess,
  session: Session,
): string {
  const { minutes, attempts, timeMultiplier } = after.limits;
  const changes = [
    timeMultiplier !== before.limits.timeMultiplier &&
      (minutes === null
        ? "This quiz has no time limit, so the multiplier counts only in the course's timed quizzes."
        : `Their time limit is ${counted(minutes, 'minute')}.`),
    !isSameMinute(before.extension, after.extension) && ofExtension(after, session),
    attempts !== before.limits.attempts && `They have ${counted(attempts, 'attempt')} in all.`,
  ].filter(Boolean);
  if (changes.length === 0) return 'Nothing was changed.';
  const [was, deadline] = [openIn(before)?.deadline, openIn(after)?.deadline];
  const moved = deadline?.getTime() === was?.getTime() ? 'still' : 'now';
  const underWay =
    deadline &&
    `Their attempt under way ${moved} ends on ${spellTime(deadline, session.timeZone)}.`;
  return ['Saved.', ...changes, underWay, obstacleIn(after)].filter(Boolean).join(' ');
}
