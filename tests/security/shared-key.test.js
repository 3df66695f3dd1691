// An invited administrator can point Dynamic Registration at a configuration of their own making.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toolConfiguration } from '#itemwise/lms/tool';
import { newId } from '#itemwise/plumbing/ids';
import { Registrations } from '#itemwise/store/registrations';
import { invite, registrationCodeOf } from '#itemwise/workflows/install/invitations';
import { registerPlatform } from '#itemwise/workflows/install/register';
import { serve } from '../materials/lms/site.js';
import { assertRefused, newInstitution, sessionOf, startLms, startTool } from '../launch/tool.js';

const SPEC = 'https://purl.imsglobal.org/spec/';
const CANVAS = 'https://canvas.instructure.com/lti/';
const tool = await startTool();

/** Registers the sandbox's first school on a shared key, under the guid of a second one. */
async function borrowGuid(t, { ownToken, givesDeployment }) {
  const lms = await startLms('canvas');
  const school = await lms.addSchool();
  const { tool: key } = lms.installTool({ ...toolConfiguration(), school });
  // Every sandbox counts client ids from the same start.
  key.clientId = newId();
  const theirs = lms.installation(key, school);
  const site = await serve(t, () => ({
    body: {
      issuer: theirs.issuer,
      authorization_endpoint: theirs.authUrl,
      token_endpoint: theirs.tokenUrl,
      jwks_uri: theirs.jwksUrl,
      registration_endpoint: site.url,
      [`${SPEC}lti-platform-configuration`]: {
        [`${CANVAS}account_lti_guid`]: theirs.guid,
        [`${CANVAS}account_domain`]: new URL(lms.url).host,
      },
      client_id: theirs.clientId,
      [`${SPEC}lti-tool-configuration`]: {
        deployment_id: givesDeployment ? theirs.deploymentId : null,
      },
    },
  }));
  const real = new URL((await lms.register(site.url)).url).searchParams.get('registration_token');
  const intruder = newInstitution();
  const query = new URLSearchParams({
    openid_configuration: site.url,
    registration_token: ownToken ? real : 'made-up',
  });
  const code = registrationCodeOf(await invite(intruder));
  await fetch(`${tool.url}/lti/register/${code}?${query}`);

  const course = lms.addCourse({ school });
  const person = lms.addPerson({ school });
  lms.enrol(course, person, 'teacher');
  const stored = await Registrations.findOne({ institutionId: intruder.id });
  return { lms, theirs, stored, launch: () => lms.launch({ person, course }) };
}

for (const ownToken of [true, false]) {
  const how = ownToken ? 'its own registration token' : 'a made-up token';

  test(`with ${how}, another school's guid claims none of its deployments`, async (t) => {
    const { lms, theirs, stored, launch } = await borrowGuid(t, { ownToken });
    assertRefused(await launch(), 403, /has not been approved/);
    assert.equal(stored.siteGuid, ownToken ? lms.installation(theirs.tool).guid : null);

    const institution = newInstitution();
    await registerPlatform({ ...theirs, institution, lms: 'canvas', deploymentId: undefined });
    assert.equal(sessionOf(await launch()).institutionId, institution.id);
  });

  test(`with ${how}, its guid and deployment together take none of its launches`, async (t) => {
    const { launch } = await borrowGuid(t, { ownToken, givesDeployment: true });
    assertRefused(await launch(), 403, /approved for another school/);
  });
}
