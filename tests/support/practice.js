// Sets practice up, and practises with the sandbox's scriptless browser.
import assert from 'node:assert/strict';
import { NO_TAGS } from '#itemwise/domain/item';
import { newPartId } from '#itemwise/domain/question';
import { storeApprovals } from '#itemwise/store/approvals';
import { addPractice } from '#itemwise/store/course-practice';
import { insertItems } from '#itemwise/store/items';
import { firstVersion } from '#itemwise/workflows/questions/versions';
import { sessionOf } from './session.js';
import { questionOf } from './kinds.js';
import { all, baseOf, textOf } from './quiz.js';

/** Drill `n` has the options "right n", "wrong n" and "worse n", and is no relative of any other. */
export function drill(n, { tags, source } = {}) {
  const options = ['right', 'wrong', 'worse'].map((word) => ({
    id: newPartId(),
    text: `${word} ${n}`,
  }));
  const feedback = {
    explanation: `Because ${n}.`,
    rationales: { [options[1].id]: `Not so ${n}.` },
  };
  const key = { accepted: [options[0].id] };
  return questionOf('single', `Drill ${n}?`, { options }, key, { feedback, tags, source });
}

/** Puts approved questions in a course's bank, for practice unless their tags say otherwise. */
export async function addToBank(scope, questions) {
  const items = questions.map(({ tags, source = null, ...question }) => {
    const details = { tags: { ...NO_TAGS, use: 'practice', ...tags }, checks: [] };
    return firstVersion({ ...question, source, author: { kind: 'built-in' }, ...details }, []);
  });
  await insertItems(scope, items);
  await storeApprovals(scope, items);
  return items;
}

/** Adds practice to a course through the picker, and gives the LMS's activity. */
export async function assignPractice(lms, { course, person }) {
  const placement = lms.kind === 'canvas' ? 'link_selection' : 'assignment_selection';
  const picker = await lms.launch({ person, course, placement });
  const form = await (await picker.follow('nav [href$="/practice"]')).submit('#publish-practice');
  if (all(form, '#save-activity').length > 0) await form.submit('#save-activity');
  return Object.assign(course.activities.at(-1), { published: true });
}

/** `questions` can be a function of the instructor's page, for those that need objectives. */
export async function publishedPractice(
  lms,
  { course = lms.sample.course, person = lms.sample.instructor, questions, credit } = {},
) {
  const home = await lms.launch({ person, course });
  const scope = sessionOf(home);
  const drills = typeof questions === 'function' ? await questions(home) : questions;
  const items = await addToBank(scope, drills ?? [101, 102, 103].map((n) => drill(n)));
  const setup = () => home.browser.open(`${baseOf(home)}/practice`);
  if (credit) await (await setup()).submit('#practice-credit', { credited: 'on', ...credit });
  const activity = await assignPractice(lms, { course, person });
  const open = (student) => lms.launch({ person: student, course, activity });
  return { course, person, activity, scope, items, home, setup, open };
}

/** The stem of the question that waits for an answer. */
export const askedOn = (page) => textOf(page, '#practise .stem');

/** The field that chooses the option starting with `word`. */
export function choiceOf(page, word) {
  const label = all(page, '#practise label.option').find((one) => one.textContent.includes(word));
  const input = label?.querySelector('input') ?? assert.fail(`No "${word}" in: ${page.text}`);
  return { [input.getAttribute('name')]: input.getAttribute('value') };
}

export const answer = (page, word = 'right') => page.submit('#practise', choiceOf(page, word));

/** Answers `count` drills, and gives the stems asked and the last page. */
export async function practise(page, count, pick = () => 'right') {
  const asked = [];
  while (asked.length < count) {
    asked.push(askedOn(page));
    page = await answer(page, pick(asked.at(-1), asked.length));
  }
  return { asked, page };
}

/** Opens practice with no activity, and answers one question from any page of a student's. */
export async function practiseFrom(page, questions = [drill(101), drill(102)]) {
  const scope = sessionOf(page);
  await addToBank(scope, questions);
  await addPractice(scope, { isOpen: true });
  return answer(await page.browser.open(`${baseOf(page)}/take/practice`), 'wrong');
}
