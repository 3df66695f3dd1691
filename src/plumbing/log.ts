import { destination, pino } from 'pino';

/** JSON lines on stderr. Log ids and causes only: never a URL, token, name or answer. */
export const log = pino(
  {
    level: 'warn',
    // Errors from HTTP and database clients carry requests and documents as extra fields.
    serializers: { err: (error: unknown) => (error instanceof Error ? error.stack : error) },
  },
  destination({ dest: 2, sync: true }),
);
