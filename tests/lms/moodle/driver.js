// A real Moodle's side of suite.js, through its own pages and web services only.
import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually.js';
import { prepareSite } from './sample-site.js';
import { signIn } from './session.js';

export const moodleDriver = (site, admin) => async (page, toolUrl) => {
  const undoings = [];
  const undo = (action) => undoings.push(action);
  async function close() {
    const errors = [];
    for (const action of undoings.toReversed()) await action().catch((error) => errors.push(error));
    if (errors.length) throw new AggregateError(errors, `Some changes to ${site} were not undone.`);
  }
  const sample = await prepareSite(site, admin, toolUrl, undo).catch(async (error) => {
    await close();
    throw error;
  });
  const { call, teacher, students, courseId } = sample;
  const teacherSession = await signIn(site, teacher);
  const frame = page.frameLocator('#contentframe');
  let signedIn, typeId;

  async function visit(person, address) {
    if (person !== signedIn) {
      await page.goto('about:blank');
      await page.context().clearCookies({ name: /^MoodleSession/i });
      const login = `${site}/login/index.php`;
      const html = await (await page.request.get(login)).text();
      const logintoken = /name="logintoken" value="(\w+)"/.exec(html)[1];
      const form = { username: person.username, password: person.password, logintoken };
      await page.request.post(login, { form, maxRedirects: 0 });
      signedIn = person;
    }
    await page.goto(address);
  }

  /** Moodle's buttons do nothing until its scripts have loaded. */
  const scriptsReady = () => page.waitForFunction('window.M?.util?.pending_js.length === 0');

  const toolIds = async () => (await call('mod_lti_get_tool_types')).map(({ id }) => id);

  async function openActivityForm() {
    const chooser = await call('core_course_get_course_content_items', { courseid: courseId });
    const entry = chooser.content_items.find(({ name }) => name === `lti_type_${typeId}`);
    assert.ok(entry, 'Itemwise is not in the activity chooser');
    await visit(teacher, `${entry.link}&section=1`);
    await scriptsReady();
  }

  async function saveAndDisplay() {
    await page.click('#id_submitbutton');
    await page.waitForURL(/mod\/lti\/view/);
  }

  async function findActivity(courseid, title) {
    const sections = await call('core_course_get_contents', { courseid });
    const { id, url } = sections
      .flatMap(({ modules }) => modules)
      .findLast(({ name }) => name === title);
    return { id, url, courseid, title };
  }

  async function gradeItem({ id, courseid }, student) {
    const report = await call('gradereport_user_get_grade_items', { courseid, userid: student.id });
    return report.usergrades[0].gradeitems.find(({ cmid }) => cmid === id);
  }

  return {
    ...{ name: 'moodle', kind: 'moodle', admin, teacher, students, close },

    async register(url, { update } = {}) {
      const earlier = await toolIds();
      await visit(admin, `${site}/mod/lti/toolconfigure.php`);
      await scriptsReady();
      await page.fill('#tool-url', url);
      await page.getByRole('button', { name: 'Add LTI Advantage' }).click();
      const registration = page.locator('#external-registration-container iframe');
      await registration.waitFor({ state: 'attached' });
      // Moodle offers this choice if it has a tool at the same address.
      const choice = registration
        .contentFrame()
        .locator(`[data-href$="type=${update ? typeId : 0}"]:enabled`);
      await eventually(async () => {
        if (await choice.isVisible()) await choice.click();
        assert.equal(await registration.count(), 0, "Itemwise's last page did not close itself");
      });
      const added = (await toolIds()).filter((id) => !earlier.includes(id));
      assert.equal(added.length, update ? 0 : 1);

      typeId ??= added[0];
      const card = page.locator(`.tool-card[data-type-id="${typeId}"]`);
      if (!update) {
        undo(() => call('mod_lti_delete_tool_type', { id: typeId }));
        await card.getByText('Activate').click();
      }
      await card.getByText('Active', { exact: true }).waitFor();
      await card.locator('a.edit').click();
      await page
        .getByLabel('Tool configuration usage', { exact: true })
        .selectOption('Show in activity chooser and as a preconfigured tool');
      await page.click('#id_submitbutton');
      await card.waitFor();
    },

    contentCredentials: async () => ({ serviceToken: await sample.addServiceAccount() }),

    async openPicker() {
      await openActivityForm();
      await page.getByRole('button', { name: 'Select content' }).click();
      return page.frameLocator('#contentitem-page-iframe');
    },

    async saveActivity(title) {
      await page.waitForFunction(`document.querySelector('#id_name').value !== ''`);
      await saveAndDisplay();
      return findActivity(courseId, title);
    },

    async open(person, activity) {
      await visit(person, activity.url);
      return frame;
    },

    async openDashboard() {
      await openActivityForm();
      await page.fill('#id_name', 'Itemwise');
      await saveAndDisplay();
      return frame;
    },

    async review(activity, student) {
      const gradebook = await teacherSession.open(
        `/grade/report/grader/index.php?id=${activity.courseid}`,
      );
      const link = `[href*="/mod/lti/grade.php?id=${activity.id}&"][href*="userid=${student.id}"]`;
      await visit(teacher, gradebook.document.querySelector(link).getAttribute('href'));
      return frame;
    },

    async columns() {
      const asked = { courseid: courseId, userid: students[0].id };
      const [{ gradeitems }] = (await call('gradereport_user_get_grade_items', asked)).usergrades;
      return gradeitems.flatMap(({ itemtype, itemname }) =>
        itemtype === 'course' ? [] : itemname,
      );
    },

    grade: async (activity, student) => (await gradeItem(activity, student)).graderaw,

    async overrideGrade(activity, student, finalgrade) {
      const { id } = await gradeItem(activity, student);
      const form = `/grade/edit/tree/grade.php?courseid=${activity.courseid}&itemid=${id}&userid=${student.id}`;
      await teacherSession.submit(form, '#id_submitbutton', { overridden: 1, finalgrade });
    },

    copyCourse: async ({ title }) => findActivity(await sample.copyCourse(), title),
    importCourse: async ({ title }) => findActivity(await sample.importCourse(), title),
  };
};
