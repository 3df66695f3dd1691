import { LMS_NAMES, type Launch } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import type { Claims } from '../../lms/launch/claims.js';
import { mayApproveDeployment, namesSchool } from '../../lms/launch/deployments.js';
import { describeLaunch } from '../../lms/launch/describe.js';
import { registeredOrigins, signedOrigins } from '../../lms/launch/frame-origins.js';
import { OPEN_AGAIN, type Login, type LoginRequest } from '../../lms/launch/login.js';
import { verifyLaunch } from '../../lms/launch/verify.js';
import { profileOf } from '../../lms/profiles/index.js';
import { rateLimit } from '../../plumbing/rate-limit.js';
import { courseIdOf } from '../../store/courses.js';
import { personIdOf } from '../../store/members.js';
import { spendNonce } from '../../store/nonces.js';
import { findRegistrations, type Registration } from '../../store/registrations.js';
import { keepPickerRequest } from './services.js';
import { rememberOrigins } from '../install/origins.js';
import { adoptIssuer, awaitingIssuer } from '../install/own-issuer.js';
import { approveDeployment, updateRegistration } from '../install/register.js';

const launches = rateLimit(120, 'launches by one person');

const notRegistered = (): Problem =>
  new Problem(
    'forbidden',
    'This LMS is not registered with Itemwise. Its administrator can ask whoever runs Itemwise for an invitation.',
  );

/** A registration of the platform that is asking for a login. It is never a guess. */
export async function registrationForLogin(
  request: LoginRequest,
  institutionId: string | undefined,
): Promise<Registration> {
  const forClient = ({ clientId }: Registration): boolean =>
    clientId === (request.client_id ?? clientId);
  const known = await findRegistrations(request.iss, forClient);
  const matches = known.length > 0 ? known : (await awaitingIssuer(request.iss)).filter(forClient);
  if (matches.length === 0) throw notRegistered();
  const deploymentId = request.lti_deployment_id ?? request.deployment_id ?? '';
  const own = matches.filter((match) => match.institutionId === institutionId);
  const pool = own.length > 0 ? own : matches;
  const deployed = pool.filter((match) => match.deploymentIds.includes(deploymentId));
  const [first, ...others] = deployed.length > 0 ? deployed : pool;
  if (first && others.every(({ platformId }) => platformId === first.platformId)) return first;
  throw new Problem(
    'conflict',
    'Several registered LMSs match this launch. Your administrator must give the tool the login address shown on its set-up page.',
  );
}

/** The registration that owns a verified launch's deployment, approving it where that is safe. */
async function ownerOf(login: Login, claims: Claims): Promise<Registration> {
  const { deploymentId } = claims;
  const onPlatform = ({ platformId }: Registration): boolean => platformId === login.platformId;
  const [owner] = await findRegistrations(
    login.issuer,
    (candidate) => onPlatform(candidate) && candidate.deploymentIds.includes(deploymentId),
  );
  // On a shared key, one school's administrator can enter the id of another's deployment.
  if (owner && profileOf(owner.lms).sharesKeys && namesSchool(owner, claims) === false) {
    const origin = URL.parse(claims.grades?.lineitems ?? claims.rosterUrl ?? '')?.origin;
    throw new Problem(
      'forbidden',
      `Deployment ${deploymentId} is approved for another school or address than ${origin ?? 'this one'}. Show this to whoever runs Itemwise.`,
    );
  }
  if (owner) return owner;
  const candidates = await findRegistrations(login.issuer, onPlatform);
  const [school, rival] = candidates.filter((candidate) => mayApproveDeployment(candidate, claims));
  if (school && !rival) return approveDeployment(school, deploymentId);
  const lms = candidates[0]?.lms;
  const shortcut =
    lms && profileOf(lms).sharesKeys
      ? `If your school already uses Itemwise, a ${LMS_NAMES[lms]} administrator approves it by opening it here once. Otherwise ask`
      : 'Ask';
  throw new Problem(
    'forbidden',
    `Itemwise has not been approved for this place in your LMS. ${shortcut} whoever runs Itemwise to approve deployment ${deploymentId} of client ${candidates[0]?.clientId}.`,
  );
}

/** A school registered by hand gives no guid, but a launch from its own host does. */
async function learnGuid(school: Registration, claims: Claims): Promise<void> {
  const { siteGuid } = claims;
  if (school.siteGuid !== null || !siteGuid || !profileOf(school.lms).sharesKeys) return;
  if (namesSchool(school, claims)) await updateRegistration(school, { siteGuid });
}

/** The claims of the token that answers a login, and the origins that may frame what follows. */
export async function verify(
  login: Login,
  token: string,
): Promise<{ claims: Claims; frameOrigins: string[] }> {
  const onPlatform = ({ platformId }: Registration): boolean => platformId === login.platformId;
  const known = await findRegistrations(login.issuer, onPlatform);
  let schools = known.length > 0 ? known : (await awaitingIssuer(login.issuer)).filter(onPlatform);
  if (schools[0] === undefined) throw notRegistered();
  const claims = await verifyLaunch(schools[0], login, token);
  // Before anything is stored, so that this bounds spent nonces and picker tickets too.
  launches.spend(`${login.platformId} ${claims.userId}`);
  if (known.length === 0) schools = await Promise.all(schools.map(adoptIssuer));
  const origins = signedOrigins(claims);
  const school = schools.find((each) => namesSchool(each, claims) === true);
  if (school) await rememberOrigins(school, origins);
  return { claims, frameOrigins: [...login.frameOrigins, ...origins] };
}

/** Turns verified claims into a launch. It works once for each login. */
export async function admit(login: Login, claims: Claims): Promise<Launch> {
  if (!(await spendNonce(login.nonce, new Date(login.expiresAt)))) {
    throw new Problem('expired', `This launch was already used. ${OPEN_AGAIN}`);
  }
  const registration = await ownerOf(login, claims);
  await learnGuid(registration, claims);
  const { institutionId, id: registrationId, lms, issuer } = registration;
  const launch = {
    institutionId,
    registrationId,
    lms,
    issuer,
    ...describeLaunch(lms, claims),
    frameOrigins: [...new Set([...registeredOrigins(registration), ...signedOrigins(claims)])],
  };
  if (claims.picker === null || launch.course === null) return launch;
  const owner = {
    institutionId,
    courseId: courseIdOf(institutionId, issuer, launch.course.lmsId),
    personId: personIdOf(institutionId, issuer, launch.person.lmsId),
  };
  const picker = {
    ...claims.picker,
    makesColumn: profileOf(registration.lms).pickerMakesColumn(claims),
  };
  const ticket = await keepPickerRequest(owner, registration, claims.deploymentId, picker);
  return { ...launch, target: { kind: 'picker', ticket } };
}
