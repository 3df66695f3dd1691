import { writeAll } from './bulk.js';
import {
  defineOwnedModel,
  embedded,
  inCourse,
  optionalDate,
  optionalText,
  text,
  type InCourse,
  type Owned,
} from './model.js';

export interface CourseCalibration extends InCourse {
  state: 'idle' | 'queued' | 'running' | 'failed';
  /** When the newest run to reach this course began reading its answers. */
  readAt: Date | null;
  /** When it was last asked for. A run that read earlier does not satisfy that. */
  requestedAt: Date | null;
  message: string | null;
}

export const CourseCalibrations = defineOwnedModel<CourseCalibration>(
  'courseCalibrations',
  {
    courseId: text,
    state: text,
    readAt: optionalDate,
    requestedAt: optionalDate,
    message: optionalText,
  },
  [[{ institutionId: 1, courseId: 1 }, { unique: true }], [{ institutionId: 1, state: 1 }]],
);

export interface Interval {
  median: number;
  low: number;
  high: number;
}

/** Of a question with part marks: the ability at which each share of them overtakes the one below. */
export type Steps = (Interval & { credit: number })[];

/** What an institution's last converged joint fit settled. */
export interface Scale extends Owned {
  hyper: Record<'mu_a' | 's_a' | 'mu_b' | 's_b', Interval>;
  /** Submitted attempts at the time. */
  attempts: number;
  superscored: boolean;
  /** The anchors reflect the answers submitted by then. */
  readAt: Date;
  storedAt: Date;
}

export const Scales = defineOwnedModel<Scale>(
  'scales',
  { hyper: embedded, attempts: Number, superscored: Boolean, readAt: Date, storedAt: Date },
  [[{ institutionId: 1 }, { unique: true }]],
);

/** An item that several courses shared in that fit. */
export interface Anchor extends Owned {
  identity: string;
  estimate: { a: Interval; b: Interval; steps?: Steps; correlation: number };
  readAt: Date;
}

export const Anchors = defineOwnedModel<Anchor>(
  'anchors',
  { identity: text, estimate: embedded, readAt: Date },
  [[{ institutionId: 1, identity: 1 }, { unique: true }]],
);

type Estimates = Map<string, Anchor['estimate']>;

/** The scale goes last, so a crash part way leaves the joint fit still due. */
export async function storeScale(
  scale: Omit<Scale, 'storedAt'>,
  anchors: Estimates,
): Promise<void> {
  const { institutionId, readAt } = scale;
  await writeAnchors({ institutionId }, anchors, readAt, { upsert: true });
  await Anchors.deleteMany({ institutionId, readAt: { $lt: readAt } });
  await Scales.updateOne({ institutionId }, { ...scale, storedAt: new Date() }, { upsert: true });
}

/** An anchor that is already past `since` stays, so that a repeat counts no answer twice. */
export async function storeMovedAnchors(
  { institutionId, since, readAt }: Owned & { since: Date; readAt: Date },
  anchors: Estimates,
): Promise<void> {
  const behind = { institutionId, readAt: { $lte: since } };
  await writeAnchors(behind, anchors, readAt, { upsert: false });
  await Scales.updateOne(behind, { readAt });
}

async function writeAnchors(
  filter: Owned,
  anchors: Estimates,
  readAt: Date,
  { upsert }: { upsert: boolean },
): Promise<void> {
  const writes = [...anchors].map(([identity, estimate]) => ({
    updateOne: { filter: { ...filter, identity }, update: { $set: { estimate, readAt } }, upsert },
  }));
  await writeAll(Anchors.collection, writes);
}

export async function markQueued(institutionId: string, courseIds: string[]): Promise<void> {
  const update = { $set: { state: 'queued', requestedAt: new Date(), message: null } };
  const writes = courseIds.map((courseId) => ({
    updateOne: { filter: { institutionId, courseId }, update, upsert: true },
  }));
  await writeAll(CourseCalibrations.collection, writes);
}

/** Whether the run that began reading at `readAt` is the newest, and so may write the reports. */
export async function claimCourse(course: InCourse, readAt: Date): Promise<boolean> {
  const filter = { ...inCourse(course), readAt: { $not: { $gt: readAt } } };
  return (await CourseCalibrations.updateOne(filter, { readAt })).matchedCount > 0;
}

/** Leaves alone a course that was asked for again, or read again, after `readAt`. */
export async function markCourses(
  { institutionId, courseIds, readAt }: Owned & { courseIds: string[]; readAt: Date },
  state: CourseCalibration['state'],
  message: string | null = null,
): Promise<void> {
  const notLater = { $not: { $gt: readAt } };
  await CourseCalibrations.updateMany(
    { institutionId, courseId: { $in: courseIds }, requestedAt: notLater, readAt: notLater },
    { state, message },
  );
}
