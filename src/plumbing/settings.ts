import { z } from 'zod';
import { Problem } from '../domain/problem.js';

const wholeNumber = (least: number, most: number): z.ZodCoercedNumber =>
  z.coerce.number().int().min(least).max(most);

export const timeZoneName = z.string().refine(isTimeZone, 'not a time zone such as Europe/Paris');

function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return true;
  } catch {
    return false;
  }
}

/** Every environment variable but the model's. docs/settings.md is written from these. */
export const variables = z.object({
  PUBLIC_URL: z
    .url({ protocol: /^https?$/ })
    .transform((text) => new URL(text))
    .refine((url) => url.href === `${url.origin}/`, 'give only the scheme, host and port')
    .transform((url) => url.origin)
    .describe('The address at which the LMS and browsers reach Itemwise. Unset means local mode.'),
  ITEMWISE_SECRET: z
    .string()
    .min(32)
    .describe(
      'At least 32 random characters. It encrypts stored keys and tokens, so keep it with your backups and never change it.',
    ),
  MONGODB_URI: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\//, 'must start with mongodb://')
    .optional()
    .describe('The database. Unset, Itemwise starts its own MongoDB in the data folder.'),
  ITEMWISE_DATA: z
    .string()
    .default('.itemwise')
    .describe(
      'The data folder, for the MongoDB that Itemwise starts and for local mode. Unset, and with none here: the last one served from.',
    ),
  ITEMWISE_RECEIPTS: z
    .string()
    .optional()
    .describe(
      "The folder for receipts, which a restore needs. Unset: under the user's own, such as ~/.local/share/itemwise/receipts.",
    ),
  HOST: z.string().default('127.0.0.1').describe('The interface to listen on.'),
  PORT: wholeNumber(1, 65535).default(4100).describe('The port to listen on.'),
  MONITOR_PORT: wholeNumber(1, 65534)
    .optional()
    .describe(
      'The port for metrics and health checks. Under `start`, the worker takes the next one. Unset, there are no metrics.',
    ),
  MONITOR_HOST: z
    .string()
    .default('127.0.0.1')
    .describe('The interface for MONITOR_PORT, which asks for no password.'),
  DRAIN_SECONDS: wholeNumber(0, 300)
    .default(0)
    .describe(
      'How long a web process that is told to stop goes on serving, so that a load balancer sees it is not ready.',
    ),
  SHUTDOWN_SECONDS: wholeNumber(1, 600)
    .default(20)
    .describe('How long work under way then has to finish.'),
  ALLOW_PRIVATE_ADDRESSES: z
    .stringbool()
    .default(false)
    .describe('Lets Itemwise call an LMS on a private or loopback address, or over plain HTTP.'),
  LMS_TIMEOUT_SECONDS: z.coerce
    .number()
    .positive()
    .max(120)
    .default(20)
    .describe('How long to wait for the LMS to answer one call.'),
  TIME_ZONE: timeZoneName
    .default(new Intl.DateTimeFormat().resolvedOptions().timeZone)
    .describe('The zone of the nightly run, and of courses whose LMS names none.'),
  NIGHTLY_HOUR: wholeNumber(0, 23).default(2).describe('The hour at which the nightly run starts.'),
  CALIBRATION_ATTEMPTS: z
    .enum(['first', 'superscore'])
    .default('first')
    .describe("Which answers calibration reads: first attempts, or each student's best by item."),
  COURSE_TOKEN_BUDGET: wholeNumber(0, 1e12)
    .default(3_000_000)
    .describe('Model tokens that one course may use in a calendar month.'),
  INSTITUTION_TOKEN_BUDGET: wholeNumber(0, 1e12)
    .default(100_000_000)
    .describe('Model tokens that one institution may use in a calendar month.'),
  ALLOW_OWN_ASSISTANT: z
    .stringbool()
    .default(true)
    .describe('Lets instructors take a prompt with course text to their own AI assistant.'),
  STUDENT_DATA_DAYS: wholeNumber(30, 36_500)
    .optional()
    .describe(
      "Removes students' data from courses that nobody has opened for this many days (docs/data.md). Unset, nothing is removed.",
    ),
  SMTP_URL: z
    .url({ protocol: /^smtps?$/ })
    .optional()
    .describe(
      'The mail server for digests, such as smtps://user:password@host. Unset, none is offered.',
    ),
  MAIL_FROM: z
    .email()
    .optional()
    .describe("The digests' sender. Unset: itemwise at the host of PUBLIC_URL."),
  LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info')
    .describe('The least severe level to log.'),
});

export type Settings = z.infer<typeof variables>;

/** Parses environment variables, of which an empty one counts as unset. */
export function parseVariables<T>(schema: z.ZodType<T>, env: NodeJS.ProcessEnv): T {
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== ''));
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => {
    const name = String(path[0]);
    return name in given ? `${name}: ${message}` : `${name} is not set`;
  });
  throw new Problem('invalid', `Check your settings (docs/settings.md). ${faults.join('; ')}.`);
}

let current: Settings | undefined;

export function configure(env: NodeJS.ProcessEnv): Settings {
  return (current = parseVariables(variables, env));
}

export function settings(): Settings {
  return current ?? configure(process.env);
}
