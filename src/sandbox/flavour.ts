import type { Router } from 'express';
import type { AutoForm, Launch } from './lti/launch.js';
import type { Site } from './site.js';
import type { Column, Course } from './world/records.js';

/** What the rest of the sandbox needs to know of Canvas or of Moodle. */
export interface Flavour {
  paths: { auth: string; token: string; jwks: string; configuration: string };
  /** The paths that a tool calls server to server. */
  servicePaths: RegExp;
  issuer(site: Site): string;
  lineItemUrl(site: Site, course: Course, column: Column): string;
  /** The form that starts a launch at the tool's login address. */
  loginForm(site: Site, launch: Launch): AutoForm;
  routes(site: Site): Router;
}
