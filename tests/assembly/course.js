// A course with objectives and a bank, and an exam built in it through the pages.
import { range } from '#itemwise/psychometrics/arithmetic';
import { sessionOf } from '../launch/tool.js';
import { candidate } from '../support/candidates.js';
import { confirmObjectives } from '../support/objectives.js';
import { all, baseOf, courseApart, postForm } from '../support/quiz.js';
import { stockBank } from '../support/stock-bank.js';

let made = 0;

/** `sortOf(n, objectiveIds)` says what question `n` is like. */
export async function stockedCourse(lms, size, sortOf, students) {
  const course = courseApart(lms, students);
  const person = lms.sample.instructor;
  const home = await lms.launch({ person, course });
  const { institutionId, courseId } = sessionOf(home);
  const scope = { institutionId, courseId };
  const objectiveIds = await confirmObjectives(home, ['Design', 'Probability', 'Inference']);
  const first = 1000 * ++made;
  const bank = range(size).map((n) => candidate(first + n, sortOf(n, objectiveIds)));
  await stockBank(scope, bank);
  const base = baseOf(home);
  const open = (path) => home.browser.open(base + path);
  const quizAt = (page) => {
    const id = /quizzes\/(\w+)/.exec(page.url)[1];
    return {
      ...{ id, course, person, page },
      open: (path = '') => open(`/quizzes/${id}${path}`),
      post: (path, fields) => postForm(home.browser, `${base}/quizzes/${id}${path}`, fields),
    };
  };
  const build = async (fields) => (await open('/bank/assemble')).submit('#blueprint', fields);
  return { course, scope, objectiveIds, bank, open, build, quizAt };
}

export const itemsOn = (page) =>
  all(page, '[data-item]').map((one) => one.getAttribute('data-item'));

export const rowsOf = (page, selector) =>
  all(page, selector).map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim());
