import type { Platform } from '../../domain/platform.js';
import { foreignHostFault } from '../service-client.js';
import type { Claims } from './claims.js';
import { isAdministrator } from './roles.js';

type School = Platform & { siteGuid: string | null; deploymentIds: string[] };

/**
 * Whether a launch comes from this school, or null if it does not say. Canvas's signature is shared
 * by all its customers, so only the root account's guid or the host of its services can tell.
 */
export function namesSchool(school: School, claims: Claims): boolean | null {
  if (school.siteGuid !== null && claims.siteGuid) return school.siteGuid === claims.siteGuid;
  const serviceUrl = claims.grades?.lineitems ?? claims.rosterUrl;
  return serviceUrl === null ? null : foreignHostFault(school, serviceUrl) === null;
}

/**
 * Whether a verified launch from an unknown deployment may approve it for a school. Canvas makes
 * a deployment wherever the tool is added and tells the tool of none. After the first, it takes an
 * admin.
 */
export const mayApproveDeployment = (school: School, claims: Claims): boolean =>
  namesSchool(school, claims) === true &&
  (school.deploymentIds.length === 0 || isAdministrator(claims.roles));
