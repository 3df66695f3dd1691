import { Router } from 'express';
import { storageRoutes } from './canvas/files.js';
import { Browser } from './client/browser.js';
import { controlsOf, type Controls } from './controls.js';
import { ServiceCalls, type FaultPlan, type LoggedRequest } from './faults.js';
import { flavourOf } from './flavours.js';
import { publicKeys, rotateKey } from './lti/keys.js';
import { pageRoutes } from './pages/index.js';
import { createApp, Listeners } from './server.js';
import { Settings } from './settings.js';
import { nextId, randomHex, type Site } from './site.js';
import { enrol, firstSchool, unenrol } from './world/people.js';
import type { Course, Kind, School, State, Tool } from './world/records.js';
import { addSamples, mirrorFolder, sampleOf, type Sample } from './world/samples.js';
import { openStorage } from './world/storage.js';

export interface SandboxOptions {
  kind: Kind;
  /** 0 takes any free port. */
  port?: number;
  /** A server on which state and keys survive a restart, in the database `itemwise-sandbox`. */
  mongoUri?: string;
  /** A folder whose files become a course, listed first. */
  courseFolder?: string;
}

/** See docs/sandbox.md. Its records are live: assigning to one changes the LMS. */
export interface Sandbox extends Controls {
  kind: Kind;
  url: string;
  sample: Sample;
  settings: Settings;
  readonly tools: Tool[];
  readonly courses: Course[];
  requests: LoggedRequest[];
  enrol: typeof enrol;
  unenrol: typeof unenrol;
  /** Another Canvas customer: the same issuer and keys, on a host of its own. */
  addSchool(details?: { name?: string }): Promise<School>;
  injectFaults(plan: FaultPlan | null): void;
  browser(options?: { cookies?: boolean }): Browser;
  close(): Promise<void>;
}

const emptyState = (): State => ({
  lastId: 1,
  keys: [],
  schools: [],
  people: [],
  courses: [],
  tools: [],
  grants: [],
  serviceTokens: {},
  sample: { courseIds: [], instructorId: '', assistantId: '', adminId: '', studentIds: [] },
});

function newSchool(site: Site, name: string): School {
  const guid = site.kind === 'canvas' ? `${randomHex(40)}:canvas-lms` : randomHex(32);
  const school = { id: nextId(site), name, guid };
  site.state.schools.push(school);
  return school;
}

/** Starts a small LMS on 127.0.0.1 that speaks LTI 1.3 as Canvas or as Moodle does. */
export async function startSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { kind, port, mongoUri, courseFolder } = options;
  const storage = mongoUri ? await openStorage(mongoUri, kind) : undefined;
  const state = storage?.saved ?? emptyState();
  const settings = new Settings();
  const site: Site = {
    kind,
    state,
    settings,
    url: '',
    sharedOrigin: '',
    filesOrigin: '',
    origins: new Map(),
    tickets: new Map(),
  };
  const flavour = flavourOf(site);
  const calls = new ServiceCalls();
  const listeners = new Listeners();
  const changed = (): void => storage?.save(state);
  const close = async (): Promise<void> => {
    await listeners.close();
    await storage?.close(state);
  };

  const watch = Router().use(calls.middleware(flavour.servicePaths), (_, response, next) => {
    response.once('close', changed);
    next();
  });
  const keys = Router().get(flavour.paths.jwks, (_, response) => response.json(publicKeys(site)));
  const app = createApp(watch, flavour.routes(site), keys, pageRoutes(site));

  try {
    if (!storage?.saved) {
      newSchool(site, 'Sample University');
      addSamples(site);
      await rotateKey(site);
    }
    const first = courseFolder ? mirrorFolder(site, courseFolder) : sampleOf(site).course;
    state.courses = [...new Set([first, ...state.courses])];
    site.url = await listeners.open(app, port);
    for (const school of state.schools) {
      site.origins.set(
        school.id,
        school === firstSchool(site) ? site.url : await listeners.open(app),
      );
    }
    if (kind === 'canvas') {
      site.sharedOrigin = await listeners
        .open(app, state.sharedPort)
        .catch(() => listeners.open(app));
      state.sharedPort = Number(new URL(site.sharedOrigin).port);
      site.filesOrigin = await listeners.open(createApp(watch, storageRoutes(site)));
    }
  } catch (error) {
    await close();
    throw error;
  }
  changed();

  return {
    ...controlsOf(site, changed),
    ...{ kind, settings, enrol, unenrol, close },
    url: site.url,
    sample: sampleOf(site),
    requests: calls.log,
    get tools() {
      return state.tools;
    },
    get courses() {
      return state.courses;
    },
    async addSchool({ name = `Sample College ${state.schools.length}` } = {}) {
      if (kind === 'moodle')
        throw new Error('A Moodle site is one school. Start a second sandbox.');
      const school = newSchool(site, name);
      site.origins.set(school.id, await listeners.open(app));
      return school;
    },
    injectFaults: (plan) => calls.inject(plan),
    browser: (browserOptions) => new Browser(browserOptions),
  };
}
