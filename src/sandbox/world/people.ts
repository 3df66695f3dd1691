import { randomUUID } from 'node:crypto';
import { found, nextId, type Site } from '../site.js';
import type { Course, Enrolment, Person, Role, School } from './records.js';

const STAFF: Role[] = ['teacher', 'assistant', 'designer'];

export const firstSchool = (site: Site): School => found(site.state.schools[0], 'No school.');

export const schoolOf = (site: Site, record: { schoolId: string }): School =>
  found(
    site.state.schools.find(({ id }) => id === record.schoolId),
    'No such school.',
  );

export const findPerson = (site: Site, id: unknown): Person | undefined =>
  site.state.people.find((person) => person.id === id);

export const personById = (site: Site, id: unknown): Person =>
  found(findPerson(site, id), 'There is no such person.');

export const displayName = (person: Person): string => person.name ?? `Person ${person.id}`;

export function addPerson(
  site: Site,
  details: { name?: string; email?: string; admin?: boolean; school?: { id: string } } = {},
): Person {
  const { name, email, admin = false, school = firstSchool(site) } = details;
  const id = nextId(site);
  const sub = site.kind === 'canvas' ? randomUUID() : id;
  const person = { id, sub, schoolId: school.id, name, email, admin };
  site.state.people.push(person);
  return person;
}

export function enrol(course: Course, person: Person, role: Role): Enrolment {
  const enrolment = { personId: person.id, role, suspended: false };
  course.enrolments.push(enrolment);
  return enrolment;
}

export function unenrol(course: Course, person: Person): void {
  course.enrolments = course.enrolments.filter(({ personId }) => personId !== person.id);
}

/** Enrols new people, numbered on from the site's other sample students. */
export function addStudents(site: Site, course: Course, count: number): Person[] {
  const before = site.state.people.filter(({ name }) => name?.startsWith('Sample Student')).length;
  return Array.from({ length: count }, (_, index) => {
    const number = String(before + index + 1).padStart(2, '0');
    const student = addPerson(site, {
      name: `Sample Student ${number}`,
      email: `student${number}@example.com`,
      school: { id: course.schoolId },
    });
    enrol(course, student, 'student');
    return student;
  });
}

/** The roles of a person's active enrolments. */
export const rolesIn = (course: Course, person: Person): Role[] =>
  course.enrolments
    .filter(({ personId, suspended }) => personId === person.id && !suspended)
    .map(({ role }) => role);

const administers = (course: Course, person: Person): boolean =>
  person.admin && person.schoolId === course.schoolId;

export const isStaff = (course: Course, person: Person): boolean =>
  administers(course, person) || rolesIn(course, person).some((role) => STAFF.includes(role));

export const mayEnter = (course: Course, person: Person): boolean =>
  isStaff(course, person) || (course.published && rolesIn(course, person).length > 0);

/** Moodle's non-editing teacher grades but adds nothing. */
export const mayEdit = (site: Site, course: Course, person: Person): boolean =>
  site.kind === 'canvas'
    ? isStaff(course, person)
    : administers(course, person) ||
      rolesIn(course, person).some((role) => role === 'teacher' || role === 'designer');

/** Everyone with an active enrolment, in the order they were made. */
export function membersOf(site: Site, course: Course): { person: Person; roles: Role[] }[] {
  const roles = new Map<string, Role[]>();
  for (const { personId, role, suspended } of course.enrolments) {
    if (!suspended) roles.set(personId, [...(roles.get(personId) ?? []), role]);
  }
  return site.state.people
    .filter(({ id }) => roles.has(id))
    .map((person) => ({ person, roles: roles.get(person.id) ?? [] }));
}

export const withRole = (site: Site, course: Course, role: Role): Person[] =>
  membersOf(site, course)
    .filter(({ roles }) => roles.includes(role))
    .map(({ person }) => person);
