// What an invitation opens: the set-up page, and the address for Dynamic Registration.
import { Router, type Request, type Response } from 'express';
import { z } from 'zod';
import { LMS_NAMES, SITE_KINDS, type SiteKind } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { platformAt, siteAddress } from '../../lms/install/addresses.js';
import { registrationOffer } from '../../lms/install/openid.js';
import { frameSources } from '../../lms/launch/frame-origins.js';
import { profileOf } from '../../lms/profiles/index.js';
import { instructionsFor } from '../../lms/profiles/instructions.js';
import { PATHS, publicUrl, toolConfiguration } from '../../lms/tool.js';
import type { Invitation } from '../../store/invitations.js';
import { registrationsIn, type Registration } from '../../store/registrations.js';
import {
  checkInstallation,
  checkRegistration,
  type Check,
} from '../../workflows/install/checks.js';
import {
  correctRegistration,
  loadInvitation,
  mayCorrect,
  registerByHand,
  registerDynamically,
  registrationCodeOf,
} from '../../workflows/install/invitations.js';
import { approveDeployment, saveCredentials } from '../../workflows/install/register.js';
import { requiredText, textField } from '../fields.js';
import { once } from '../forms/once.js';
import { newStamp } from '../forms/stamp.js';
import { addressOf, setupRequests, wrongInvitations } from '../limits.js';
import { allowFraming, callerOf } from '../policy.js';
import { sendPage } from '../respond.js';
import { parseForm } from '../route.js';

const KINDS = Object.keys(SITE_KINDS) as SiteKind[];

const byHandForm = z.object({
  kind: z.enum(KINDS, 'Choose the kind of LMS.'),
  address: siteAddress,
  clientId: requiredText('The client id', 200),
  deploymentId: textField('The deployment id', 255),
  corrects: z.string().optional(),
});

const apiKeyForm = z.object({
  id: requiredText("The API key's id", 200),
  secret: requiredText("The API key's secret", 500),
});
const tokenForm = z.object({ serviceToken: requiredText('The token', 500) });
const deploymentForm = z.object({ deploymentId: requiredText('The deployment id', 255) });

type SetupRequest = Request<{ token: string; id?: string }>;

async function openInvitation(request: Request, code: string): Promise<Invitation> {
  const address = addressOf(request);
  wrongInvitations.check(address);
  const invitation = await loadInvitation(code).catch((error: unknown) => {
    if (error instanceof Problem) wrongInvitations.spend(address);
    throw error;
  });
  setupRequests.spend(invitation.id);
  return invitation;
}

const invitationOf = (request: SetupRequest): Promise<Invitation> =>
  openInvitation(request, registrationCodeOf(request.params.token));

/** The form that registers a site by hand. */
type SiteFields = Partial<
  Record<'corrects' | 'kind' | 'address' | 'clientId' | 'deploymentId', string>
>;

/** A registration as the form for registering by hand would give it. */
function fieldsOf(registration: Registration): SiteFields {
  const { id, apiBaseUrl: address, clientId, jwksUrl, deploymentIds } = registration;
  const kind = KINDS.find((each) => platformAt(each, address, clientId).jwksUrl === jwksUrl);
  return { corrects: id, kind, address, clientId, deploymentId: deploymentIds[0] };
}

interface RegistrationView extends Registration {
  lmsName: string;
  takes: string;
  correction: (SiteFields & { refused?: true }) | false;
  checks?: Check[] | false;
}

