import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, before, beforeEach } from 'node:test';
import { CANVAS_SCOPES } from '#itemwise/lms/content/requirements';
import { toolConfiguration } from '#itemwise/lms/tool';
import { unseal } from '#itemwise/plumbing/secrets';
import { registerPlatform } from '#itemwise/workflows/install/register';
import { pullMaterials } from '#itemwise/workflows/materials/pull';
import { z } from 'zod';
import { startStack } from '../../support/stack.js';
import { upload } from '../../support/upload.js';

const TOPICS = 'glaciers volcanoes rivers deserts caves reefs deltas dunes faults tides'.split(' ');
let written = 0;

/** A paragraph that no other call gives, so that no two files count as copies. */
export function prose() {
  const words = Array.from({ length: 14 }, (_, n) => `${TOPICS[n % TOPICS.length]}${written}x${n}`);
  written++;
  return `The survey recorded ${words.join(' ')} along the coast.`;
}

/** The tool in this process, with a sandbox of each kind that has only the published scopes. */
export function useSite(...kinds) {
  const site = {};
  before(async () => {
    Object.assign(site, await startStack({ worker: false }));
    for (const kind of kinds) {
      const lms = await site.addLms(kind);
      site[kind] = Object.assign(lms, { defaults: structuredClone(lms.settings) });
    }
  });
  beforeEach(async () => {
    for (const lms of kinds.map((kind) => site[kind])) {
      Object.assign(lms.settings, structuredClone(lms.defaults));
      lms.injectFaults(null);
      await install(lms);
      if (lms.kind === 'canvas') lms.tools[0].apiKey.allowIncludes = true;
    }
  });
  after(() => site.close());
  return site;
}

export function install(lms, overrides = {}) {
  const configuration = toolConfiguration();
  const scopes = [...configuration.scopes, ...CANVAS_SCOPES];
  lms.installed = lms.installTool({ ...configuration, scopes });
  const institution = { id: lms.institutionId, name: 'Test University' };
  return registerPlatform({ institution, lms: lms.kind, ...lms.installed, ...overrides });
}

export async function approve(page, person) {
  const consent = await page.follow('#connect');
  return consent.submit('#authorize', { person: person.id });
}

/** A person who has launched the tool from a course. */
export async function visit(lms, course, person) {
  const landing = await lms.launch({ person, course });
  const [base, token] = /^.*?\/s\/([^/]+)/.exec(landing.url);
  const actor = unseal('session', token, z.looseObject({}));
  const open = (path) => landing.browser.open(base + path);
  const rows = async () => rowsOf(await open('/materials/picker'));
  const pull = async (titles, options) => {
    const ids = (await rows())
      .filter((row) => (titles ? titles.includes(row.title) : row.ticked))
      .map(({ id }) => id);
    return pullMaterials(actor, ids, options);
  };
  const uploadMaterials = async (files) => {
    const reply = await upload(`${base}/materials/upload`, files);
    return { status: reply.status, html: await reply.text() };
  };
  return { actor, base, open, rows, pull, upload: uploadMaterials };
}

/** A new course with a new teacher, who in Canvas has given consent unless told not to. */
export async function newCourse(lms, { connect = true } = {}) {
  const course = lms.addCourse({ title: 'Geology' });
  const teacher = lms.addPerson({ name: 'Test Teacher' });
  lms.enrol(course, teacher, 'teacher');
  const visitor = await visit(lms, course, teacher);
  if (connect && lms.kind === 'canvas') await approve(await visitor.open('/materials'), teacher);
  const section = (name, details) => Object.assign(lms.addSection(course, { name }), details);
  const add = (name, details) => lms.addContent(course, { name, body: prose(), ...details });
  return { course, teacher, section, add, ...visitor };
}

export function rowsOf(page) {
  return [...page.document.querySelectorAll('.materials .tick')].map((row) => ({
    group: row.closest('details').querySelector('strong').textContent,
    title: row.querySelector('bdi').textContent,
    id: row.querySelector('input')?.getAttribute('value'),
    ticked: row.querySelector('input[checked]') !== null,
    marks: [...row.querySelectorAll('.badge')].map((badge) => badge.textContent),
    reason: row.querySelector('.reason')?.textContent,
  }));
}

export const byTitle = (rows) => Object.fromEntries(rows.map((row) => [row.title, row]));
export const pathsOf = (list) => list.map(({ path }) => path);
export const fromNow = (ms) => new Date(Date.now() + ms).toISOString();

/** The calls that the LMS gets while an action runs. */
export async function callsDuring(lms, pattern, action) {
  lms.requests.length = 0;
  await action();
  return lms.requests.filter(({ url }) => pattern.test(url));
}

/** A loopback server for one test. `answer` gives `{ status, headers, body }`. */
export async function serve(t, answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams((await request.toArray()).join('')));
    const call = { url: request.url, method: request.method, headers: request.headers, form };
    calls.push(call);
    const { status = 200, headers, body = '' } = await answer(call);
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, calls };
}
