import type { Role } from '../../domain/launch.js';

const LIS = 'http://purl.imsglobal.org/vocab/lis/v2/';
const TEST_USER = 'http://purl.imsglobal.org/vocab/lti/system/person#TestUser';

/**
 * The first match wins. Only whole membership URIs count: `institution/person#Instructor` also
 * describes a student who teaches some other course.
 */
const COURSE_ROLES: [uri: string, role: Role][] = [
  [`${LIS}membership/Instructor#TeachingAssistant`, 'assistant'],
  [`${LIS}membership#Instructor`, 'teacher'],
  [`${LIS}membership#ContentDeveloper`, 'designer'],
  [`${LIS}membership#Learner`, 'student'],
  [`${LIS}membership#Mentor`, 'observer'],
];

const ADMIN_ROLES = [
  `${LIS}institution/person#Administrator`,
  `${LIS}system/person#Administrator`,
  `${LIS}system/person#SysAdmin`,
];

export function roleOf(uris: string[]): Role {
  const role = COURSE_ROLES.find(([uri]) => uris.includes(uri))?.[1] ?? 'none';
  return role === 'student' && uris.includes(TEST_USER) ? 'test-student' : role;
}

export const isAdministrator = (uris: string[]): boolean =>
  uris.some((uri) => ADMIN_ROLES.includes(uri));