async function sendSetupPage(
  request: SetupRequest,
  response: Response,
  shown: { tested?: boolean; error?: string } = {},
): Promise<void> {
  const { token } = request.params;
  const invitation = await invitationOf(request);
  const { institutionId } = invitation;
  const registrations = await registrationsIn(institutionId);
  const typed = request.body as (SiteFields & { id?: string }) | undefined;
  const describe = async (registration: Registration): Promise<RegistrationView> => ({
    ...registration,
    lmsName: LMS_NAMES[registration.lms],
    takes: profileOf(registration.lms).content.takes,
    correction:
      (await mayCorrect(invitation, registration)) &&
      (typed?.corrects === registration.id ? { ...typed, refused: true } : fieldsOf(registration)),
    checks: shown.tested && (await checkRegistration(registration)),
  });
  const [checks, ...described] = await Promise.all([
    shown.tested && checkInstallation(),
    ...registrations.map(describe),
  ]);

  const page = {
    ...{ invitation, checks, typed, error: shown.error },
    title: `Set up Itemwise for ${invitation.institutionName}`,
    styles: ['setup'],
    here: `/setup/${token}`,
    formStamp: newStamp(''),
    registrations: described,
    registrationUrl: publicUrl(`${PATHS.register}/${registrationCodeOf(token)}`),
    tool: toolConfiguration(institutionId),
    kinds: SITE_KINDS,
    ...instructionsFor(institutionId),
  };
  sendPage(response, 'install/page', page, shown.error ? 422 : 200);
}

/** Runs a form's action and then the tests. If it is refused, the page comes back with why. */
function action(run: (request: SetupRequest, invitation: Invitation) => Promise<unknown>) {
  return async (request: SetupRequest, response: Response): Promise<void> => {
    const invitation = await invitationOf(request);
    try {
      await once(request, invitation.id, async () => {
        await run(request, invitation);
        return { redirect: '/tests' };
      });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return sendSetupPage(request, response, { error: error.message });
    }
    response.redirect(303, `/setup/${request.params.token}/tests`);
  };
}

async function ownRegistration(
  { params: { id = '' } }: SetupRequest,
  { institutionId }: Invitation,
): Promise<Registration> {
  const registration = (await registrationsIn(institutionId)).find((one) => one.id === id);
  if (!registration) throw new Problem('not-found', 'That registration has been removed.');
  return registration;
}

export const setupRouter = Router()
  .get('/setup/:token', (request, response) => sendSetupPage(request, response))
  .get('/setup/:token/tests', (request, response) =>
    sendSetupPage(request, response, { tested: true }),
  )
  .post(
    '/setup/:token/registrations',
    action(({ body }, invitation) => {
      const { kind, address, clientId, deploymentId, corrects } = parseForm(byHandForm, body);
      const details = { ...platformAt(kind, address, clientId), deploymentId };
      return corrects
        ? correctRegistration(invitation, corrects, details)
        : registerByHand(invitation, details);
    }),
  )
  .post(
    '/setup/:token/registrations/:id/content',
    action(async (request, invitation) => {
      const registration = await ownRegistration(request, invitation);
      const credentials =
        profileOf(registration.lms).content.takes === 'apiKey'
          ? { apiKey: parseForm(apiKeyForm, request.body) }
          : parseForm(tokenForm, request.body);
      return saveCredentials(registration, credentials);
    }),
  )
  .post(
    '/setup/:token/registrations/:id/deployments',
    action(async (request, invitation) => {
      const { deploymentId } = parseForm(deploymentForm, request.body);
      return approveDeployment(await ownRegistration(request, invitation), deploymentId);
    }),
  )
  .get(`${PATHS.register}/:code`, async (request, response) => {
    const invitation = await openInvitation(request, request.params.code);
    const offer = registrationOffer.safeParse(request.query);
    // The LMS that frames this is not registered yet. The invitation vouches for it.
    const origins = frameSources([callerOf(request), offer.data?.openid_configuration]);
    allowFraming(response, origins);
    if (!offer.success) {
      throw new Problem(
        'invalid',
        'This address is for your LMS to open. Paste it there, as the set-up page describes.',
      );
    }
    const registration = await registerDynamically(invitation, offer.data);
    allowFraming(response, [...origins, ...registration.origins]);
    sendPage(response, 'message', {
      title: 'Itemwise is registered',
      message: 'Switch it on in your LMS, then go back to the set-up page for the remaining steps.',
      scripts: ['close-registration'],
    });
  });
