import { z } from 'zod';
import { approvedEntries } from '../../domain/quiz.js';
import { studentsDone } from '../../store/attempts.js';
import { loadCourse } from '../../store/courses.js';
import { inCourse } from '../../store/model.js';
import { quizzesIn } from '../../store/quizzes.js';
import { answerCopyRequest, copyRequestsTo } from '../../workflows/publishing/copy-quiz.js';
import { findAssignments } from '../../workflows/publishing/find-assignments.js';
import { lastPublished } from '../../workflows/quizzes/like.js';
import { anyone, staff } from '../access.js';
import { newsFor } from '../reports/news.js';
import { get, parseForm, post } from '../route.js';
import { weeklyRoutes } from './weekly.js';

const sourceForm = z.object({ from: z.string().optional() });

export const homeRoutes = [
  ...weeklyRoutes,

  get('/quizzes', staff, async ({ session }) => {
    const course = await loadCourse(session);
    const awaited = await findAssignments(course);
    const [quizzes, submissions, requests] = await Promise.all([
      quizzesIn(session),
      studentsDone(inCourse(session)),
      copyRequestsTo(session),
    ]);
    const picking = session.ticket !== null;
    // A make-up or a version B is taken through its original's assignment.
    const rows = quizzes
      .filter(({ formOf }) => !(picking && formOf))
      .map((quiz) => ({
        ...quiz,
        approved: approvedEntries(quiz).length,
        submitted: submissions.get(quiz.id) ?? 0,
      }));
    const data = {
      ...(await newsFor(session)),
      title: course.title,
      tab: 'quizzes',
      quizzes: rows,
      requests,
      awaited,
      picking,
      hasRoutine: lastPublished(quizzes) !== undefined,
    };
    return { view: 'quizzes/list', data };
  }),

  ...[true, false].map((allow) =>
    post(
      `/copies/:linkId/${allow ? 'allow' : 'refuse'}`,
      staff,
      async ({ session, params, body }) => {
        const { from = session.courseId } = parseForm(sourceForm, body);
        await answerCopyRequest(session, params.linkId, { allow, fromCourseId: from });
        const notice = allow
          ? 'The quiz is copied, without any attempts or grades.'
          : 'No copy was made.';
        return {
          redirect: session.link?.id === params.linkId ? '/assignment' : '/quizzes',
          notice,
        };
      },
    ),
  ),

  get('/welcome', anyone, ({ session }) => {
    const message =
      session.role === 'observer' || session.role === 'none'
        ? "Only this course's students and instructors can open its quizzes. Grades are in the course's gradebook."
        : "Your quizzes are among the course's assignments. Open one there to take it or to see your result.";
    return { view: 'message', data: { title: 'Nothing to do here', message } };
  }),
];
