// The tool's pages on a real database, with no LMS registered until a test connects one.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after } from 'node:test';
import { toolConfiguration } from '#itemwise/lms/tool';
import { newId } from '#itemwise/plumbing/ids';
import { startSandbox } from '#itemwise/sandbox/index';
import { loadCourse } from '#itemwise/store/courses';
import { createApp } from '#itemwise/web/app';
import { registerPlatform } from '#itemwise/workflows/install/register';
import { openDatabase } from '../support/database.js';
import { sessionOf } from '../support/session.js';

const sandboxes = [];

/** `tool.onRequest` may be set to see or alter each request before the app does. */
export async function startTool() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://localhost:${server.address().port}`;
  const database = await openDatabase({ PUBLIC_URL: url });
  const tool = { url, server, env: database.env, app: await createApp(), onRequest: null };
  server.on('request', (request, response) => {
    tool.onRequest?.(request, response);
    tool.app(request, response);
  });
  after(async () => {
    await Promise.all(sandboxes.splice(0).map((lms) => lms.close()));
    server.close().closeAllConnections();
    await database.close();
  });
  return tool;
}

export const newInstitution = () => ({ id: newId(), name: `College ${newId()}` });

export async function startLms(kind, settings = {}) {
  const lms = await startSandbox({ kind });
  Object.assign(lms.settings, settings);
  sandboxes.push(lms);
  return lms;
}

/** An LMS that is registered for an institution of its own. */
export async function connectLms(kind, details = {}, settings = {}) {
  const lms = await startLms(kind, settings);
  const institution = newInstitution();
  const installed = lms.installTool(toolConfiguration(institution.id));
  const registration = await registerPlatform({ institution, lms: kind, ...installed, ...details });
  return { lms, institution, installed, registration, ...lms.sample };
}

export { sessionOf };

export const courseOf = (page) => loadCourse(sessionOf(page));

export function assertRefused(page, status, words) {
  assert.match(page.text, words);
  assert.equal(page.status, status);
  assert.doesNotMatch(page.url, /\/s\//);
}
