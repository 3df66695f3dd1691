import { CANVAS_SCOPES, canvasRedirectUri } from '#itemwise/lms/content/requirements';
import { startSandbox } from '#itemwise/sandbox/index';

/** The sandbox's side of suite.js. `kind` is 'canvas' or 'moodle'. */
export const sandboxDriver = (kind) => async (page) => {
  const lms = await startSandbox({ kind });
  const { course, admin, instructor: teacher } = lms.sample;
  const students = lms.sample.students.slice(0, 3);
  const frame = page.frameLocator('#tool-frame');
  const canvas = kind === 'canvas';

  const courseOf = (activity) => lms.courses.find((one) => one.activities.includes(activity));
  const addressOf = (person, activity) => lms.pageUrl(person, courseOf(activity), activity);

  function copy({ title }, options) {
    const target = lms.copyCourse(course, options);
    for (const student of students) lms.enrol(target, student, 'student');
    return target.activities.find((activity) => activity.title === title);
  }

  return {
    name: `sandbox-${kind}`,
    kind,
    admin,
    teacher,
    students,
    close: lms.close,

    async register(url, { update } = {}) {
      await page.goto(`${lms.pageUrl(admin)}/admin`);
      await page.fill('#register [name=url]', url);
      if (update) await page.selectOption('[name=update]', lms.tools[0].clientId);
      await page.click('#register button');
      // The tool's last page asks the LMS to close it.
      await page.locator('#close-registration').waitFor({ state: 'detached' });
      await page.locator('.tool').waitFor();
      if (!lms.tools[0].enabled) await page.getByRole('button', { name: 'Activate' }).click();
      if (!canvas) await page.getByRole('button', { name: 'Show in activity chooser' }).click();
    },

    contentCredentials() {
      const [tool] = lms.tools;
      if (!canvas) return { serviceToken: lms.installation(tool).serviceToken };
      lms.addApiKey(tool, canvasRedirectUri(), CANVAS_SCOPES);
      return lms.installation(tool).apiKey;
    },

    ...(canvas && {
      async consent(tool) {
        const opened = page.context().waitForEvent('page');
        await tool.locator('#connect').click();
        await (await opened).click('#authorize');
      },
    }),

    async openPicker({ ungraded } = {}) {
      await page.goto(lms.pageUrl(teacher, course));
      await page
        .locator('.add-activity')
        .nth(ungraded && canvas ? 1 : 0)
        .click();
      if (!canvas) await page.click('#select-content');
      return frame;
    },

    async saveActivity(title) {
      await frame.locator(canvas ? '#save-and-publish' : '#save-activity').click();
      await page.locator('#duplicate').waitFor();
      return course.activities.findLast((activity) => activity.title === title);
    },

    async open(person, activity) {
      await page.goto(addressOf(person, activity));
      return frame;
    },

    async openDashboard() {
      await page.goto(lms.pageUrl(teacher, course));
      await page.getByRole('link', { name: 'Itemwise', exact: true }).click();
      return frame;
    },

    async review(activity, student) {
      await page.goto(`${lms.pageUrl(teacher, courseOf(activity))}/grades`);
      await page.getByRole('link', { name: `Review ${student.name}` }).click();
      return frame;
    },

    columns: () => course.columns.map(({ label }) => label),
    grade: (activity, student) => lms.grade(activity, student)?.score,
    overrideGrade: lms.setGrade,
    copyCourse: (activity) => copy(activity),

    importCourse(activity) {
      const into = lms.addCourse();
      lms.enrol(into, teacher, 'teacher');
      return copy(activity, { into });
    },
  };
};
