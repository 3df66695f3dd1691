import { z } from 'zod';
import { approvedEntries } from '../../domain/quiz.js';
import { Attempts } from '../../store/attempts.js';
import { Courses, loadCourse } from '../../store/courses.js';
import { Links } from '../../store/links.js';
import { inCourse } from '../../store/model.js';
import { Quizzes } from '../../store/quizzes.js';
import { answerCopyRequest } from '../../workflows/publishing/copy-quiz.js';
import { anyone, staff } from '../access.js';
import { newsFor } from '../reports/news.js';
import { get, parseForm, post } from '../route.js';
import type { CourseSession } from '../session.js';

async function submissionCounts(session: CourseSession): Promise<Map<string, number>> {
  const counts = await Attempts.aggregate<{ _id: string; students: string[] }>([
    { $match: { ...inCourse(session), submittedAt: { $ne: null } } },
    { $group: { _id: '$quizId', students: { $addToSet: '$personId' } } },
  ]);
  return new Map(counts.map(({ _id, students }) => [_id, students.length]));
}

async function copyRequests({ institutionId, courseId }: CourseSession): Promise<object[]> {
  const links = await Links.find({ institutionId, awaitsCourseId: courseId }).lean();
  const asking = await Courses.find({
    institutionId,
    courseId: { $in: links.map((link) => link.courseId) },
  }).lean();
  const quizzes = await Quizzes.find(
    { institutionId, id: { $in: links.map((link) => link.namedQuizId) } },
    'id title',
  ).lean();
  return links.map((link) => ({
    id: link.id,
    // Not the link's own title, which the asking course can word as it likes.
    quiz: quizzes.find(({ id }) => id === link.namedQuizId)?.title,
    course: asking.find((course) => course.courseId === link.courseId)?.title,
  }));
}

const sourceForm = z.object({ from: z.string().optional() });

export const homeRoutes = [
  get('/quizzes', staff, async ({ session }) => {
    const [course, quizzes, submissions, requests] = await Promise.all([
      loadCourse(session),
      Quizzes.find(inCourse(session)).sort('-createdAt').lean(),
      submissionCounts(session),
      copyRequests(session),
    ]);
    const rows = quizzes.map((quiz) => ({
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
      picking: session.ticket !== null,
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
