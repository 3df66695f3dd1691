import { once } from 'node:events';
import { createServer } from 'node:http';
import { messageOf, Problem } from '../domain/problem.js';
import { settings } from '../plumbing/settings.js';
import { createApp } from './app.js';

const LAST_REQUESTS_MS = 5000;

/** Serves the pages. Resolves to a way to stop that lets requests under way finish. */
export async function listen(): Promise<() => Promise<void>> {
  const { HOST, PORT } = settings();
  // Longer than a proxy's idle time, so that it never sends a save down a closing connection.
  const server = createServer({ keepAliveTimeout: 125_000 }, await createApp());
  try {
    await once(server.listen(PORT, HOST), 'listening');
  } catch (error) {
    throw new Problem(
      'conflict',
      `Cannot listen on port ${PORT} (${messageOf(error)}). Stop what is using it, perhaps another Itemwise, or set PORT.`,
    );
  }
  return async () => {
    const impatience = setTimeout(() => server.closeAllConnections(), LAST_REQUESTS_MS);
    await once(server.close(), 'close');
    clearTimeout(impatience);
  };
}
