import { LMS_NAMES, seesGrades } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { approvedEntries, questionsPerAttempt } from '../../domain/quiz.js';
import { waitsOf } from '../../domain/release.js';
import { createsAssignments } from '../../lms/gradebook/assignment-rules.js';
import { turnoutOn } from '../../store/form-attempts.js';
import { countHeldForMarking } from '../../store/grades.js';
import { loadLink } from '../../store/links.js';
import { loadQuiz } from '../../store/quizzes.js';
import { sourcesFor } from '../../workflows/publishing/copy-quiz.js';
import { publishByDeepLink, publishByLineItem } from '../../workflows/publishing/publish.js';
import { quizzesHolding } from '../../workflows/taking/release.js';
import { staff } from '../access.js';
import { approveSeen } from '../quizzes/review.js';
import { newsFor } from '../reports/news.js';
import { get, post, type Reply } from '../route.js';
import type { CourseSession } from '../session.js';
import { onceReleaseIsSettled } from './release.js';

async function publish(session: CourseSession, quizId: string): Promise<Reply> {
  const lms = LMS_NAMES[session.lms];
  if (session.ticket !== null) {
    const answer = await publishByDeepLink(session, quizId, session.ticket);
    return {
      view: 'publishing/return',
      data: { title: `Returning to ${lms}`, scripts: ['return'], ...answer },
    };
  }
  const created = (await publishByLineItem(session, quizId)) === 'created';
  const notice = created
    ? `The assignment is in ${lms}. Check under Assignments that it is published.`
    : `This quiz already has an assignment in ${lms}, so no second one was made.`;
  return { redirect: `/quizzes/${quizId}`, notice };
}

export const publishRoutes = [
  post('/quizzes/:quizId/publish', staff, async ({ session, params, body }) => {
    const quiz = await loadQuiz(session, params.quizId);
    if (quiz.formOf) return { redirect: `/quizzes/${quiz.id}/forms` };
    if (session.ticket === null && !createsAssignments(session.lms)) {
      throw new Problem(
        'conflict',
        `In ${LMS_NAMES[session.lms]}, add an Itemwise activity to the course and press “Select content”.`,
      );
    }
    const approved = await approveSeen(session, quiz, body, true);
    const current = approved.length > 0 ? await loadQuiz(session, quiz.id) : quiz;
    return onceReleaseIsSettled(session, current, body, () => publish(session, quiz.id));
  }),

  // Where an instructor lands on opening the assignment itself.
  get('/assignment', staff, async ({ session }) => {
    if (session.link === null) return { redirect: '/quizzes' };
    const link = await loadLink(session, session.link.id);
    if (link.quizId === null) {
      const data = {
        title: 'This quiz comes from another course',
        link,
        sources: await sourcesFor(session, link),
      };
      return { view: 'publishing/awaiting-copy', data };
    }
    const quiz = await loadQuiz(session, link.quizId);
    const [turnout, toMark] = await Promise.all([
      turnoutOn(quiz, link.id),
      seesGrades(session.role) ? countHeldForMarking(session, link.id) : 0,
    ]);
    const data = {
      ...(await newsFor(session)),
      title: quiz.title,
      quiz,
      questions: questionsPerAttempt(quiz),
      waiting: quiz.entries.length - approvedEntries(quiz).length,
      ...turnout,
      toMark,
      waits: waitsOf(quiz, new Date()),
      holding: await quizzesHolding(quiz),
    };
    return { view: 'publishing/assignment', data };
  }),
];
