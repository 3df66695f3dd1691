// From registration to a course copy, in Chromium without third-party cookies, on any LMS.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { Courses } from '#itemwise/store/courses';
import { ACROSS_INSTITUTIONS } from '#itemwise/store/model';
import { openChromium, screenshot } from '../support/chromium.js';
import { itemwise } from '../support/cli.js';
import { eventually } from '../support/eventually.js';
import { addToBank, drill } from '../support/practice.js';
import { startStack } from '../support/stack.js';
import { midtermSteps } from './midterm.js';

const TITLE = 'Rocks and plates';
const QUESTIONS = 5;

/** For each question under review, the text of its key and of one other option. */
async function answersOn(tool) {
  const answers = [];
  for (const item of await tool.locator('[data-item]').all()) {
    const textOf = async (option) =>
      (await item.locator(`${option} > div`).first().innerText()).trim();
    answers.push({ key: await textOf('.option.good'), other: await textOf('.option:not(.good)') });
  }
  return answers;
}

/**
 * `startDriver(page, toolUrl)` does what is the LMS's own; sandbox-driver.js is the short example.
 * Each of its methods that opens Itemwise resolves to the frame that holds it.
 */
export async function runSuite(startDriver, env) {
  const closers = [];
  after(async () => {
    for (const close of closers.toReversed()) await close();
  });
  const stack = await startStack({ env });
  closers.push(stack.close);
  const browser = await openChromium();
  closers.push(() => browser.close());
  const page = await browser.newPage();
  const lms = await startDriver(page, stack.url);
  closers.push(lms.close);

  const [first, second, third] = lms.students;
  let activity;
  const answers = [];

  const picture = (name) => screenshot(page, `${lms.name}-${name}`);
  let broken = false;
  /** Each step builds on the last, so those after a failure are skipped. */
  const step = (title, run) =>
    test(`${lms.name}: ${title}`, async (t) => {
      if (broken) return t.skip('an earlier step failed');
      try {
        await run();
      } catch (error) {
        broken = true;
        await picture('failure');
        throw error;
      }
    });

  async function command(...args) {
    const { status, stdout, stderr } = await itemwise(args, stack.env);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  /** Registers by a new invitation, and ends on its set-up page's tests. */
  async function register(options) {
    const [setUpPage] = /http\S+/.exec(await command('invite', 'Sample University'));
    await page.goto(setUpPage);
    await lms.register(await page.innerText('#registration-url'), options);
    await page.goto(`${setUpPage}/tests`);
  }

  async function take(student, where, right, known = answers) {
    const tool = await lms.open(student, where);
    await tool.getByRole('button', { name: 'Start the quiz' }).click();
    await tool.locator('#submit-attempt').waitFor();
    for (const [at, question] of (await tool.locator('[data-question]').all()).entries()) {
      const name = at < right ? known[at].key : known[at].other;
      await question.getByRole('radio', { name, exact: true }).check();
      await question.getByText('Saved', { exact: true }).waitFor();
    }
    await picture('taking');
    await tool.locator('#submit-attempt').click();
    await tool.locator('#confirm-submit').click();
    await tool.locator('#score').waitFor();
  }

  const gradeArrives = (where, student, points) =>
    eventually(async () => assert.equal(await lms.grade(where, student), points));

  async function openGrades() {
    const tool = await lms.open(lms.teacher, activity);
    await tool.getByRole('link', { name: 'Grades' }).click();
    return tool;
  }

  const rowOf = (tool, student) => tool.locator('[data-student]', { hasText: student.name });

  step('the admin registers the tool by invitation, and gives it course content', async () => {
    await register();
    for (const [name, value] of Object.entries(await lms.contentCredentials())) {
      await page.fill(`.content-form [name=${name}]`, value);
    }
    await page.getByRole('button', { name: 'Save and test' }).click();
    await page.locator('[data-check="Course content"][data-state=works]').waitFor();
    await picture('set-up');
    const unfinished = await page.locator('[data-check]:not([data-state=works])').allInnerTexts();
    assert.equal(unfinished.length, 1, unfinished.join('\n'));
    assert.match(unfinished[0], /First launch/);
  });

  step("the teacher writes from the course's files, with the hidden one left out", async () => {
    const tool = await lms.openPicker();
    await tool.locator('#new-quiz').click();
    await lms.consent?.(tool);
    const tick = (name) => tool.getByRole('checkbox', { name });
    for (let n = 1; n <= 6; n++) assert.ok(await tick(`Lecture ${n}`).isChecked(), `Lecture ${n}`);
    assert.equal(
      await tool
        .locator('details', { has: tick('Lecture 1') })
        .getByText(/^Lecture/)
        .count(),
      3,
    );
    const hidden = tool.locator('label', { hasText: /Midterm answer key.*Hidden/is });
    assert.equal(await hidden.locator('input').isChecked(), false);
    const cookie = await hidden.evaluate(
      `document.cookie = 'probe=1; SameSite=None; Secure'; document.cookie`,
    );
    assert.doesNotMatch(cookie, /probe/, 'third-party cookies are not blocked');

    await tool.getByLabel('Title').fill(TITLE);
    await tool.locator('[name=count]').fill(String(QUESTIONS));
    await picture('files');
    await tool.locator('#write-questions').click();
    await tool.locator('#approve-all').click();
    await tool.getByText(`${QUESTIONS} of ${QUESTIONS} approved`).waitFor();
    assert.equal(await tool.getByText(/files? left out/).count(), 0);
    assert.equal(await tool.locator('.source', { hasText: 'Lecture' }).count(), QUESTIONS);
    answers.push(...(await answersOn(tool)));
    await picture('review');
  });

  step('publishes it by Deep Linking', async () => {
    const picker = await lms.openPicker();
    await picker.getByRole('button', { name: 'Use this quiz' }).waitFor();
    await picture('picker');
    await picker.getByRole('button', { name: 'Use this quiz' }).click();
    await picker.getByRole('radio', { name: 'After I close the quiz myself' }).check();
    await picker.getByRole('button', { name: 'Publish', exact: true }).click();
    activity = await lms.saveActivity(TITLE);
    const tool = await lms.open(lms.teacher, activity);
    assert.equal(await tool.locator('#students-done').innerText(), '0');
    await picture('assignment');
  });

  step('two students take it, and the gradebook holds 6 and 0 out of 10', async () => {
    await take(first, activity, 3);
    await picture('result');
    await take(second, activity, 0);
    await gradeArrives(activity, first, 6);
    await gradeArrives(activity, second, 0);
  });

  step("the gradebook's review link opens that student's attempt", async () => {
    const tool = await lms.review(activity, first);
    await tool.getByRole('heading', { name: 'Attempt 1: 6 out of 10' }).waitFor();
    assert.equal(await tool.locator('h1').innerText(), first.name);
    await picture('student');
  });

  step("a regrade reaches the gradebook, but a teacher's own grade is shown and kept", async () => {
    await lms.overrideGrade(activity, second, 9);
    const tool = await openGrades();
    // By keyboard: the live list above it can grow, and move it from under a click.
    await tool
      .locator('[data-regrade]')
      .nth(QUESTIONS - 1)
      .press('Enter');
    const { key, other } = answers.pop();
    const option = (text) =>
      tool.locator('label.option', { has: tool.getByText(text, { exact: true }) });
    await option(key).uncheck();
    await option(other).check();
    answers.push({ key: other, other: key });
    await tool.getByRole('button', { name: 'Preview' }).click();
    await tool.getByRole('button', { name: 'Apply this regrade' }).click();
    await gradeArrives(activity, first, 8);
    await rowOf(tool, second).getByText('It has 9.').waitFor();
    assert.equal(await lms.grade(activity, second), 9);
  });

  step('the roster shows who has not started', async () => {
    const tool = await openGrades();
    await tool.getByRole('button', { name: 'Read the gradebook now' }).click();
    await rowOf(tool, third).getByText('Not started').waitFor();
    await rowOf(tool, first).getByText('In the gradebook', { exact: true }).waitFor();
    await picture('grades');
  });

  step('the teacher reaches the list of quizzes from the course', async () => {
    const tool = await lms.openDashboard();
    await tool.locator('[data-quiz]', { hasText: TITLE }).getByText('Published').waitFor();
    await picture('dashboard');
  });

  step('the admin, who is not enrolled, is told how to get reports across courses', async () => {
    const tool = await lms.open(lms.admin, activity);
    await tool.getByRole('link', { name: 'All courses' }).click();
    await tool.getByText('itemwise grant').waitFor();
  });

  async function addPractice(options, prepare) {
    const picker = await lms.openPicker(options);
    await picker.locator('#choose-practice').click();
    await prepare?.(picker);
    await picker.getByRole('button', { name: /^Add practice/ }).click();
    return lms.saveActivity('Practice');
  }

  async function practise(student, where) {
    const tool = await lms.open(student, where);
    await tool.locator('#practise label.option').first().click();
    await tool.locator('#check').click();
    await tool.locator('#explanation').waitFor();
  }

  step('practice makes no gradebook column, until taking part earns credit', async () => {
    const course = await Courses.findOne({}, null, ACROSS_INSTITUTIONS);
    await addToBank(course, [drill(1), drill(2)]);
    const before = await lms.columns();
    assert.ok(before.includes(TITLE));
    await practise(first, await addPractice({ ungraded: true }));
    await picture('practice');
    assert.deepEqual(await lms.columns(), before);

    const credited = await addPractice({}, async (picker) => {
      await picker.getByLabel('Give credit').check();
      await picker.getByLabel('Answers for full credit').fill('2');
      await picker.locator('#practice-credit button').click();
      await picker.getByText('Taking part earns credit').waitFor();
    });
    assert.deepEqual(await lms.columns(), [...before, 'Practice']);
    await practise(first, credited);
    await gradeArrives(credited, first, 5);
  });

  step('a copied course has the corrected quiz, its own grades and no attempts', async () => {
    const copied = await lms.copyCourse(activity);
    const tool = await lms.open(lms.teacher, copied);
    assert.equal(await tool.locator('#students-done').innerText(), '0');
    await take(first, copied, QUESTIONS);
    await gradeArrives(copied, first, 10);
    assert.equal(await lms.grade(activity, first), 8);
  });

  if (lms.kind === 'moodle') {
    step('an import, which has no history, waits for an instructor of the source', async () => {
      const imported = await lms.importCourse(activity);
      await (await lms.open(first, imported)).getByText('not ready').first().waitFor();
      const tool = await lms.open(lms.teacher, imported);
      await tool.locator('#awaiting-copy').waitFor();
      await picture('import');
      await tool
        .getByRole('button', { name: /^Copy it from/ })
        .last()
        .click();
      await tool.locator('#awaiting-copy').waitFor({ state: 'detached' });
      await take(first, imported, 1);
      await gradeArrives(imported, first, 2);
    });

    step('"Update" keeps the registration and its activities', async () => {
      await register({ update: true });
      assert.equal(await page.locator('[data-client-id]').count(), 1);
      await take(third, activity, 1);
      await gradeArrives(activity, third, 2);
    });
  }

  midtermSteps({ lms, step, picture, answersOn, take, gradeArrives });

  step('`itemwise doctor` finds no step missing', async () => {
    const stdout = await command('doctor');
    assert.match(stdout, /Itemwise has been opened from a course/);
    assert.doesNotMatch(stdout, /to do|fails/i);
  });
}
