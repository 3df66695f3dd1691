import { isStaff, seesGrades, takesQuizzes, type Role } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';
import { isReportViewer } from '../store/institutions.js';
import type { CourseSession, Session } from './session.js';

/** Who may use a route. It throws for anyone else, and tells the route what it may rely on. */
export type Access<Allowed> = (session: Session) => Allowed | Promise<Allowed>;

function courseRole(
  allows: (role: Role) => boolean,
  refusal: string,
): (session: Session) => CourseSession {
  return (session) => {
    const { courseId, role } = session;
    if (courseId === null || !allows(role)) throw new Problem('forbidden', refusal);
    return { ...session, courseId };
  };
}

export const anyone: Access<Session> = (session) => session;

/** Teachers, assistants and designers: questions, keys and statistics. */
export const staff = courseRole(isStaff, "This page is for the course's instructors.");

/** Teachers and assistants: anything that names a student. Lists must also use `studentsSeenBy`. */
export const graders = courseRole(
  seesGrades,
  "This page is for the course's teachers and assistants.",
);

export type StudentSession = CourseSession & { link: NonNullable<Session['link']> };

/** A student, whatever they launched. */
export const courseStudents = courseRole(takesQuizzes, "This page is for the course's students.");

/** A student, on the assignment that they launched. */
export const students: Access<StudentSession> = (session) => {
  const { link, ...inCourse } = courseStudents(session);
  if (link === null) throw new Problem('forbidden', 'Open the quiz from its assignment.');
  return { ...inCourse, link };
};

/** An LMS's administrator role also covers sub-accounts, so the operator names who may see all. */
export const reportViewers: Access<Session> = async (session) => {
  const { institutionId, personId, isAdmin, masquerading } = session;
  if (!isAdmin || masquerading) throw new Problem('forbidden', 'This page is for administrators.');
  if (await isReportViewer(institutionId, personId)) return session;
  throw new Problem(
    'forbidden',
    `Reports across courses need a grant. Ask whoever runs Itemwise to run: itemwise grant ${institutionId} ${personId}`,
  );
};
