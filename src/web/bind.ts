import { once } from 'node:events';
import type { Server } from 'node:http';
import { messageOf, Problem } from '../domain/problem.js';

/** Listens, or says which setting to change. */
export async function bind(
  server: Server,
  host: string,
  port: number,
  setting: string,
): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new Problem(
      'conflict',
      `Cannot listen on port ${port} (${messageOf(error)}). Stop what is using it, perhaps another Itemwise, or set ${setting}.`,
    );
  }
}
