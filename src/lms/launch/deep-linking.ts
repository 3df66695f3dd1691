import { quizUrl } from '../tool.js';

export const LINK_TYPE = 'ltiResourceLink';

export interface LinkedQuiz {
  quizId: string;
  title: string;
  points: number;
  tag: string;
  closesAt: Date | null;
}

/** A graded assignment that opens a quiz. Canvas gets no lock date, which would bar extensions. */
export function contentItem(quiz: LinkedQuiz): object {
  const { quizId, title, points, tag, closesAt } = quiz;
  return {
    type: LINK_TYPE,
    title,
    url: quizUrl(quizId),
    custom: { quiz_id: quizId },
    lineItem: { scoreMaximum: points, resourceId: quizId, tag },
    ...(closesAt && { submission: { endDateTime: closesAt.toISOString() } }),
  };
}
