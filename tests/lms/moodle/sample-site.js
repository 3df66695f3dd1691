// Puts a sample course and its people on a real Moodle, under a name that no other run has.
import { randomBytes, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { MOODLE_FUNCTIONS } from '#itemwise/lms/content/requirements';
import { administration } from './administration.js';
import { signIn, webService } from './session.js';

const ADMIN_FUNCTIONS = [
  'core_course_create_categories',
  'core_course_create_courses',
  'core_course_delete_categories',
  'core_course_duplicate_course',
  'core_course_get_contents',
  'core_course_get_course_content_items',
  'core_course_import_course',
  'core_role_assign_roles',
  'core_user_create_users',
  'core_user_delete_users',
  'enrol_manual_enrol_users',
  'gradereport_user_get_grade_items',
  'mod_lti_delete_tool_type',
  'mod_lti_get_tool_types',
];
/** The ids that Moodle's installer gives these roles. */
const TEACHER_ROLE = 3;
const STUDENT_ROLE = 5;

const sampleFile = (path) => readFileSync(new URL(`../../../samples/${path}`, import.meta.url));

export async function prepareSite(site, credentials, toolUrl, undo) {
  const name = `itemwise-${randomBytes(4).toString('hex')}`;
  const admin = await signIn(site, credentials);
  const manage = administration(admin, undo);
  await manage.allowCallsTo(toolUrl);
  await manage.enableRest();
  const token = await manage.addService(`${name}-admin`, admin.userId, ADMIN_FUNCTIONS, {
    uploadfiles: 1,
  });
  const { call, upload } = webService(site, token);

  async function addPerson(lastname) {
    const username = `${name}-${lastname.toLowerCase().replace(' ', '-')}`;
    const password = `Aa1!${randomUUID()}`;
    const user = {
      username,
      password,
      firstname: 'Sample',
      lastname,
      email: `${username}@example.com`,
    };
    const [{ id }] = await call('core_user_create_users', { users: [user] });
    undo(() => call('core_user_delete_users', { userids: [id] }));
    return { id, username, password, name: `Sample ${lastname}` };
  }

  const teacher = await addPerson('Instructor');
  const reader = await addPerson('Service account');
  const students = [];
  for (const n of [1, 2, 3]) students.push(await addPerson(`Student 0${n}`));

  const [{ id: categoryid }] = await call('core_course_create_categories', {
    categories: [{ name }],
  });
  undo(() =>
    call('core_course_delete_categories', { categories: [{ id: categoryid, recursive: 1 }] }),
  );

  const [sample] = JSON.parse(sampleFile('courses.json'));
  const naming = (term) => ({
    fullname: `${sample.title}, ${term}`,
    shortname: `${name}-${term}`,
    categoryid,
  });
  const enrolAll = (courseid) =>
    call('enrol_manual_enrol_users', {
      enrolments: [teacher, ...students].map((person) => ({
        courseid,
        userid: person.id,
        roleid: person === teacher ? TEACHER_ROLE : STUDENT_ROLE,
      })),
    });

  async function addCourse(term) {
    const course = { ...naming(term), format: 'topics', numsections: sample.sections.length };
    const [{ id }] = await call('core_course_create_courses', { courses: [course] });
    await enrolAll(id);
    return id;
  }

  const courseId = await addCourse('autumn');
  for (const [at, { contents }] of sample.sections.entries()) {
    for (const { name, path, kind, hidden } of contents) {
      const [module, body] =
        kind === 'page'
          ? ['page', { 'page[text]': String(sampleFile(path)) }]
          : ['resource', { files: await upload(name, sampleFile(path)) }];
      const form = `/course/modedit.php?add=${module}&course=${courseId}&section=${at + 1}`;
      await admin.submit(form, '#id_submitbutton2', { name, visible: hidden ? 0 : 1, ...body });
    }
  }

  return {
    ...{ call, teacher, students, courseId },

    async addServiceAccount() {
      const roles = await manage.addReaderRoles(name, categoryid);
      await call('core_role_assign_roles', {
        assignments: roles.map((role) => ({ ...role, userid: reader.id })),
      });
      return manage.addService(name, reader.id, MOODLE_FUNCTIONS, { downloadfiles: 1 });
    },

    /** Moodle makes this copy by backup and restore, here without user data. */
    async copyCourse() {
      const { id } = await call('core_course_duplicate_course', {
        courseid: courseId,
        ...naming('spring'),
        options: [{ name: 'users', value: 0 }],
      });
      await enrolAll(id);
      return id;
    },

    async importCourse() {
      const id = await addCourse('summer');
      await call('core_course_import_course', { importfrom: courseId, importto: id });
      return id;
    },
  };
}
