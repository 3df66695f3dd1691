import type { JWK } from 'jose';

export type Kind = 'canvas' | 'moodle';
export type Role = 'teacher' | 'assistant' | 'designer' | 'observer' | 'student' | 'testStudent';
export type PrivacyLevel = 'public' | 'name_only' | 'email_only' | 'anonymous';

/** A Canvas root account, or the one Moodle site. */
export interface School {
  id: string;
  name: string;
  guid: string;
}

export interface Person {
  /** The id in the LMS's own API. */
  id: string;
  /** The id in LTI messages. */
  sub: string;
  schoolId: string;
  name?: string;
  email?: string;
  admin: boolean;
  /** An IANA name. Without one the person follows the server's zone. */
  timezone?: string;
}

export interface Enrolment {
  personId: string;
  role: Role;
  suspended: boolean;
  /** Canvas: without one, it is in the course's default section. */
  sectionId?: string;
  /** Canvas: "Can interact with users in their section only". */
  sectionOnly?: boolean;
}

export interface Course {
  /** The id in the LMS's own API. */
  id: string;
  /** The id in LTI messages. */
  contextId: string;
  schoolId: string;
  title: string;
  label: string;
  /** HTML. Moodle calls it the summary. */
  syllabus: string;
  published: boolean;
  concluded: boolean;
  /** Context ids of the courses it was copied from, newest first. */
  history: string[];
  /** The folder on disk that it mirrors. */
  folder?: string;
  /** Whether Moodle's service account has a role here. */
  serviceAccess: boolean;
  enrolments: Enrolment[];
  sections: Section[];
  contents: Content[];
  activities: Activity[];
  columns: Column[];
}

/** A Canvas module or a Moodle section. */
export interface Section {
  id: string;
  name: string;
  hidden: boolean;
  unlockAt?: string;
  /** Unpublishes the Canvas folder that holds its files. The files themselves do not show it. */
  folderLocked?: boolean;
}

/** Named bytes, held in the record or read from disk when asked for. */
export interface Part {
  id: string;
  name: string;
  source: { base64: string; modifiedAt: string } | { path: string };
  hidden: boolean;
  /** Downloading it gives a login page with status 200. */
  loginPage: boolean;
}

export interface Content extends Part {
  /** Canvas has only the first three; it shows a label or a URL as a module item. */
  kind: 'file' | 'page' | 'assignment' | 'label' | 'url' | 'book' | 'folder';
  sectionId?: string;
  /** Unpublished in Canvas; restricted to a group in Moodle. */
  locked: boolean;
  unlockAt?: string;
  lockAt?: string;
  /** A Canvas page made in the block editor, which has no `body`. */
  blockEditor?: boolean;
  /** A Canvas page that is assigned to some students only. */
  forSomeOnly?: boolean;
  /** A Canvas assignment that stands for a quiz. */
  quiz?: 'classic' | 'new';
  /** A book's chapters, a folder's files or an assignment's attachments. */
  parts: Part[];
}

/** A Canvas assignment that a tool made or that launches one, or a Moodle external tool activity. */
export interface Activity {
  id: string;
  /** The LTI resource link id. A bare Canvas gradebook column has none. */
  linkId?: string;
  clientId: string;
  title: string;
  description: string;
  url?: string;
  custom: Record<string, string>;
  published: boolean;
  newWindow: boolean;
  unlockAt?: string;
  dueAt?: string;
  lockAt?: string;
  allowedAttempts?: number;
  /** Canvas's dates for single students, by their ids. */
  overrides?: Record<string, Pick<Activity, 'unlockAt' | 'dueAt' | 'lockAt'>>;
}

/** A line item. */
export interface Column {
  id: string;
  clientId: string;
  activityId?: string;
  /** Made by the LMS with its activity, and not by the tool's own request. */
  coupled: boolean;
  label: string;
  scoreMaximum: number;
  resourceId?: string;
  tag?: string;
  submissionReview?: object;
  locked: boolean;
  /** In Canvas, any score above zero then earns full points. */
  passFail?: boolean;
  /** Moodle accepts scores for such a column and stores none. */
  textOnly: boolean;
  /** By person id. */
  grades: Record<string, Grade>;
}

export interface Grade {
  /** What the gradebook shows, in the column's points. */
  score: number | null;
  /** Canvas's record for the tool: the last score that was posted or typed, and the tool's scale. */
  result?: { id: string; score: number | null; maximum: number | null };
  /** The time that a later score must not precede. */
  timestamp?: string;
  comments: string[];
  /** Only Canvas counts attempts and lateness. */
  attempts: number;
  submittedAt?: string;
  late: boolean;
  overridden: boolean;
  /** A teacher changed it last. In Canvas, changing the column's points counts too. */
  byTeacher?: boolean;
  excused?: boolean;
  awaitsMarking?: boolean;
  locked: boolean;
  /** What Canvas's grader view launches. */
  reviewUrl?: string;
}

export interface Placement {
  placement: string;
  label?: string;
  url?: string;
  custom?: Record<string, string>;
  visibility?: string;
}

export interface Tool {
  clientId: string;
  name: string;
  loginUrl: string;
  launchUrl: string;
  jwksUrl?: string;
  jwk?: JWK;
  redirectUris: string[];
  custom: Record<string, string>;
  scopes: string[];
  privacyLevel: PrivacyLevel;
  /** False for a Canvas key that is off, and a Moodle tool that is Pending. */
  enabled: boolean;
  /** Whether Moodle offers it when a teacher adds an activity. */
  inChooser: boolean;
  placements: Placement[];
  deployments: { id: string; schoolId: string }[];
  apiKey?: ApiKey;
}

/** Canvas's second developer key, for its REST API. */
export interface ApiKey {
  id: string;
  secret: string;
  redirectUri: string;
  /** Empty for a key that does not enforce scopes. */
  scopes: string[];
  allowIncludes: boolean;
}

/** One person's consent to a Canvas API key. */
export interface Grant {
  keyId: string;
  personId: string;
  scopes: string[];
  refreshToken: string;
  accessToken: string;
  expiresAt: number;
}

export interface ServiceToken {
  clientId: string;
  scopes: string[];
  expiresAt: number;
}

/** Everything that survives a restart. Plain JSON. */
export interface State {
  lastId: number;
  /** Private keys, the one in use first. */
  keys: JWK[];
  schools: School[];
  people: Person[];
  courses: Course[];
  tools: Tool[];
  grants: Grant[];
  serviceTokens: Record<string, ServiceToken>;
  /** The port of Canvas's shared host, which a tool may have kept from registering. */
  sharedPort?: number;
  /** The token of Moodle's web service account. */
  webServiceToken?: { value: string; expired: boolean };
  sample: {
    courseIds: string[];
    instructorId: string;
    assistantId: string;
    adminId: string;
    studentIds: string[];
    term?: TermProgress;
  };
}

/** How far the class has come through the term that it sits in the second sample course. */
export interface TermProgress {
  done: number;
  of: number;
  /** Why it stopped. */
  fault?: string;
}
