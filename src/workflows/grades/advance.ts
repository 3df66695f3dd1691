import { readColumnPoints } from '../../lms/gradebook/column-points.js';
import { canReadResults, readResults, shows, type Result } from '../../lms/gradebook/results.js';
import { postScore, type Score } from '../../lms/gradebook/scores.js';
import { profileOf } from '../../lms/profiles/index.js';
import type { ServiceClient } from '../../lms/service-client.js';
import { loadCourse, type Course } from '../../store/courses.js';
import { gradeKey, Grades, MARKING_PENDING, type Grade } from '../../store/grades.js';
import { serviceClientFor } from '../launch/services.js';
import { MAY_REPLACE_ERASED, mayReplaceErasedGrade } from '../privacy/after-erasure.js';
import { whatIsOwed } from './owed-score.js';
import { afterFailure, rest, tryAgain, type Step } from './step.js';

const MOST_FRUITLESS_POSTS = 6;

/** One try at sending a grade. */
interface Sending {
  grade: Grade;
  course: Course;
  client: ServiceClient;
  score: Score;
  announced: NonNullable<Grade['announced']>;
  /** Whether the gradebook can be read to confirm a post. */
  isReadable: boolean;
}

const knowing = (learnt: Step['learnt'], step: Step): Step => ({
  ...step,
  learnt: { ...learnt, ...step.learnt },
});

/**
 * Moves a grade one step. Every step starts by reading the gradebook, which confirms the last
 * post, settles one whose reply was lost, and keeps us from writing over a teacher's own edit.
 */
export async function advance(grade: Grade): Promise<Step> {
  const owed = await whatIsOwed(grade);
  if ('outcome' in owed) return owed;
  const { attemptId } = owed;
  const isNewSubmission = grade.announced?.attemptId !== attemptId;
  // A regrade keeps the time of the submission that the LMS already has, so it is never late.
  const announced =
    isNewSubmission || !grade.announced
      ? { attemptId, submittedAt: owed.submittedAt }
      : grade.announced;
  const course = await loadCourse(grade);
  const client = await serviceClientFor(course);
  const score = { ...owed, submittedAt: announced.submittedAt, isNewSubmission, yields: false };
  const isReadable = canReadResults(course) && !owed.isTestStudent;
  const sending = { grade, course, client, score, announced, isReadable };
  if (!isReadable) return postUnread(sending);

  const read = await readResults(client, owed.lineItemUrl, owed.lmsUserId);
  if ('refused' in read) return afterFailure(grade, read);
  const result = read.results.get(owed.lmsUserId);
  if (result) return reviseResult(sending, result);
  if (result === null && grade.wasGraded) return knowing({ inGradebook: null }, rest('cleared'));
  // Older Canvas versions report no grade that was typed before our first post.
  const first = await post(sending, { yields: true });
  return knowing({ inGradebook: null, wasGraded: false }, first);
}

async function postUnread(sending: Sending): Promise<Step> {
  const { grade, course, score } = sending;
  if (!canReadResults(course) && (await mayReplaceErasedGrade(grade, score.quizId)))
    return rest('refused', MAY_REPLACE_ERASED);
  const mayHoldOurs = grade.sentScores.some((value) => value !== score.share);
  if (score.isPending && mayHoldOurs && !profileOf(course.lms).pendingKeepsGrade)
    return rest('held', MARKING_PENDING);
  return post(sending, { yields: !mayHoldOurs && !grade.requested });
}

/** For a gradebook that holds a grade: ours is brought up to date, and a teacher's is left. */
async function reviseResult(sending: Sending, result: Result): Promise<Step> {
  const { grade, course, client, score, announced } = sending;
  const asSent = grade.sentScores.filter((value) => shows(result, value));
  const columnPoints = await readColumnPoints(client, course, score.lineItemUrl, {
    afresh: asSent.length === 0,
  });
  // Our score then keeps its old points, and is reported as though they were out of the new ones.
  const newPoints = columnPoints !== (grade.columnPoints ?? columnPoints) ? columnPoints : null;
  const sentScore =
    asSent.at(-1) ??
    grade.sentScores.find(
      (value) => newPoints && shows(result, (value * result.maximum) / newPoints),
    );
  const seen = { inGradebook: result.score / result.maximum, wasGraded: true };

  const needsPost = sentScore !== undefined && (newPoints !== null || grade.toldPending);
  if (score.share !== null && shows(result, score.share) && !needsPost) {
    // An attempt that left the grade as it was is not news, now or at a later regrade.
    const settled = { ...announced, submittedAt: (grade.announced ?? announced).submittedAt };
    // A teacher's edit that happens to equal our grade is still theirs.
    const learnt = { ...seen, columnPoints, sentScores: asSent, announced: settled };
    return knowing(learnt, rest('delivered'));
  }
  if (sentScore === undefined) return knowing({ ...seen, columnPoints }, rest('edited'));
  if (score.isPending && !profileOf(course.lms).pendingKeepsGrade)
    return knowing(seen, rest('held', MARKING_PENDING));
  // The grade of an earlier attempt stands until this one is marked.
  return knowing(seen, await post(sending, { share: score.share ?? sentScore }, { columnPoints }));
}

async function post(
  { grade, client, announced, isReadable, score: owed }: Sending,
  changes: Partial<Score>,
  ifAccepted: Step['learnt'] = {},
): Promise<Step> {
  if (grade.fruitlessPosts >= MOST_FRUITLESS_POSTS) {
    return rest(
      'refused',
      'The LMS does not store this score. The grade or its column is probably locked or overridden there; undo that, then send it again.',
    );
  }
  const score = { ...owed, ...changes };
  const { share, isPending } = score;
  // Noted first: after a crash we must assume that the post arrived.
  const { matchedCount } = await Grades.updateOne(
    { ...gradeKey(grade), leaseId: grade.leaseId },
    {
      ...(share !== null && { $addToSet: { sentScores: share } }),
      $set: { announced, toldPending: grade.toldPending || isPending },
    },
  );
  if (matchedCount === 0) return tryAgain(grade, 'Another worker took over.');

  const failure = await postScore(client, score);
  const fruitlessPosts = grade.fruitlessPosts + 1;
  if (failure === null) {
    const isStored = share !== null && profileOf(client.lms).storesWhatItAccepts;
    const learnt = { ...ifAccepted, toldPending: isPending, ...(isStored && { wasGraded: true }) };
    if (isPending) return knowing(learnt, rest('held', MARKING_PENDING));
    if (!isReadable) return knowing(learnt, rest('delivered'));
    return {
      outcome: { state: 'sending', reason: null, dueAt: new Date(), failures: 0, fruitlessPosts },
      learnt,
    };
  }
  const { outcome } = afterFailure(grade, failure);
  return {
    outcome: failure.mayBeLocked ? { ...outcome, fruitlessPosts } : outcome,
    learnt: failure.mayHaveCounted ? {} : { announced: grade.announced },
  };
}
