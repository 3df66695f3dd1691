import type { Platform } from '../../domain/platform.js';
import { foreignHostFault } from '../service-client.js';
import type { Claims } from './claims.js';
import { isAdministrator } from './roles.js';

/**
 * Whether a verified launch from an unknown deployment may approve it for a school. Canvas makes
 * a deployment wherever the tool is added and tells the tool of none. Its signature is shared by
 * all its customers, so the claims must name this school. After the first, it takes an admin.
 */
export function mayApproveDeployment(
  school: Platform & { siteGuid: string | null; deploymentIds: string[] },
  claims: Claims,
): boolean {
  const serviceUrl = claims.grades?.lineitems ?? claims.rosterUrl;
  const namesSchool =
    school.siteGuid === null
      ? serviceUrl !== null && foreignHostFault(school, serviceUrl) === null
      : school.siteGuid === claims.siteGuid;
  return namesSchool && (school.deploymentIds.length === 0 || isAdministrator(claims.roles));
}
