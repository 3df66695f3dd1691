// The steps of suite.js that go from objectives to a midterm, its make-up and their grades.
import assert from 'node:assert/strict';

const OBJECTIVES = ['Identify minerals by their properties', 'Describe faults and seismic waves'];

export function midtermSteps({ lms, step, picture, answersOn, take, gradeArrives }) {
  const [present, , absent] = lms.students;
  let tool, activity, midterm, makeUp;

  const follow = (name) => tool.getByRole('link', { name, exact: true }).first().click();
  const press = (name) => tool.getByRole('button', { name, exact: true }).click();

  /** From a blueprint's page. Gives the questions and answers of the form once it is whole. */
  async function writeWhatIsShort(name) {
    await tool.locator('#gaps').waitFor();
    await picture(`${name}-short`);
    assert.deepEqual(
      (await tool.locator('[data-cell]').allInnerTexts()).sort(),
      OBJECTIVES.map((text) => `${text}: 2 short`).sort(),
    );
    for (const text of OBJECTIVES) {
      await tool.locator('[data-gap]', { hasText: text }).locator('[data-write]').click();
      await tool.locator('#write-questions').click();
      await tool.locator('#approve-all').click();
      await tool.locator('#approve-all').waitFor({ state: 'detached' });
      await follow('See what it lacks');
    }
    await press('Share out the marks');
    await tool.locator('#met').waitFor();
    await picture(`${name}-met`);
    const stems = await tool.locator('[data-item] > div').allInnerTexts();
    await follow('Questions');
    await tool.getByText('4 of 4 approved').waitFor();
    return { stems, answers: await answersOn(tool) };
  }

  step('midterm: objectives are confirmed, and the writer fills a blueprint on them', async () => {
    tool = await lms.openDashboard();
    await follow('Objectives');
    await tool.getByLabel('Type or paste').fill(OBJECTIVES.join('\n'));
    await press('Add them');
    await press('Confirm the ticked objectives');
    await tool.locator('[data-objective]').first().waitFor();
    await follow('Quizzes');
    await follow('Build an exam');
    await tool.getByLabel('Title').fill('Midterm');
    await tool.locator('[name=questions]').fill('4');
    await tool.locator('[name=marks]').fill('12');
    for (const name of OBJECTIVES) await tool.getByRole('textbox', { name }).fill('50%');
    await picture('blueprint');
    await press('Build the exam');
    midterm = await writeWhatIsShort('midterm');
  });

  step('midterm: it is published, and a student earns 9 of its 12 marks', async () => {
    tool = await lms.openPicker();
    await tool.getByRole('row', { name: 'Midterm' }).getByRole('button').click();
    await tool.getByRole('radio', { name: 'After I close the quiz myself' }).check();
    await press('Publish');
    activity = await lms.saveActivity('Midterm');
    await take(present, activity, 3, midterm.answers);
    await gradeArrives(activity, present, 9);
  });

  step('midterm: its make-up has other questions, and goes to one who missed it', async () => {
    tool = await lms.openDashboard();
    await follow('Midterm');
    await follow('Make-ups');
    await press('Make a make-up');
    makeUp = await writeWhatIsShort('make-up');
    assert.equal(new Set([...midterm.stems, ...makeUp.stems]).size, 8);
    await follow('Make-ups');
    await tool.getByText('by objective and rating only').waitFor();
    await picture('forms');
    await follow('Students and dates');
    await tool.getByLabel('Closes').fill('2099-01-01T10:00');
    await tool.getByRole('checkbox', { name: absent.name }).check();
    await picture('make-up-students');
    await press('Give them the make-up');
    await tool.getByText('Given to 1 student').waitFor();
  });

  step("midterm: the make-up's grade lands in the midterm's column", async () => {
    await take(absent, activity, 2, makeUp.answers);
    await gradeArrives(activity, absent, 6);
    assert.equal(await lms.grade(activity, present), 9);
    const columns = await lms.columns();
    assert.deepEqual(
      columns.filter((label) => /Midterm/.test(label)),
      ['Midterm'],
    );
  });
}
