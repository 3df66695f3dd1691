import { z } from 'zod';
import { LMS_NAMES } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';
import { platformAt, siteAddress } from '../lms/install/addresses.js';
import { webUrl } from '../lms/launch/claims.js';
import { profileOf } from '../lms/profiles/index.js';
import { publicUrl, toolConfiguration } from '../lms/tool.js';
import type { Registration } from '../store/registrations.js';
import { rotateSigningKey } from '../store/signing-keys.js';
import {
  institutionNamed,
  listInstitutions,
  loadInstitution,
  loadRegistration,
  setReportViewer,
} from '../workflows/install/institutions.js';
import { INVITATION_DAYS, invite } from '../workflows/install/invitations.js';
import {
  approveDeployment,
  refuseIfTaken,
  registerPlatform,
  registrationLike,
} from '../workflows/install/register.js';
import {
  grantOf,
  launchesOf,
  revoke,
  SIGNING_KEYS,
  type Access,
} from '../workflows/install/revocations.js';
import { receiptOf } from '../workflows/privacy/receipts.js';
import type { RegisterOptions } from './commands/admin.js';
import { describeReceipt, keepReceipts } from './kept-receipts.js';
import { withServices } from './services.js';

export const NO_INSTITUTIONS =
  'No LMS is registered. Run: itemwise invite "Name of the institution"';

export const describeRegistration = ({ lms, apiBaseUrl, clientId }: Registration): string =>
  `${LMS_NAMES[lms]} at ${apiBaseUrl}, client id ${clientId}`;

/** Runs a command on the database and prints the lines that it gives. */
async function print(command: () => Promise<string[]>): Promise<void> {
  console.log((await withServices(command)).join('\n'));
}

async function revokeWithReceipt(access: Access): Promise<string[]> {
  const receipt = receiptOf(await revoke(access));
  await keepReceipts();
  return describeReceipt(receipt);
}

export const printInvitation = (nameOrId: string): Promise<void> =>
  print(async () => {
    const institution = await institutionNamed(nameOrId);
    const which = institution.isNew ? 'a new institution' : 'which keeps its quizzes and grades';
    return [
      `Send this to the LMS administrator of ${institution.name} (${which}).`,
      `It registers one LMS, and works for ${INVITATION_DAYS} days.`,
      publicUrl(`/setup/${await invite(institution)}`),
    ];
  });

const registerOptions = z.object({
  address: siteAddress,
  clientId: z.string().trim().min(1),
  deploymentId: z.string().trim().optional(),
  issuer: z.string().min(1).optional(),
  authUrl: webUrl.optional(),
  tokenUrl: webUrl.optional(),
  jwksUrl: webUrl.optional(),
});

function describeChange(before: Registration, after: Registration): string[] {
  const { credential } = profileOf(after.lms).content;
  return [
    before.apiBaseUrl !== after.apiBaseUrl && `That address replaces ${before.apiBaseUrl}.`,
    'Its endpoints change only by these flags, and are now:',
    `  --auth-url ${after.authUrl}`,
    `  --token-url ${after.tokenUrl}`,
    `  --jwks-url ${after.jwksUrl}`,
    before.content !== null &&
      after.content === null &&
      `The ${credential} was for the old address, and must be entered again on a set-up page ("itemwise invite").`,
  ].filter((line) => line !== false);
}

export async function register(nameOrId: string, options: RegisterOptions): Promise<void> {
  const { data, error } = registerOptions.safeParse(options);
  if (error) {
    const faults = error.issues.map(({ path, message }) => {
      const flag = path.join('').replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
      return `--${flag}: ${message}`;
    });
    throw new Problem('invalid', faults.join('\n'));
  }
  await print(async () => {
    const institution = await institutionNamed(nameOrId);
    const platform = platformAt(options.lms, data.address, data.clientId);
    await refuseIfTaken(institution.id, platform.apiBaseUrl);
    const stored = await registrationLike(institution.id, { ...platform, ...data });
    const { issuer, authUrl, tokenUrl, jwksUrl } = stored ?? platform;
    const endpoints = { issuer, authUrl, tokenUrl, jwksUrl };
    const registration = await registerPlatform({
      ...platform,
      ...endpoints,
      ...data,
      institution,
    });
    return [
      `Registered for ${institution.name}: ${describeRegistration(registration)}.`,
      ...(stored ? describeChange(stored, registration) : []),
      `Its login address is ${toolConfiguration(institution.id).loginUrl}`,
      'Run "itemwise doctor" to test it.',
    ];
  });
}

export const printInstitutions = (): Promise<void> =>
  print(async () => {
    const lines = (await listInstitutions()).flatMap((institution) => [
      `${institution.name} (${institution.id})`,
      ...institution.registrations.flatMap((registration) => [
        `  registration ${registration.id}: ${describeRegistration(registration)}`,
        ...registration.deploymentIds.map((id) => `    deployment ${id}`),
      ]),
      ...institution.reportViewers.map((id) => `  reports granted to ${id}`),
    ]);
    return lines.length > 0 ? lines : [NO_INSTITUTIONS];
  });

export const approve = (id: string, deploymentId: string): Promise<void> =>
  print(async () => {
    const registration = await approveDeployment(await loadRegistration(id), deploymentId);
    return [`Approved deployment ${deploymentId} of ${describeRegistration(registration)}.`];
  });

export const remove = (id: string): Promise<void> =>
  print(async () => {
    const registration = await loadRegistration(id);
    const receipt = await revokeWithReceipt(launchesOf(registration));
    return [
      `Removed ${describeRegistration(registration)}. Quizzes and grades are kept.`,
      ...receipt,
    ];
  });

export const grant = (nameOrId: string, personId: string): Promise<void> =>
  print(async () => {
    const { name } = await setReportViewer(nameOrId, personId, true);
    return [`${personId} can now read reports across ${name}.`];
  });

export const revokeGrant = (nameOrId: string, personId: string): Promise<void> =>
  print(async () => {
    const { id, name } = await loadInstitution(nameOrId);
    const receipt = await revokeWithReceipt(grantOf(id, personId));
    return [`${personId} can no longer read reports across ${name}.`, ...receipt];
  });

export const rotateKey = (atOnce: boolean): Promise<void> =>
  print(async () => {
    if (atOnce) {
      const receipt = await revokeWithReceipt(SIGNING_KEYS);
      return ['The new key signs from now on, and the old ones are withdrawn.', ...receipt];
    }
    const signsFrom = await rotateSigningKey(false);
    return [`The new key is published, and signs from ${signsFrom.toISOString()}.`];
  });
