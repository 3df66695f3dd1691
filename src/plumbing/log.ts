import { destination, pino, stdTimeFunctions } from 'pino';

/** Fields that classify an error. They are kept only if they are one short word or number. */
const CLASSIFIERS = ['kind', 'code', 'codeName', 'status', 'syscall'];
const FRAME = /^ {4}at .*:\d+:\d+\)?$/;
const MOST_CAUSES = 3;

/**
 * What went wrong and where. The message and other fields are left out: those of database, HTTP
 * and parsing errors quote documents, addresses and replies.
 */
function describeError(error: unknown, depth = 0): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const classifiers = Object.entries(error).filter(
    ([name, value]) => CLASSIFIERS.includes(name) && /^\w{1,40}$/.test(String(value)),
  );
  const lines = (error.stack ?? '').replace(error.message, '').split('\n');
  const hasCause = error.cause !== undefined && depth < MOST_CAUSES;
  return {
    type: error.constructor.name,
    ...Object.fromEntries(classifiers),
    stack: lines.filter((line) => FRAME.test(line)).map((line) => line.trim()),
    cause: hasCause ? describeError(error.cause, depth + 1) : undefined,
  };
}

/** JSON lines on stderr. Log a fixed sentence, `err` and ids: never a URL, token, person or answer. */
export const log = pino(
  {
    level: 'warn',
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describeError },
  },
  destination({ dest: 2, sync: true }),
);
