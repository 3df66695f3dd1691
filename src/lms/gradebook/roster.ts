import { z } from 'zod';
import type { LmsKind, Role, Sections } from '../../domain/launch.js';
import { roleOf } from '../launch/roles.js';
import { profileOf } from '../profiles/index.js';
import { SCOPES } from '../scopes.js';
import type { ServiceClient } from '../service-client.js';
import { readAllOrThrow } from './reading.js';

export interface RosterEntry {
  lmsId: string;
  name: string | null;
  /** Moodle lists a non-editing teacher as a student, so only a launch settles this. */
  role: Role;
  sections: Sections | null;
}

export const rosterShowsAllStaff = (lms: LmsKind): boolean => profileOf(lms).rosterShowsAllStaff;

const CUSTOM = 'https://purl.imsglobal.org/spec/lti/claim/custom';

const member = z.object({
  user_id: z.coerce.string(),
  name: z.string().nullish(),
  roles: z.array(z.string()),
  status: z.string().default('Active'),
  /** What a launch by this person would carry. */
  message: z
    .array(z.object({ [CUSTOM]: z.record(z.string(), z.unknown()).optional() }))
    .optional()
    .catch(undefined),
});

const ROSTER = {
  scope: SCOPES.roster,
  mediaType: 'application/vnd.ims.lti-nrps.v2.membershipcontainer+json',
  page: z.object({ members: z.array(member) }).transform(({ members }) => members),
};

/** Everyone active in the course. It asks for no one role: Moodle's later pages forget a filter. */
export async function readRoster(
  client: ServiceClient,
  course: { lms: LmsKind; lmsId: string },
  rosterUrl: string,
): Promise<RosterEntry[]> {
  const profile = profileOf(course.lms);
  const members = await readAllOrThrow(
    client,
    ROSTER,
    profile.rosterAddress(rosterUrl, course.lmsId),
  );
  return members
    .filter(({ status }) => status === 'Active')
    .map(({ user_id, name, roles, message }) => ({
      lmsId: user_id,
      name: name || null,
      role: roleOf(roles),
      sections: profile.sectionsOf(message?.[0]?.[CUSTOM] ?? {}),
    }));
}
