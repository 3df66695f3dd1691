// Drives the product's own pages over HTTP, with the sandbox's scriptless browser.
import assert from 'node:assert/strict';

export const baseOf = (page) => /^.*\/s\/[^/]+/.exec(page.url)[0];
export const textOf = (page, selector) => page.document.querySelector(selector)?.textContent.trim();
export const all = (page, selector) => [...page.document.querySelectorAll(selector)];

/** Question `n` has the options "right n", "wrong n", "worse n" and "worst n", keyed on the first. */
export const typedQuestion = (n) => ({
  stem: `Question number ${n}?`,
  option: ['right', 'wrong', 'worse', 'worst'].map((word) => `${word} ${n}`),
  rationale: ['', `Rationale ${n}`, '', ''],
  answer: '0',
  explanation: `Explanation ${n}`,
});

/** Typed quizzes ask the same questions, so one that releases its keys needs a course to itself. */
export function courseApart(lms, students = lms.sample.students.slice(0, 3)) {
  const course = lms.addCourse();
  lms.enrol(course, lms.sample.instructor, 'teacher');
  for (const student of students) lms.enrol(course, student, 'student');
  return course;
}

/** A quiz of typed questions, and ways to reach it as its instructor. */
export async function draftQuiz(
  lms,
  { course = lms.sample.course, person = lms.sample.instructor, questions = 4, settings } = {},
) {
  const home = await lms.launch({ person, course });
  const base = baseOf(home);
  const post = (path, fields = {}) => postForm(home.browser, base + path, fields);
  const { url } = await post('/quizzes/new/empty', { title: 'Typed quiz' });
  const id = /quizzes\/(\w+)/.exec(url)[1];
  const quiz = {
    id,
    course,
    person,
    base,
    open: (path = '') => home.browser.open(`${base}/quizzes/${id}${path}`),
    post: (path, fields) => post(`/quizzes/${id}${path}`, fields),
    async set(fields) {
      const page = await (await quiz.open('/settings')).submit('#settings', fields);
      assert.equal(page.status, 200, page.text);
    },
  };
  for (let n = 1; n <= questions; n++) await quiz.post('/items/new', typedQuestion(n));
  if (settings) await quiz.set(settings);
  return quiz;
}

export function postForm(browser, url, fields = {}) {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    [value].flat().map((one) => [name, one]),
  );
  return browser.go({ url, body: new URLSearchParams(pairs) });
}

/** Makes an assignment of the quiz by Deep Linking, and gives the LMS's activity. */
export async function assign(lms, { id, course, person }) {
  const picker = await lms.launch({ person, course, placement: 'assignment_selection' });
  let form = await picker.submit(`[data-quiz="${id}"] form`);
  if (form.document.querySelector('#release'))
    form = await form.submit('#release', { release: 'by-hand' });
  await form.submit(lms.kind === 'canvas' ? '#save-and-publish' : '#save-activity');
  return course.activities.at(-1);
}

export async function publishedQuiz(lms, options) {
  const quiz = await draftQuiz(lms, options);
  return Object.assign(quiz, { activity: await assign(lms, quiz) });
}

/** The form fields that choose, for question `n`, the option starting with `pick(n)`. */
export function choicesOn(attempt, pick) {
  const chosen = all(attempt, 'label.option').filter((label) => {
    const [word, n] = label.textContent.trim().split(' ');
    return word === pick(Number(n));
  });
  return Object.fromEntries(
    chosen
      .map((label) => label.querySelector('input'))
      .map((input) => [input.getAttribute('name'), input.getAttribute('value')]),
  );
}

/** What the page's script sends for one chosen option. */
export const answerFields = (itemId, optionId, answeredAt = Date.now()) => ({
  [`kind-${itemId}`]: 'single',
  [`answer-${itemId}`]: optionId,
  answeredAt,
});

export async function startQuiz(lms, { course, activity }, person) {
  return (await lms.launch({ person, course, activity })).submit('#start-attempt');
}

/** Takes the quiz with the first `right` questions right, or choosing by a function. */
export async function takeQuiz(lms, quiz, person, right) {
  const attempt = await startQuiz(lms, quiz, person);
  const pick = typeof right === 'function' ? right : (n) => (n <= right ? 'right' : 'wrong');
  return attempt.submit('#attempt', choicesOn(attempt, pick));
}

/** Regrades question `n` through its preview. `accept` lists first words of options. */
export async function regrade(
  quiz,
  n,
  { rule = 'accept', accept = [], neverLower = false, wording = 0 },
) {
  const sheet = await quiz.open('/grades');
  const rows = all(sheet, 'tr:has([data-regrade])').filter((row) =>
    row.textContent.includes(`number ${n}?`),
  );
  const page = await sheet.follow(
    `[href="${rows.at(wording).querySelector('a').getAttribute('href')}"]`,
  );
  const ids = all(page, 'label.option')
    .filter((label) => accept.some((word) => label.textContent.includes(`${word} ${n}`)))
    .map((label) => label.querySelector('input').getAttribute('value'));
  const preview = await page.submit('#propose', {
    rule,
    accept: ids,
    neverLower: neverLower ? 'on' : [],
  });
  await preview.submit('#apply');
  return preview;
}

/** The row of one student on the quiz's Grades page. */
export async function gradeRow(quiz, person) {
  const sheet = await quiz.open('/grades');
  const selector = `[data-student="${person.sub}"]`;
  const row = sheet.document.querySelector(selector);
  return {
    sheet,
    selector,
    state: row?.getAttribute('data-state'),
    text: row?.textContent.replace(/\s+/g, ' '),
  };
}
