// Taking access away leaves a receipt, as an erasure does, so that a restore does not give it back.
import { Erasures, hashOf, type Erasure, type Revocable } from '../../store/erasures.js';
import type { Registration } from '../../store/registrations.js';
import { rotateSigningKey } from '../../store/signing-keys.js';
import { listInstitutions, setReportViewer } from './institutions.js';
import { unregister } from './register.js';

export interface Access extends Revocable {
  end(): Promise<unknown>;
}

export const grantOf = (institutionId: string, personId: string): Access => ({
  kind: 'grant',
  id: `${institutionId} ${personId}`,
  end: () => setReportViewer(institutionId, personId, false),
});

export const launchesOf = (registration: Registration): Access => ({
  kind: 'registration',
  id: registration.id,
  end: () => unregister(registration),
});

export const SIGNING_KEYS: Access = {
  kind: 'signing keys',
  id: 'all',
  end: () => rotateSigningKey(true),
};

export async function allAccess(): Promise<Access[]> {
  const granted = (await listInstitutions()).flatMap(({ id, reportViewers, registrations }) => [
    ...reportViewers.map((personId) => grantOf(id, personId)),
    ...registrations.map(launchesOf),
  ]);
  return [...granted, SIGNING_KEYS];
}

export async function revoke(access: Access): Promise<Pick<Erasure, 'hash' | 'erasedAt'>> {
  await access.end();
  const record = { hash: hashOf(access), erasedAt: new Date() };
  await Erasures.updateOne({ hash: record.hash }, { $set: record }, { upsert: true });
  return record;
}
