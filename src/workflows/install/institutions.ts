import { Problem } from '../../domain/problem.js';
import { derivedId } from '../../plumbing/ids.js';
import { Institutions, type Institution } from '../../store/institutions.js';
import { ACROSS_INSTITUTIONS } from '../../store/model.js';
import { Registrations, type Registration } from '../../store/registrations.js';

const ID = /^[0-9a-f]{24}$/;
const SEE_LIST = '"itemwise institutions" lists them.';

const unknown = (nameOrId: string): Problem =>
  new Problem('not-found', `There is no institution "${nameOrId}". ${SEE_LIST}`);

function storedInstitution(nameOrId: string): Promise<Institution | null> {
  return Institutions.findOne({ $or: [{ id: nameOrId }, { name: nameOrId }] })
    .collation({ locale: 'en', strength: 2 })
    .lean();
}

export async function loadInstitution(nameOrId: string): Promise<Institution> {
  const institution = await storedInstitution(nameOrId);
  if (institution === null) throw unknown(nameOrId);
  return institution;
}

/** The institution with this name or id, or else the one that registering would make. */
export async function institutionNamed(
  nameOrId: string,
): Promise<{ id: string; name: string; isNew: boolean }> {
  const name = nameOrId.trim().replace(/\s+/g, ' ');
  const found = await storedInstitution(name);
  if (found) return { id: found.id, name: found.name, isNew: false };
  if (name === '' || ID.test(name)) throw unknown(name);
  return { id: derivedId('institution', name.toLowerCase()), name, isNew: true };
}

export async function listInstitutions(): Promise<
  (Institution & { registrations: Registration[] })[]
> {
  const institutions = await Institutions.find().sort({ name: 1 }).lean();
  const all = await Registrations.find({}, null, ACROSS_INSTITUTIONS).lean();
  return institutions.map((institution) => ({
    ...institution,
    registrations: all.filter(({ institutionId }) => institutionId === institution.id),
  }));
}

export async function loadRegistration(id: string): Promise<Registration> {
  const registration = await Registrations.findOne({ id }, null, ACROSS_INSTITUTIONS).lean();
  if (registration) return registration;
  throw new Problem('not-found', `There is no registration "${id}". ${SEE_LIST}`);
}

/** Lets an administrator read reports across an institution's courses, or stops that. */
export async function setReportViewer(
  nameOrId: string,
  personId: string,
  allowed: boolean,
): Promise<Institution> {
  const institution = await loadInstitution(nameOrId);
  if (!ID.test(personId)) {
    throw new Problem(
      'invalid',
      `"${personId}" is not a person's id. An administrator sees theirs on opening "All courses".`,
    );
  }
  if (!allowed && !institution.reportViewers.includes(personId)) {
    throw new Problem('not-found', `${personId} has no grant at ${institution.name}. ${SEE_LIST}`);
  }
  const viewer = { reportViewers: personId };
  await Institutions.updateOne(
    { id: institution.id },
    allowed ? { $addToSet: viewer } : { $pull: viewer },
  );
  return institution;
}
