export const LMS_NAMES = { canvas: 'Canvas', moodle: 'Moodle' } as const;
export type LmsKind = keyof typeof LMS_NAMES;
export const LMS_KINDS = Object.keys(LMS_NAMES) as LmsKind[];

/** The kinds of site that an administrator can register by hand. */
export const SITE_KINDS = {
  canvas: { lms: 'canvas', hosted: true, label: 'Canvas, hosted by Instructure' },
  'canvas-self-hosted': { lms: 'canvas', hosted: false, label: 'Canvas, self-hosted' },
  moodle: { lms: 'moodle', hosted: false, label: 'Moodle' },
} as const;
export type SiteKind = keyof typeof SITE_KINDS;

/** A person's place in one course. `none` is an admin who is not enrolled, or a visitor. */
export const ROLES = [
  'teacher',
  'assistant',
  'designer',
  'student',
  'test-student',
  'observer',
  'none',
] as const;
export type Role = (typeof ROLES)[number];

export const isStaff = (role: Role): boolean => seesGrades(role) || role === 'designer';
export const seesGrades = (role: Role): boolean => role === 'teacher' || role === 'assistant';
export const STAFF_ROLES = ROLES.filter(isStaff);
export const takesQuizzes = (role: Role): boolean => role === 'student' || role === 'test-student';
export const countsInStatistics = (role: Role): boolean =>
  !isStaff(role) && role !== 'test-student';

/** The limits that the LMS sets on an assignment for the person launching. Moodle passes none. */
export interface LmsLimits {
  opensAt: Date | null;
  dueAt: Date | null;
  closesAt: Date | null;
  attempts: number | null;
}

/** The sections of a course that a person is in, and whether the LMS limits them to those. */
export interface Sections {
  sectionIds: string[];
  sectionsOnly: boolean;
}

/** Every id in a launch is an opaque string. */
export interface LaunchCourse {
  lmsId: string;
  /** The course's id in the LMS's own API. */
  apiId: string | null;
  title: string;
  /** The courses it was copied from, newest first, as `lmsId`s. */
  history: string[];
  timeZone: string | null;
  lineItemsUrl: string | null;
  rosterUrl: string | null;
  /** The grade service scopes that this launch was granted. */
  scopes: string[];
}

export interface LaunchLink {
  lmsId: string;
  title: string;
  /** As the link claims it. Teachers can edit links, so it proves no right to the quiz. */
  quizId: string;
  /** The id came from the address alone, which in Canvas a student can choose too. */
  fromAddress: boolean;
  lineItemUrl: string | null;
  limits: LmsLimits;
}

export type LaunchTarget =
  /** A course or account menu entry, or an activity that names no quiz. */
  | { kind: 'home' }
  /** Deep Linking. `ticket` is the id under which the LMS's request is kept. */
  | { kind: 'picker'; ticket: string }
  /** `reviewOf` is the LMS id of the student whose work a gradebook or grader view asks for. */
  | { kind: 'quiz'; link: LaunchLink; reviewOf: string | null }
  /** Canvas's grader view, which comes with no link. Anyone can choose both ids. */
  | { kind: 'review'; quizId: string; reviewOf: string };

/** A verified launch, with every Canvas and Moodle difference already resolved. */
export interface Launch {
  institutionId: string;
  registrationId: string;
  lms: LmsKind;
  issuer: string;
  person: { lmsId: string; apiId: string | null; name: string | null };
  role: Role;
  /** An administrator anywhere in the LMS, which alone grants nothing. */
  isAdmin: boolean;
  /** An administrator is acting as this person. */
  masquerading: boolean;
  /** Null if the LMS does not say. Staff can edit what a link says, so that is `editable`. */
  sections: (Sections & { editable: boolean }) | null;
  /** Null for a launch from the account menu. */
  course: LaunchCourse | null;
  target: LaunchTarget;
  /** The origins that may frame its pages. Empty if they cannot be listed, and then any may. */
  frameOrigins: string[];
}
