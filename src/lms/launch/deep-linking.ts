import { quizUrl } from '../tool.js';

export const LINK_TYPE = 'ltiResourceLink';

export interface LinkedQuiz {
  quizId: string;
  title: string;
  /** Null asks for no gradebook column. */
  points: number | null;
  /** Null for a column that nothing needs to find again. */
  tag: string | null;
  closesAt: Date | null;
}

/** An activity that opens a quiz or practice. Canvas gets no lock date, which would bar extensions. */
export function contentItem(quiz: LinkedQuiz): object {
  const { quizId, title, points, tag, closesAt } = quiz;
  return {
    type: LINK_TYPE,
    title,
    url: quizUrl(quizId),
    custom: { quiz_id: quizId },
    ...(points !== null && {
      lineItem: { scoreMaximum: points, ...(tag !== null && { resourceId: quizId, tag }) },
    }),
    ...(closesAt && { submission: { endDateTime: closesAt.toISOString() } }),
  };
}
