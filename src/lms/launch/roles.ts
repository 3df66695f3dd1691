import type { Role } from '../../domain/launch.js';

const LIS = 'http://purl.imsglobal.org/vocab/lis/v2/';
const TEST_USER = 'http://purl.imsglobal.org/vocab/lti/system/person#TestUser';

/**
 * The first match wins. Only a whole membership URI counts, or the short name that LTI allows for
 * one: `institution/person#Instructor` also describes a student who teaches some other course.
 */
const COURSE_ROLES: [vocabulary: string, name: string, role: Role][] = [
  ['membership/Instructor', 'TeachingAssistant', 'assistant'],
  ['membership', 'Instructor', 'teacher'],
  ['membership', 'ContentDeveloper', 'designer'],
  ['membership', 'Learner', 'student'],
  ['membership', 'Mentor', 'observer'],
];

const ADMIN_ROLES = [
  `${LIS}institution/person#Administrator`,
  `${LIS}system/person#Administrator`,
  `${LIS}system/person#SysAdmin`,
];

export function roleOf(uris: string[]): Role {
  const role =
    COURSE_ROLES.find(
      ([vocabulary, name]) => uris.includes(`${LIS}${vocabulary}#${name}`) || uris.includes(name),
    )?.[2] ?? 'none';
  return role === 'student' && uris.includes(TEST_USER) ? 'test-student' : role;
}

export const isAdministrator = (uris: string[]): boolean =>
  uris.some((uri) => ADMIN_ROLES.includes(uri));
