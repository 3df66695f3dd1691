// Turns the list of holdings into the queries for one person, course or institution.
import type { mongo } from 'mongoose';
import { z } from 'zod';
import { database } from '../../plumbing/database.js';
import type { InCourse, Owned } from '../../store/model.js';
import { HOLDINGS, type Holding, type Mention } from './holdings.js';

export const subjectSchema = z.object({
  kind: z.enum(['person', 'course', 'institution']),
  institutionId: z.string(),
  id: z.string(),
});
export type Subject = z.infer<typeof subjectSchema>;

/** An institution, or one course of it. */
export type Scope = Owned & { courseId?: string };

/** Records of one collection. They are deleted, or changed by `update`. */
export interface Selection {
  collection: string;
  label: string;
  filter: mongo.Document;
  update?: mongo.Document | mongo.Document[];
}

/** The filter for a scope's own records in a holding, or null if it has none there. */
export function ownedBy(
  { institutionId, courseId }: Scope,
  { owner, keys }: Holding,
): mongo.Document | null {
  const ofInstitution = { [keys?.institutionId ?? 'institutionId']: institutionId };
  if (courseId === undefined) return owner === 'install' ? null : ofInstitution;
  return owner === 'course' ? { ...ofInstitution, [keys?.courseId ?? 'courseId']: courseId } : null;
}

export const scopeOf = ({ kind, institutionId, id }: Subject): Scope =>
  kind === 'course' ? { institutionId, courseId: id } : { institutionId };

export function selectionsOf(subject: Subject): Selection[] {
  const { kind, institutionId, id } = subject;
  return Object.entries(HOLDINGS).flatMap(([collection, holding]) => {
    const mentioning = (label: string, { field, remove }: Mention): Selection => ({
      collection,
      label,
      filter: { ...ownedBy({ institutionId }, holding), [field]: id },
      update: remove?.(id),
    });
    if (kind === 'person') return (holding.people ?? []).map((one) => mentioning(one.label, one));
    const { label, courses = [], soleOwner } = holding;
    const filter = ownedBy(scopeOf(subject), holding);
    if (kind === 'institution') return filter ? { collection, label, filter } : [];
    return [
      ...(filter ? [{ collection, label, filter: { ...filter, ...soleOwner?.(id) } }] : []),
      ...courses.map((one) => mentioning(`${label} that point to it`, one)),
    ];
  });
}

export function studentsOf(course: InCourse): Selection[] {
  return Object.entries(HOLDINGS).flatMap(([collection, holding]) => {
    const { label, students } = holding;
    if (students === undefined) return [];
    const filter = { ...ownedBy(course, holding), ...students.where };
    return { collection, label, filter, update: students.update };
  });
}

/** A failed job keeps its error's text, which can quote any record. */
export const jobFailuresOf = ({ institutionId }: Owned): Selection => ({
  collection: 'jobs',
  label: 'Errors of failed jobs',
  filter: { 'data.institutionId': institutionId, failReason: { $type: 'string' } },
  update: { $unset: { failReason: '' } },
});

/** Those that match anything, with how many records. */
export async function countEach(
  selections: Selection[],
): Promise<(Selection & { count: number })[]> {
  const counted = await Promise.all(
    selections.map(async (selection) => ({
      ...selection,
      count: await database().collection(selection.collection).countDocuments(selection.filter),
    })),
  );
  return counted.filter(({ count }) => count > 0);
}

/** Deletes or changes the records in order, and gives how many there were. */
export async function removeAll(selections: Selection[]): Promise<number> {
  let removed = 0;
  for (const { collection, filter, update } of selections) {
    const records = database().collection(collection);
    removed += update
      ? (await records.updateMany(filter, update)).modifiedCount
      : (await records.deleteMany(filter)).deletedCount;
  }
  return removed;
}
