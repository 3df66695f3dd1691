import type { Request, Response } from 'express';
import {
  isStaff,
  seesGrades,
  takesQuizzes,
  type Launch,
  type LaunchLink,
} from '../../domain/launch.js';
import { PRACTICE } from '../../domain/practice/practice.js';
import { settings } from '../../plumbing/settings.js';
import type { Link } from '../../store/links.js';
import { personIdOf } from '../../store/members.js';
import { bindPracticeLink } from '../../workflows/practice/publish.js';
import { bindLink } from '../../workflows/publishing/bind-link.js';
import { recordLaunch } from '../../workflows/launch/record.js';
import { proofByCookie, type BrowserProof } from '../browser-proof.js';
import { renew } from '../renewal.js';
import { seeOther } from '../see-other.js';
import { LIFETIME_MS, openSession } from '../session.js';

/** The link that was launched, if it opens practice. */
const practiceLinkOf = ({ target }: Pick<Launch, 'target'>): LaunchLink | null =>
  target.kind === 'quiz' && target.link.quizId === PRACTICE ? target.link : null;

function landingPath(
  { role, isAdmin, target, institutionId, issuer }: Launch,
  link: Link | null,
): string {
  const isPractice =
    target.kind === 'review' ? target.quizId === PRACTICE : practiceLinkOf({ target });
  if (isPractice && isStaff(role)) return '/practice';
  if (isPractice && takesQuizzes(role)) return '/take/practice';
  const studentPath = (quizId: string, lmsId: string): string =>
    `/quizzes/${encodeURIComponent(quizId)}/students/${personIdOf(institutionId, issuer, lmsId)}`;
  if (target.kind === 'review' && seesGrades(role))
    return studentPath(target.quizId, target.reviewOf);
  if (isStaff(role)) {
    if (target.kind !== 'quiz') return '/quizzes';
    if (!link?.quizId || target.reviewOf === null || !seesGrades(role)) return '/assignment';
    return studentPath(link.quizId, target.reviewOf);
  }
  if (takesQuizzes(role)) return link ? '/take' : '/welcome';
  return isAdmin ? '/admin' : '/welcome';
}

/** Takes a verified launch to the right page, under a session of our own. */
export async function enter(
  launch: Launch,
  keptByScript: BrowserProof | null,
  request: Request,
  response: Response,
): Promise<void> {
  const { institutionId, isAdmin, masquerading, lms, target } = launch;
  const { personId, course } = await recordLaunch(launch);
  const role = course ? launch.role : 'none';
  const practiceLink = practiceLinkOf(launch);
  if (course && practiceLink) await bindPracticeLink(course, { personId, role }, practiceLink);
  const link =
    course && target.kind === 'quiz' && !practiceLink
      ? await bindLink(course, target.link, role)
      : null;
  const claims = {
    institutionId,
    courseId: course?.courseId ?? null,
    personId,
    role,
    isAdmin,
    masquerading,
    lms,
    timeZone: launch.course?.timeZone ?? course?.timeZone ?? settings().TIME_ZONE,
    link: link && target.kind === 'quiz' ? { id: link.id, limits: target.link.limits } : null,
    ticket: target.kind === 'picker' ? target.ticket : null,
    frameOrigins: launch.frameOrigins,
    browser: keptByScript ?? proofByCookie(request, response, personId),
  };
  renew(response, claims, LIFETIME_MS);
  seeOther(response, openSession(claims) + landingPath({ ...launch, role }, link));
}
