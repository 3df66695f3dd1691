// A small course with two objectives, and ways to read its pages.
import { queueOwedGrades } from '#itemwise/workflows/grades/owe';
import { refreshOutcomes } from '#itemwise/workflows/outcomes/refresh';
import { loadQuiz } from '#itemwise/store/quizzes';
import { setTags } from '#itemwise/store/item-details';
import { sessionOf } from '../launch/tool.js';
import { confirmObjectives } from '../support/objectives.js';
import { all, baseOf, courseApart, publishedQuiz } from '../support/quiz.js';

export const wordsIn = (element) => element.textContent.replace(/\s+/g, ' ').trim();
export const cellsIn = (page, rows) =>
  all(page, rows).map((row) => [...row.querySelectorAll('th, td')].map(wordsIn));

export async function visit(lms, course, person) {
  const home = await lms.launch({ person, course });
  return (path) => home.browser.open(baseOf(home) + path);
}

export async function courseWithObjectives(lms, size) {
  const students = lms.sample.students.slice(0, size);
  const course = courseApart(lms, students);
  const home = await lms.launch({ person: lms.sample.instructor, course });
  const scope = sessionOf(home);
  const objectiveIds = await confirmObjectives(home, ['Read a map', 'Date a rock']);
  const open = (path) => home.browser.open(baseOf(home) + path);
  return {
    ...{ course, students, scope, objectiveIds, open },

    /** Its first four questions are on the first objective, and any others on the second. */
    async addQuiz(options) {
      const quiz = await publishedQuiz(lms, { course, ...options });
      const itemIds = (await loadQuiz(scope, quiz.id)).entries.map(({ itemId }) => itemId);
      await setTags(scope, itemIds.slice(0, 4), { objectiveId: objectiveIds[0] });
      await setTags(scope, itemIds.slice(4), { objectiveId: objectiveIds[1] });
      return { ...quiz, itemIds };
    },

    /** What a worker would do in time. */
    async settle() {
      await queueOwedGrades();
      await refreshOutcomes(scope);
    },

    /** Why they are listed, their mean and their two objectives. */
    rowOf: async ({ sub }) =>
      cellsIn(await open('/students'), `[data-student="${sub}"]`)[0]?.slice(1, -1),
  };
}
