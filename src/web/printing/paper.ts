import { z } from 'zod';
import type { ShownItem } from '../../domain/attempt.js';
import { kindOf } from '../../domain/kinds/index.js';
import { keyInWords } from '../../domain/question.js';
import { corrected } from '../../domain/scoring.js';
import { sectionOpenedBy } from '../../domain/sections.js';
import { loadCourse } from '../../store/courses.js';
import { loadVersions } from '../../store/items.js';
import { loadQuiz, type StoredQuiz } from '../../store/quizzes.js';
import { dealPaper, PAPER_VERSIONS } from '../../workflows/printing/paper.js';
import { staff } from '../access.js';
import { get, parseForm } from '../route.js';
import { EVERYTHING, NOTHING, questionsFor, unanswered } from '../taking/questions.js';

const versionForm = z.object({
  version: z.enum(PAPER_VERSIONS, 'Choose one of the versions listed.').default('A'),
});

/** The key in words, where no lettered option gives it. */
async function keysOn(
  quiz: StoredQuiz,
  shown: ShownItem[],
): Promise<{ keyText: string | false; guide?: string }[]> {
  return (await loadVersions(quiz, shown)).map((version, at) => {
    const item = corrected(version, quiz.regrades);
    const kind = kindOf(item);
    const isLettered = kind.choices?.(item.body, item.key).options.length;
    return { keyText: !isLettered && keyInWords(item, shown[at]), guide: kind.guide?.(item.key) };
  });
}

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
    const varies =
      quiz.sections.some(({ draw }) => draw !== null) || shown.some(({ values }) => values);
    const questions = await questionsFor(quiz, unanswered(shown), isKey ? EVERYTHING : NOTHING);
    const keys = isKey ? await keysOn(quiz, shown) : [];
    const data = {
      title: isKey ? `Key to ${quiz.title}` : quiz.title,
      styles: ['paper'],
      scripts: ['print'],
      quiz,
      course: course.title,
      isKey,
      version,
      versions: varies || shuffleOptions || shuffleQuestions ? PAPER_VERSIONS : [],
      code,
      weighted: shown.some(({ points }) => points !== 1),
      questions: questions.map((question, at) => ({
        ...question,
        ...keys[at],
        section: sectionOpenedBy(quiz, shown, at),
      })),
    };
    return { view: 'printing/paper', data };
  }),
);
