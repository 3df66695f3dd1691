// A course in which everything that comes from outside is hostile.
import assert from 'node:assert/strict';
import { stringify } from 'csv-stringify/sync';
import { simulateChoices } from '../reports/analysis/classes.js';
import { zip } from '../materials/fixtures.js';
import { madeUpCourse } from '../authoring/model/fixtures.js';
import { analysedResults } from '../past-results/upload.js';
import { busyQuiz } from '../support/busy-quiz.js';
import { eventually } from '../support/eventually.js';
import { addQuestions, sampleQuestions } from '../support/kinds.js';
import { startModelServer } from '../support/model-server.js';
import { drill } from '../support/practice.js';
import { all, postForm, textOf, typedQuestion } from '../support/quiz.js';
import { lendSession } from '../support/same-browser.js';
import { upload } from '../support/upload.js';
import { hostile, KEYS, MARKDOWN } from './hostile.js';

/** The editor and the writer refuse broken maths, which `hostileKinds` has. */
const WITHOUT_MATHS = MARKDOWN.replace(/^\\[([].*/gm, '');

export const notes = () =>
  madeUpCourse({ files: 1, passages: 4 })[0]
    .passages.map(({ text }) => `# ${hostile('heading').replace(/\s/g, ' ')}\n\n${text}`)
    .join('\n\n');

/** A model whose questions pass the checks, and say hostile things wherever they may. */
export const hostileModel = () =>
  startModelServer({
    script: {
      write: ({ plan, questions }) => ({
        plan,
        questions: questions.map(({ answer, ...draft }) => ({
          ...draft,
          explanation: `${hostile('model')}\n\n${WITHOUT_MATHS.replace('!', '')}`,
          answer: {
            ...answer,
            wrong: answer.wrong.with(0, {
              text: `${answer.wrong[0].text} <x-hostile>`,
              why: hostile('model'),
            }),
          },
        })),
      }),
      judge: ({ verdicts }) => ({
        verdicts: verdicts.map((one) => ({ ...one, assessment: hostile('model') })),
      }),
      solve: ({ solutions }) => ({
        solutions: solutions.map((one) => ({ ...one, working: hostile('model') })),
      }),
      rate: ({ ratings }) => ({
        ratings: ratings.map((rating, at) => ({ ...rating, concept: KEYS[at % KEYS.length] })),
      }),
    },
  });

/** Stored as an import would, with hostile text in each place that another kind has for it. */
function hostileKinds() {
  const { numeric, text, blanks, matching, essay } = sampleQuestions();
  numeric.body.unit = hostile('item').slice(0, 40);
  text.key.answers[0].text = hostile('item');
  blanks.body.gaps[1].options[0].text = hostile('item');
  for (const part of [matching.body.prompts[0], matching.body.options[0]])
    part.text = hostile('item');
  essay.key.guide = hostile('item');
  essay.stimulus = { id: 'a'.repeat(24), text: MARKDOWN };
  return [numeric, text, blanks, matching, essay];
}

const hostileQuestion = (n, concept) => ({
  markdown: 'on',
  stem: `${hostile('item')}\n\n${WITHOUT_MATHS}\n\n${typedQuestion(n).stem}`,
  option: [
    ...typedQuestion(n)
      .option.slice(0, 2)
      .map((text) => `${text} ${hostile('item')}`),
    hostile('item', '=1'),
    ...KEYS,
  ],
  rationale: ['', hostile('item')],
  answer: '0',
  explanation: hostile('item'),
  concept,
});

function hostileDrill(n) {
  const question = drill(n);
  for (const option of question.body.options) option.text += ` ${hostile('item')}`;
  return { ...question, stimulus: { id: 'b'.repeat(24), text: MARKDOWN } };
}

export const hostileBank = () =>
  [...KEYS, hostile('id')]
    .map((id, at) => ({
      id,
      stem: `${hostile('bank')} ${at}${at % 2 ? `\n\n${MARKDOWN}` : ''}`,
      options: [hostile('bank', '@a'), hostile('bank', '-b'), KEYS[at] ?? 'None of the above'],
      answer: 0,
      explanation: hostile('bank'),
      concept: id,
    }))
    .map((item) => JSON.stringify(item))
    .join('\n');

/** Responses of 40 students. The second question's key is wrong, so that advice quotes an option. */
export function hostileResults() {
  const items = [...KEYS, ...['=1', '+2', '-3', '@4'].map((start) => hostile('question', start))];
  const options = [hostile('choice', '=a'), ...KEYS.slice(0, 3)];
  const [quiz, course] = [hostile('exam'), KEYS[0]];
  const rows = simulateChoices(4, { students: 40, items: 8 }).flatMap((chosen, student) =>
    chosen.map((choice, at) => [
      ...[KEYS[student] ?? hostile(`pupil${student}`, '='), course, at < 5 ? quiz : KEYS[0]],
      ...[items[at], options[choice], Number(choice === (at === 1 ? 1 : 0))],
    ]),
  );
  return stringify([['student', 'course', 'quiz', 'item', 'choice', 'correct'], ...rows]);
}

async function importBank(browser, base, name) {
  const preview = () => upload(`${base}/bank/import`, [[`${name}.jsonl`, hostileBank()]]);
  const { url } = await preview();
  const imported = await (await browser.open(url)).submit('#import', { title: hostile('quiz') });
  assert.equal(imported.status, 200, imported.text);
  return [imported.url, (await preview()).url];
}

async function writeWithModel(browser, base) {
  const form = await browser.open(`${base}/quizzes/new`);
  const material = all(form, 'label.tick')
    .filter((label) => label.textContent.includes('lecture'))
    .map((label) => label.querySelector('input').getAttribute('value'));
  const { url } = await form.submit('#write-questions', {
    count: '2',
    material,
    title: hostile('quiz'),
  });
  await eventually(async () =>
    assert.equal(textOf(await browser.open(url), '#writing'), undefined),
  );
  return url;
}

/** Gives the busy quiz, and `pages` that its route parameters do not lead to. */
export async function hostileCourse(lms) {
  const { course, instructor, students } = lms.sample;
  course.title = hostile('course');
  instructor.name = hostile('teacher');
  for (const [n, student] of students.entries()) student.name = KEYS[n - 1] ?? hostile('student');
  const section = lms.addSection(course, { name: hostile('section') });
  lms.addContent(course, { name: `${hostile('lecture')}.md`, body: notes(), section });

  const busy = await busyQuiz(
    lms,
    async (quiz) => {
      quiz.activity.title = hostile('assignment');
      await quiz.set({ title: hostile('quiz') });
      await postForm(lendSession(lms.browser(), quiz.base), `${quiz.base}/news/digest`, {
        address: 'teacher@example.test',
      });
      for (const [at, concept] of [
        hostile('concept').slice(0, 60),
        ...KEYS.slice(0, 2),
      ].entries()) {
        const page = await quiz.post('/items/new', hostileQuestion(6 + at, concept));
        assert.equal(page.status, 200, page.text);
      }
    },
    [101, 102].map(hostileDrill),
  );
  await addQuestions(lms, busy.quiz, hostileKinds());
  const { base } = busy.quiz;
  const name = hostile('upload').replaceAll('/', '');
  // An escape is not allowed in the form's headers, so it comes in a zip.
  const names = [name.replace('\x1b', ''), ...KEYS];
  const uploaded = await upload(`${base}/materials/upload`, [
    ...names.map((each) => [`${each}.md`, notes()]),
    [`${names[0]}.png`, 'x'],
    ['pack.zip', zip({ [`${name}/${name}.md`]: notes(), [`../${name}.png`]: 'x' })],
  ]);
  assert.equal(uploaded.status, 200);
  const browser = lendSession(lms.browser(), base);
  const results = { [`${names[0]}.csv`]: hostileResults() };
  const pages = await Promise.all([
    writeWithModel(browser, base),
    importBank(browser, base, names[0]),
    analysedResults({ url: base, browser }, results).then(({ url }) => url),
  ]);
  // What the model wrote is not approved, so the usual export leaves it out.
  const drafts = `${base}/bank/export/file?which=all&format=csv`;
  return { busy, pages: [uploaded.url, drafts, ...pages.flat()] };
}
