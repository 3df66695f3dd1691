import type { Role } from '../domain/launch.js';
import { Problem } from '../domain/problem.js';
import { derivedId } from '../plumbing/ids.js';
import { insertingOnce, readingByPerson } from './batches.js';
import {
  defineOwnedModel,
  inCourse,
  optionalDate,
  optionalText,
  text,
  type InCourse,
} from './model.js';

/** One person in one course, known from a launch or the roster. */
export interface Member extends InCourse {
  personId: string;
  lmsId: string;
  /** Their id in the LMS's own API. */
  apiId: string | null;
  name: string | null;
  role: Role;
  /** Once seen as staff or as a test student here. Their answers never count in statistics. */
  uncounted: boolean;
  /** False once the roster no longer lists them. */
  enrolled: boolean;
  /** Their role when the roster was last read: `none` if it left them out, null before any reading. */
  listedAs: Role | null;
  /** When they last left the course or changed role. Their earlier sessions have ended. */
  standingChangedAt: Date | null;
  /** The LMS's sections that they are in, and whether it limits them to those. */
  sectionIds: string[];
  sectionsOnly: boolean;
  /** An accommodation: every time limit in this course is multiplied by it. */
  timeMultiplier: number;
  /** When they last typed wrong access codes, oldest first. */
  accessCodeTries: Date[];
  /** Staff: when they last dismissed the news of changed reports. */
  newsSeenAt: Date | null;
  /** Staff: where their digest goes, how far it has reported, and the last night it was due. */
  digestTo: string | null;
  digestedAt: Date | null;
  digestNight: Date | null;
}

/** Stands for an erased person in a record that is other people's too. */
export const ERASED = 'erased';

/** Compares names whatever their case and accents. */
export const BY_NAME = { locale: 'en', strength: 1 };

export const Members = defineOwnedModel<Member>(
  'members',
  {
    courseId: text,
    personId: text,
    lmsId: text,
    apiId: optionalText,
    name: optionalText,
    role: text,
    uncounted: { type: Boolean, default: false },
    enrolled: { type: Boolean, default: true },
    listedAs: optionalText,
    standingChangedAt: optionalDate,
    sectionIds: { type: [String], default: [] },
    sectionsOnly: { type: Boolean, default: false },
    timeMultiplier: { type: Number, default: 1 },
    accessCodeTries: { type: [Date], default: [] },
    newsSeenAt: Date,
    digestTo: String,
    digestedAt: Date,
    digestNight: Date,
  },
  [
    [{ institutionId: 1, courseId: 1, personId: 1 }, { unique: true }],
    [{ institutionId: 1, personId: 1 }],
    [{ institutionId: 1, apiId: 1 }],
    [{ institutionId: 1, courseId: 1, standingChangedAt: 1 }],
    [{ institutionId: 1, name: 1 }, { collation: BY_NAME }],
    [{ digestNight: 1 }, { partialFilterExpression: { digestTo: { $type: 'string' } } }],
  ],
);

export function personIdOf(institutionId: string, issuer: string, lmsId: string): string {
  return derivedId('person', institutionId, issuer, lmsId);
}

const readMembers = readingByPerson<InCourse & { personId: string }, Member>((filter) =>
  Members.find(filter).lean(),
);

export const findMember = async (scope: InCourse, personId: string): Promise<Member | null> =>
  (await readMembers({ ...inCourse(scope), personId }))[0] ?? null;

/** False if they are a member already. */
export const insertMember = insertingOnce<Member, InCourse & Partial<Member>>(Members);

export async function loadMember(scope: InCourse, personId: string): Promise<Member> {
  const member = await findMember(scope, personId);
  if (member === null)
    throw new Problem('not-found', 'This person has not opened Itemwise in this course.');
  return member;
}

/** Looks up anyone's name in the course. */
export async function namesIn(scope: InCourse): Promise<(personId: string) => string> {
  const members = await Members.find(inCourse(scope), 'personId name lmsId').lean();
  const names = new Map(members.map((member) => [member.personId, displayName(member)]));
  names.set(ERASED, 'Someone whose data was erased');
  return (personId) => names.get(personId) ?? 'Someone in another course';
}

/** An LMS may share no names. */
export function displayName({ name, lmsId }: Pick<Member, 'name' | 'lmsId'>): string {
  return name ?? `User ${lmsId}`;
}

export const withExtraTime = (scope: InCourse): Promise<Member[]> =>
  Members.find({ ...inCourse(scope), timeMultiplier: { $ne: 1 } }).lean();

export const countMembers = (scope: InCourse): Promise<number> =>
  Members.countDocuments(inCourse(scope));
