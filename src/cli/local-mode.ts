import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { makeDataFolder } from '../plumbing/data-folder.js';
import { freePort } from '../plumbing/ports.js';
import { parseVariables, variables } from '../plumbing/settings.js';

const localSchema = z.object({ secret: z.string(), port: z.number(), sandboxPort: z.number() });

export interface LocalMode {
  /** The settings that local mode fills in. */
  env: NodeJS.ProcessEnv;
  sandboxPort: number;
}

/**
 * A secret and two ports, chosen at the first run and kept: stored launches and grade
 * addresses name the ports, and the secret opens the stored keys.
 */
export async function localMode(folder: string): Promise<LocalMode> {
  const given = parseVariables(variables.pick({ PORT: true }), process.env);
  const file = join(folder, 'local.json');
  if (!existsSync(file)) {
    const port = await freePort(given.PORT);
    const sandboxPort = await freePort(port + 1);
    const secret = randomBytes(32).toString('hex');
    await makeDataFolder(folder);
    await writeFile(file, JSON.stringify({ secret, port, sandboxPort }), { mode: 0o600 });
  }
  const kept = localSchema.parse(JSON.parse(await readFile(file, 'utf8')));
  const port = process.env.PORT ? given.PORT : kept.port;
  return {
    // The tool is on localhost and the sandbox on 127.0.0.1, so that framing is cross-site.
    env: {
      PUBLIC_URL: `http://localhost:${port}`,
      PORT: String(port),
      HOST: '127.0.0.1',
      ITEMWISE_SECRET: kept.secret,
      ALLOW_PRIVATE_ADDRESSES: 'true',
      LOG_LEVEL: process.env.LOG_LEVEL || 'warn',
    },
    sandboxPort: kept.sandboxPort,
  };
}
