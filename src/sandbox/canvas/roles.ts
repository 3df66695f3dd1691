import { ROLE } from '../lti/vocabulary.js';
import type { Site } from '../site.js';
import { rolesIn } from '../world/people.js';
import type { Course, Person, Role } from '../world/records.js';

const TEST_USER = 'http://purl.imsglobal.org/vocab/lti/system/person#TestUser';

const MEMBERSHIP: Record<Role, string[]> = {
  teacher: [`${ROLE}membership#Instructor`],
  assistant: [`${ROLE}membership#Instructor`, `${ROLE}membership/Instructor#TeachingAssistant`],
  designer: [`${ROLE}membership#ContentDeveloper`],
  observer: [`${ROLE}membership#Mentor`],
  student: [`${ROLE}membership#Learner`],
  testStudent: [`${ROLE}membership#Learner`, TEST_USER],
};

const INSTITUTION: Partial<Record<Role, string>> = {
  teacher: 'Instructor',
  assistant: 'Instructor',
  designer: 'Instructor',
  student: 'Student',
  testStudent: 'Student',
};

export const membershipRoles = (roles: Role[]): string[] => [
  ...new Set(roles.flatMap((role) => MEMBERSHIP[role])),
];

/** Institution roles come from every course in the school, not only the one launched from. */
export function launchRoles(site: Site, person: Person, course?: Course): string[] {
  const anywhere = site.state.courses
    .filter(({ schoolId }) => schoolId === person.schoolId)
    .flatMap((other) => rolesIn(other, person))
    .flatMap((role) => INSTITUTION[role] ?? []);
  if (person.admin) anywhere.unshift('Administrator');
  return [
    ...new Set(anywhere.map((role) => `${ROLE}institution/person#${role}`)),
    ...membershipRoles(course ? rolesIn(course, person) : []),
    `${ROLE}system/person#User`,
  ];
}
