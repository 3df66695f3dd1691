import type { LmsKind } from '../../domain/launch.js';
import { quizUrl } from '../tool.js';

export const LINK_TYPE = 'ltiResourceLink';

export interface LinkedQuiz {
  quizId: string;
  title: string;
  points: number;
  tag: string;
  closesAt: Date | null;
}

/**
 * Moodle takes only whole maxima from 1 to 100, and can lose every score of a column with any
 * other. Scores are scaled to the column, so a student's share is the same.
 */
const columnMaximum = (lms: LmsKind, points: number): number =>
  lms === 'moodle' ? Math.min(Math.max(Math.round(points), 1), 100) : points;

/** A graded assignment that opens a quiz. Canvas gets no lock date, which would bar extensions. */
export function contentItem(lms: LmsKind, quiz: LinkedQuiz): object {
  const { quizId, title, points, tag, closesAt } = quiz;
  return {
    type: LINK_TYPE,
    title,
    url: quizUrl(quizId),
    custom: { quiz_id: quizId },
    lineItem: { scoreMaximum: columnMaximum(lms, points), resourceId: quizId, tag },
    ...(closesAt && { submission: { endDateTime: closesAt.toISOString() } }),
  };
}
