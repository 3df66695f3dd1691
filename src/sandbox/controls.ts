import { addJsonKey } from './canvas/registration.js';
import { Browser, type Page } from './client/browser.js';
import { holdLaunch, launch } from './client/launch.js';
import { practise, sitQuiz, startClass, type ClassRun } from './client/simulated-class.js';
import { flavourOf } from './flavours.js';
import { addApiKey, installationOf, installTool, registrationUrl } from './install.js';
import { rotateKey } from './lti/keys.js';
import { expireTokens } from './lti/service-tokens.js';
import { webServiceToken } from './moodle/web-service.js';
import { pathTo } from './pages/viewer.js';
import { originOf, type Site } from './site.js';
import {
  addActivity,
  columnOf,
  courseOf,
  removeActivity,
  setGrade,
  setPoints,
} from './world/activities.js';
import { addContent, changeContent } from './world/content.js';
import { addCourse, addSection, copyCourse, duplicateActivity } from './world/courses.js';
import { addPerson, addStudents } from './world/people.js';
import type {
  Activity,
  Column,
  Course,
  Grade,
  Person,
  TermProgress,
  Tool,
} from './world/records.js';
import { sampleOf } from './world/samples.js';

/** The sandbox's methods, each of which takes the site first. */
const CONTROLS = {
  installTool,
  installation: installationOf,
  addJsonKey,
  addApiKey,
  register: (site: Site, url: string, options: { update?: Tool } = {}): Promise<Page> =>
    new Browser().open(registrationUrl(site, url, options.update)),

  addPerson,
  addStudents,
  addCourse,
  addSection,
  addContent,
  changeContent,
  addActivity,
  removeActivity,
  duplicateActivity,
  copyCourse,

  column: columnOf,
  setGrade,
  setPoints,
  grade: (site: Site, record: Activity | Column, person: Person): Grade | undefined =>
    columnOf(site, record).grades[person.id],
  lineItemUrl: (site: Site, record: Activity | Column): string =>
    flavourOf(site).lineItemUrl(site, courseOf(site, record), columnOf(site, record)),

  rotateKey,
  expireTokens,
  webServiceToken,
  revokeGrants: (site: Site): void => void (site.state.grants = []),

  launch,
  holdLaunch,
  simulateClass: (site: Site, activity: Activity): Promise<ClassRun> =>
    startClass(site, activity, sampleOf(site).instructor).finished,
  sitQuiz,
  practise,
  termProgress: (site: Site): TermProgress | undefined => site.state.sample.term,
  noteTermProgress: (site: Site, term: TermProgress): void => void (site.state.sample.term = term),
  pageUrl: (site: Site, person: Person, course?: Course, activity?: Activity): string =>
    originOf(site, course ?? person) + pathTo(person, course, activity),
};

export type Controls = {
  [Name in keyof typeof CONTROLS]: (typeof CONTROLS)[Name] extends (
    site: Site,
    ...rest: infer Rest
  ) => infer Result
    ? (...rest: Rest) => Result
    : never;
};

/** Binds the methods to a site. `changed` is told of each call. */
export function controlsOf(site: Site, changed: () => void): Controls {
  const bound = Object.entries(CONTROLS).map(([name, control]) => [
    name,
    (...rest: unknown[]): unknown => {
      changed();
      return Reflect.apply(control, undefined, [site, ...rest]);
    },
  ]);
  return Object.fromEntries(bound) as Controls;
}
