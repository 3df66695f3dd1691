import { closesForAllAt, isScoreReleased } from '../../domain/release.js';
import { gradeOf } from '../../domain/scoring.js';
import type { Failure } from '../../lms/gradebook/failures.js';
import { canReadResults, readResults, shows } from '../../lms/gradebook/results.js';
import { postScore, type Score } from '../../lms/gradebook/scores.js';
import type { ServiceClient } from '../../lms/service-client.js';
import { attemptsOf } from '../../store/attempts.js';
import { loadCourse } from '../../store/courses.js';
import { gradeKey, Grades, type Grade, type GradeState } from '../../store/grades.js';
import { loadLink } from '../../store/links.js';
import { loadMember } from '../../store/members.js';
import { loadQuiz } from '../../store/quizzes.js';
import { serviceClientFor } from '../launch/services.js';
import { MAY_REPLACE_ERASED, mayReplaceErasedGrade } from '../privacy/after-erasure.js';

export interface Step {
  /** Where the grade stands, unless what is owed changed meanwhile. */
  outcome: Pick<Grade, 'state' | 'reason' | 'dueAt'> &
    Partial<Pick<Grade, 'failures' | 'fruitlessPosts'>>;
  /** What is true of the gradebook either way. */
  learnt?: Partial<Pick<Grade, 'sentScores' | 'announced' | 'inGradebook'>>;
}

const LONGEST_WAIT_MS = 15 * 60_000;
const MOST_FRUITLESS_POSTS = 6;

const rest = (
  state: GradeState,
  reason: string | null = null,
  dueAt: Date | null = null,
): Step => ({
  outcome: { state, reason, dueAt, failures: 0, fruitlessPosts: 0 },
});

export function tryAgain({ failures }: Grade, reason: string): Step {
  // Slow growth at first, since a flaky LMS needs many quick tries; then doubling, for an outage.
  const seconds = Math.max(failures / 2, 2 ** (failures - 12));
  const wait = Math.min(1000 * seconds, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
  const dueAt = new Date(Date.now() + wait);
  return { outcome: { state: 'sending', reason, dueAt, failures: failures + 1 } };
}

const afterFailure = (grade: Grade, { refused, reason }: Failure): Step =>
  refused ? rest('refused', reason) : tryAgain(grade, reason);

/** The grade that the attempts give now, or the reason that none is to be sent. */
async function whatIsOwed(
  grade: Grade,
): Promise<Step | (Omit<Score, 'isNewSubmission'> & { attemptId: string })> {
  // Stamped before the attempts are read, so that an older score never has a newer time.
  const stampedAt = new Date();
  const { quizId, lineItemUrl } = await loadLink(grade, grade.linkId);
  if (quizId === null) return rest('held');
  const [quiz, member, attempts] = await Promise.all([
    loadQuiz(grade, quizId),
    loadMember(grade, grade.personId),
    attemptsOf({ ...gradeKey(grade), quizId }),
  ]);
  const share = gradeOf(attempts, quiz);
  const last = attempts.findLast(({ submittedAt }) => submittedAt !== null);
  if (attempts.some(({ submittedAt, firstSubmittedAt }) => firstSubmittedAt && !submittedAt)) {
    return rest('held', 'An attempt is reopened, so the grade waits for it.');
  }
  if (share === null || !last?.submittedAt) return rest('held');
  if (!isScoreReleased(quiz, stampedAt)) {
    const releaseAt = quiz.settings.release.score === 'after-close' ? closesForAllAt(quiz) : null;
    return rest('held', 'Scores are not released yet.', releaseAt);
  }
  if (lineItemUrl === null) {
    return rest(
      'refused',
      'This assignment has no gradebook column. Give it a grade in its settings, then open it.',
    );
  }
  return {
    lineItemUrl,
    quizId,
    lmsUserId: member.lmsId,
    share,
    points: quiz.settings.points,
    stampedAt,
    attemptId: last.id,
    submittedAt: last.submittedAt,
  };
}

/**
 * Moves a grade one step. Every step starts by reading the gradebook, which confirms the last
 * post, settles one whose reply was lost, and keeps us from writing over a teacher's own edit.
 */
export async function advance(grade: Grade): Promise<Step> {
  const owed = await whatIsOwed(grade);
  if ('outcome' in owed) return owed;
  const { attemptId, share } = owed;
  const isNewSubmission = grade.announced?.attemptId !== attemptId;
  // A regrade keeps the time of the submission that the LMS already has, so it is never late.
  const announced =
    isNewSubmission || !grade.announced
      ? { attemptId, submittedAt: owed.submittedAt }
      : grade.announced;
  const course = await loadCourse(grade);
  const client = await serviceClientFor(course);
  const score = { ...owed, submittedAt: announced.submittedAt, isNewSubmission };
  if (!canReadResults(course)) {
    if (await mayReplaceErasedGrade(grade, owed.quizId)) return rest('refused', MAY_REPLACE_ERASED);
    return post(grade, client, score, announced, false);
  }

  const read = await readResults(client, owed.lineItemUrl, owed.lmsUserId);
  if ('refused' in read) return afterFailure(grade, read);
  const result = read.results.get(owed.lmsUserId);
  const inGradebook = result ? result.score / result.maximum : null;
  if (result && shows(result, share)) {
    // An attempt that left the grade as it was is not news, now or at a later regrade.
    const settled = { attemptId, submittedAt: (grade.announced ?? announced).submittedAt };
    // A teacher's edit that happens to equal our grade is still theirs.
    const sentScores = grade.sentScores.filter((value) => shows(result, value));
    return { ...rest('delivered'), learnt: { inGradebook, sentScores, announced: settled } };
  }
  if (result && !grade.sentScores.some((value) => shows(result, value))) {
    return { ...rest('edited'), learnt: { inGradebook } };
  }
  const step =
    grade.fruitlessPosts >= MOST_FRUITLESS_POSTS
      ? rest(
          'refused',
          'The LMS does not store this score. The grade or its column is probably locked or overridden there; undo that, then send it again.',
        )
      : await post(grade, client, score, announced, true);
  return { ...step, learnt: { ...step.learnt, inGradebook } };
}

async function post(
  grade: Grade,
  client: ServiceClient,
  score: Score,
  announced: Grade['announced'],
  confirmByReading: boolean,
): Promise<Step> {
  // Noted first: after a crash we must assume that the post arrived.
  const { matchedCount } = await Grades.updateOne(
    { ...gradeKey(grade), leaseId: grade.leaseId },
    { $addToSet: { sentScores: score.share }, $set: { announced } },
  );
  if (matchedCount === 0) return tryAgain(grade, 'Another worker took over.');

  const failure = await postScore(client, score);
  const fruitlessPosts = grade.fruitlessPosts + 1;
  if (failure === null) {
    if (!confirmByReading) return rest('delivered');
    return {
      outcome: { state: 'sending', reason: null, dueAt: new Date(), failures: 0, fruitlessPosts },
    };
  }
  const { outcome } = afterFailure(grade, failure);
  return {
    outcome: failure.mayBeLocked ? { ...outcome, fruitlessPosts } : outcome,
    learnt: failure.mayHaveCounted ? {} : { announced: grade.announced },
  };
}
