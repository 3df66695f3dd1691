// The tests behind `itemwise doctor` and the set-up page. Each makes the real call.
import { z } from 'zod';
import { Model } from '../../authoring/model/model.js';
import { LMS_NAMES } from '../../domain/launch.js';
import { messageOf, Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { testContentAccess } from '../../lms/content/check-access.js';
import { downloadKeys } from '../../lms/launch/platform-keys.js';
import { profileOf } from '../../lms/profiles/index.js';
import { SCOPES } from '../../lms/scopes.js';
import { foreignHostFault } from '../../lms/service-client.js';
import { requestServiceToken, ScopeRefused } from '../../lms/service-tokens.js';
import { PATHS, publicUrl } from '../../lms/tool.js';
import { database } from '../../plumbing/database.js';
import { modelSettings } from '../../plumbing/model-settings.js';
import { Courses, type Course } from '../../store/courses.js';
import { openContentAccess, type Registration } from '../../store/registrations.js';
import { signingKey } from '../../store/signing-keys.js';

export interface Check {
  name: string;
  /** `to do` is a step not taken yet; `fails` is one that was, and does not work. */
  state: 'works' | 'to do' | 'fails';
  message: string;
}

type Finding = string | { toDo: string };

async function check(name: string, test: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    const found = await test();
    return typeof found === 'string'
      ? { name, state: 'works', message: found }
      : { name, state: 'to do', message: found.toDo };
  } catch (error) {
    return { name, state: 'fails', message: messageOf(error) };
  }
}

async function testDatabase(): Promise<Finding> {
  const { version } = await database().admin().serverInfo();
  return `MongoDB ${String(version)} answers.`;
}

async function testPublicAddress(): Promise<Finding> {
  const url = publicUrl(PATHS.keys);
  const { kid } = await signingKey();
  const advice = 'Check that Itemwise is running, and that PUBLIC_URL and your proxy lead to it.';
  try {
    if ((await downloadKeys(url)).has(kid)) return `${url} serves this installation's signing key.`;
  } catch (error) {
    // From inside its own network a server's name often leads to an address that it may not call.
    if (error instanceof Problem && error.kind === 'forbidden') {
      return {
        toDo: `Check that ${url} opens over HTTPS from outside. It cannot be tried from here.`,
      };
    }
    throw new Problem('upstream', `${messageOf(error)} ${advice}`);
  }
  throw new Problem('upstream', `${url} serves the keys of another installation. ${advice}`);
}

const MODEL_PATIENCE_MS = 60_000;

async function testModel(): Promise<Finding> {
  const settings = modelSettings();
  if (settings === null) {
    return 'None is configured, so questions come from the definition writer.';
  }
  const signal = AbortSignal.timeout(MODEL_PATIENCE_MS);
  const task = {
    name: 'connection_test',
    instructions: 'This is a connection test. Answer that you are ready.',
    reply: z.object({ ready: z.boolean() }),
    replyTokens: 50,
  };
  try {
    await new Model(settings, { signal }).askerFor(0)(task, 'Are you ready?');
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new Problem('upstream', `${settings.name} did not answer a short test within a minute.`);
  }
  return `${settings.name} answers in the format that Itemwise needs.`;
}

/** What every institution depends on. */
export function checkInstallation(): Promise<Check[]> {
  return Promise.all([
    check('Database', testDatabase),
    check('Public address', testPublicAddress),
    check('Model', testModel),
  ]);
}

/** The services that are refused. It throws if the LMS gives no tokens at all. */
async function refusedScopes(registration: Registration): Promise<string[]> {
  const key = await signingKey();
  const refusals: string[] = [];
  for (const scope of Object.values(SCOPES)) {
    await requestServiceToken(registration, key, scope).catch((error: unknown) => {
      if (!(error instanceof ScopeRefused)) throw error;
      refusals.push(error.message);
    });
  }
  return refusals;
}

function testLaunch(registration: Registration, course: Course | null): Finding {
  if (course === null) return { toDo: profileOf(registration.lms).advice.firstLaunch };
  const fault = course.lineItemsUrl && foreignHostFault(registration, course.lineItemsUrl);
  if (fault) throw new Problem('conflict', fault);
  return 'Itemwise has been opened from a course.';
}

async function testContent(registration: Registration, course: Course | null): Promise<Finding> {
  const access = openContentAccess(registration);
  const { credential } = profileOf(registration.lms).content;
  if (access === null) {
    return {
      toDo: `Enter the ${credential} on the set-up page. Until then instructors upload their files.`,
    };
  }
  const fault = await testContentAccess(access, course?.apiId ?? undefined);
  if (fault !== null) throw new Problem('upstream', fault);
  return `The ${credential} works.`;
}

/** One LMS's connections, in the order in which an administrator sets them up. */
export async function checkRegistration(registration: Registration): Promise<Check[]> {
  const { institutionId, id: registrationId, jwksUrl } = registration;
  const lms = LMS_NAMES[registration.lms];
  const course = await Courses.findOne({ institutionId, registrationId }).sort({ _id: -1 }).lean();
  const refused = refusedScopes(registration);
  return Promise.all([
    check(`${lms}'s keys`, async () => {
      return `Itemwise read ${counted((await downloadKeys(jwksUrl)).size, 'key')} from ${jwksUrl}.`;
    }),
    check('First launch', () => testLaunch(registration, course)),
    check('Service token', async () => {
      await refused;
      return `${lms} reads Itemwise's keys and accepts its signature.`;
    }),
    check('Grades and roster', async () => {
      const refusals = await refused.catch(() => null);
      if (refusals === null) return { toDo: 'These can be tested once there is a service token.' };
      if (refusals.length > 0) throw new Problem('upstream', refusals.join(' '));
      return 'Every service that Itemwise needs is allowed.';
    }),
    check('Course content', () => testContent(registration, course)),
  ]);
}
