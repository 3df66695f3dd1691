// A receipt is the time and keyed hash of an erasure or a revocation. It names nobody, and repeats
// the act on a database restored from an earlier backup.
import { database } from '../../plumbing/database.js';
import { Courses } from '../../store/courses.js';
import { Erasures, hashOf, type Erasure } from '../../store/erasures.js';
import { Institutions } from '../../store/institutions.js';
import { allAccess, revoke } from '../install/revocations.js';
import { erase } from './erase.js';
import { HOLDINGS } from './holdings.js';
import { ownedBy, type Subject } from './selections.js';

const RECEIPT = /erased-(\d{13})-([0-9a-f]{64})/g;

export const receiptOf = ({ erasedAt, hash }: Pick<Erasure, 'hash' | 'erasedAt'>): string =>
  `erased-${erasedAt.getTime()}-${hash}`;

export async function listReceipts(): Promise<string[]> {
  return (await Erasures.find().sort('erasedAt').lean()).map(receiptOf);
}

async function* everySubject(): AsyncGenerator<Subject> {
  for (const institutionId of await Institutions.distinct('id')) {
    const people = new Set<string>();
    for (const [name, holding] of Object.entries(HOLDINGS)) {
      const filter = ownedBy({ institutionId }, holding) ?? {};
      for (const { field } of holding.people ?? []) {
        for (const id of await database().collection(name).distinct(field, filter)) {
          if (typeof id === 'string') people.add(id);
        }
      }
    }
    for (const id of people) yield { kind: 'person', institutionId, id };
    for (const id of await Courses.distinct('courseId', { institutionId })) {
      yield { kind: 'course', institutionId, id };
    }
    yield { kind: 'institution', institutionId, id: institutionId };
  }
}

export const receiptsIn = (text: string): string[] => text.match(RECEIPT) ?? [];

/** Repeats the acts whose receipts are anywhere in a text, unless this database has them. */
export async function applyReceipts(
  text: string,
): Promise<{ unknown: number; erased: number; revoked: number }> {
  const receipts = [...text.matchAll(RECEIPT)].sort();
  const unknown = new Map<string, Date>();
  for (const [, time, hash = ''] of receipts) {
    const erasedAt = new Date(Number(time));
    if (!(await Erasures.exists({ hash, erasedAt: { $gte: erasedAt } })))
      unknown.set(hash, erasedAt);
  }
  const revived = (await allAccess()).filter((access) => unknown.has(hashOf(access)));
  for (const access of revived) await revoke(access);
  let erased = 0;
  for await (const subject of everySubject()) {
    if (!unknown.has(hashOf(subject))) continue;
    await erase(subject);
    erased++;
  }
  // Those whom the backup never held must stay off the roster too. Each act keeps its first time,
  // since a later one would be a new receipt against whoever has come back meanwhile.
  for (const [hash, erasedAt] of unknown) {
    await Erasures.updateOne({ hash }, { $set: { erasedAt } }, { upsert: true });
  }
  return { unknown: unknown.size, erased, revoked: revived.length };
}
