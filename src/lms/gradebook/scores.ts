import { Problem } from '../../domain/problem.js';
import { profileOf } from '../profiles/index.js';
import { SCOPES } from '../scopes.js';
import { NotSent, type ServiceClient } from '../service-client.js';
import { failureOf, succeeded, type Failure } from './failures.js';
import { below } from './reading.js';

export interface Score {
  lineItemUrl: string;
  quizId: string;
  lmsUserId: string;
  /** From 0 to 1. The LMS scales it to its own column. Null only while marking is pending. */
  share: number | null;
  isPending: boolean;
  /** It should give way to any grade that is already there, where the LMS can arrange that. */
  yields: boolean;
  points: number;
  /** An LMS refuses a score stamped earlier than the one it holds. */
  stampedAt: Date;
  submittedAt: Date;
  /** False for a regrade, and for a retry of a post that may have arrived. */
  isNewSubmission: boolean;
}

/** Null if the LMS accepted the score, which on Moodle does not prove that it stored it. */
export async function postScore(client: ServiceClient, score: Score): Promise<Failure | null> {
  const body = {
    userId: score.lmsUserId,
    ...(score.share !== null && {
      scoreGiven: Number((score.share * score.points).toFixed(6)),
      scoreMaximum: score.points,
    }),
    timestamp: score.stampedAt,
    activityProgress: 'Completed',
    gradingProgress: score.isPending ? 'PendingManual' : 'FullyGraded',
    ...profileOf(client.lms).scoreFields(score),
  };
  try {
    const reply = await client.request(below(score.lineItemUrl, 'scores').href, SCOPES.score, {
      method: 'POST',
      headers: { 'content-type': 'application/vnd.ims.lis.v1.score+json' },
      body: JSON.stringify(body),
    });
    return succeeded(reply) ? null : failureOf(client.lms, reply);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { reason: error.message, refused: false, mayHaveCounted: !(error instanceof NotSent) };
  }
}
