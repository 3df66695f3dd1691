import { z } from 'zod';
import { loadCourse } from '../../store/courses.js';
import { loadQuiz } from '../../store/quizzes.js';
import { dealPaper, PAPER_VERSIONS } from '../../workflows/printing/paper.js';
import { staff } from '../access.js';
import { get, parseForm } from '../route.js';
import { EVERYTHING, NOTHING, questionsFor, unanswered } from '../taking/questions.js';

const versionForm = z.object({
  version: z.enum(PAPER_VERSIONS, 'Choose one of the versions listed.').default('A'),
});

// The key is a page of its own, so that printing a class's papers cannot print it too.
export const paperRoutes = [false, true].map((isKey) =>
  get(`/quizzes/:quizId/paper${isKey ? '/key' : ''}`, staff, async ({ session, params, query }) => {
    const { version } = parseForm(versionForm, query);
    const [quiz, course] = await Promise.all([
      loadQuiz(session, params.quizId),
      loadCourse(session),
    ]);
    const { shown, code } = await dealPaper(quiz, version);
    const { shuffleOptions, shuffleQuestions } = quiz.settings;
    const data = {
      title: isKey ? `Key to ${quiz.title}` : quiz.title,
      styles: ['paper'],
      scripts: ['print'],
      quiz,
      course: course.title,
      isKey,
      version,
      versions:
        quiz.sections.some(({ draw }) => draw !== null) || shuffleOptions || shuffleQuestions
          ? PAPER_VERSIONS
          : [],
      code,
      questions: await questionsFor(quiz, unanswered(shown), isKey ? EVERYTHING : NOTHING),
    };
    return { view: 'printing/paper', data };
  }),
);
