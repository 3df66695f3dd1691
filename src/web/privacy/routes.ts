import { Problem } from '../../domain/problem.js';
import { settings } from '../../plumbing/settings.js';
import { noteDownload } from '../../store/audit.js';
import { inCourse } from '../../store/model.js';
import { refuseUnlessSeesEveryone } from '../../workflows/grades/students-seen.js';
import { exportAll } from '../../workflows/privacy/export-all.js';
import { anyone, graders, type Access } from '../access.js';
import { costly } from '../limits.js';
import { get, post } from '../route.js';
import type { CourseSession } from '../session.js';
import { personFile } from './person-file.js';

const inAnyRole: Access<CourseSession> = ({ courseId, ...session }) => {
  if (courseId === null) throw new Problem('forbidden', 'Open Itemwise from a course.');
  return { ...session, courseId };
};

export const privacyRoutes = [
  get('/data', anyone, ({ session }) => ({
    view: 'privacy/data',
    data: {
      title: 'Your data',
      tab: 'data',
      inCourse: session.courseId !== null,
      days: settings().STUDENT_DATA_DAYS,
    },
  })),

  // One course only: a teacher can be let log in as their student, and must see no other course.
  get('/data/mine', costly(inAnyRole), async ({ session }) => ({
    download: 'itemwise-my-data.zip',
    content: await personFile(inCourse(session), session.personId, {
      masquerading: session.masquerading,
    }),
  })),

  post('/data/course', costly(graders), async ({ session }) => {
    await refuseUnlessSeesEveryone(session, "The course's data covers");
    await noteDownload(session, null, "Downloaded all of the course's data.");
    return { download: 'itemwise-course.zip', content: await exportAll(inCourse(session)) };
  }),
];
