import { Command, Option } from 'commander';
import { SITE_KINDS, type SiteKind } from '../../domain/launch.js';
import { jsonOption } from '../options.js';

const load = (): Promise<typeof import('../admin.js')> => import('../admin.js');

const INSTITUTION = ['<institution>', 'its name or id'] as const;
const REGISTRATION = ['<registration>', 'its id, from "itemwise institutions"'] as const;
const PERSON = ['<person>', 'the id that the administrator sees under "All courses"'] as const;

export interface RegisterOptions {
  lms: SiteKind;
  address: string;
  clientId: string;
  deploymentId?: string;
  issuer?: string;
  authUrl?: string;
  tokenUrl?: string;
  jwksUrl?: string;
}

export const adminCommands = [
  new Command('doctor')
    .description('test every connection, and name the steps still missing')
    .addOption(jsonOption)
    .action(async ({ json = false }: { json?: boolean }) => {
      await (await import('../doctor.js')).doctor(json);
    }),
  new Command('invite')
    .description("print the address of a set-up page for an institution's LMS administrator")
    .argument(...INSTITUTION)
    .action(async (institution: string) => (await load()).printInvitation(institution)),
  new Command('register')
    .description('register an LMS by hand, or change its registration')
    .argument(...INSTITUTION)
    .addOption(
      new Option('--lms <kind>', '"canvas" is hosted by Instructure')
        .choices(Object.keys(SITE_KINDS))
        .makeOptionMandatory(),
    )
    .requiredOption('--address <url>', "the school's own address for its LMS")
    .requiredOption('--client-id <id>', "the tool's client id there")
    .option('--deployment-id <id>', 'left out, it is taken from the first launch in a course')
    .option('--issuer <url>', 'if not the standard one')
    .option('--auth-url <url>', 'if not the standard one')
    .option('--token-url <url>', 'if not the standard one')
    .option('--jwks-url <url>', 'if not the standard one')
    .action(async (institution: string, options: RegisterOptions) =>
      (await load()).register(institution, options),
    ),
  new Command('institutions')
    .description('list institutions with their registrations, deployments and grants')
    .action(async () => (await load()).printInstitutions()),
  new Command('approve')
    .description('accept launches from another deployment')
    .argument(...REGISTRATION)
    .argument('<deployment>', 'the id that the refused launch shows')
    .action(async (id: string, deployment: string) => (await load()).approve(id, deployment)),
  new Command('unregister')
    .description("refuse a registration's launches; quizzes and grades are kept")
    .argument(...REGISTRATION)
    .action(async (id: string) => (await load()).remove(id)),
  new Command('grant')
    .description("let an LMS administrator read reports across an institution's courses")
    .argument(...INSTITUTION)
    .argument(...PERSON)
    .action(async (where: string, who: string) => (await load()).grant(where, who)),
  new Command('revoke')
    .description('withdraw a grant')
    .argument(...INSTITUTION)
    .argument(...PERSON)
    .action(async (where: string, who: string) => (await load()).revokeGrant(where, who)),
  new Command('rotate-key')
    .description("replace Itemwise's signing key, with an overlap in which both are published")
    .option('--now', 'for a leaked key: withdraw the old ones at once')
    .action(async ({ now = false }: { now?: boolean }) => (await load()).rotateKey(now)),
];
