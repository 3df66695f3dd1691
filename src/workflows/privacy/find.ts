// Finds whom or what an operator means. It never guesses between two.
import { Problem } from '../../domain/problem.js';
import { courseIdOf, Courses } from '../../store/courses.js';
import { erasedAmong, erasureOf } from '../../store/erasures.js';
import { BY_NAME, displayName, ERASED, Members, personIdOf } from '../../store/members.js';
import { Registrations } from '../../store/registrations.js';
import { institutionNamed } from '../install/institutions.js';
import { countEach, selectionsOf, type Subject } from './selections.js';

export interface NamedSubject extends Subject {
  description: string;
}

const MOST_LISTED = 20;

export async function findInstitution(nameOrId: string): Promise<NamedSubject> {
  const found = (id: string, description: string): NamedSubject => {
    return { kind: 'institution', institutionId: id, id, description };
  };
  if (await erasureOf({ kind: 'institution', id: nameOrId })) {
    const named = await institutionNamed(nameOrId).catch(() => null);
    return found(nameOrId, named?.name ?? nameOrId);
  }
  const { id, name, isNew } = await institutionNamed(nameOrId);
  if (!isNew || (await holdsOrErased(found(id, name)))) return found(id, name);
  throw new Problem(
    'not-found',
    `There is no institution "${name}". "itemwise institutions" lists them.`,
  );
}

async function holdsOrErased(subject: Subject): Promise<boolean> {
  return (await countEach(selectionsOf(subject))).length > 0 || !!(await erasureOf(subject));
}

/** A course keeps its issuer after its registration is removed. */
async function issuersOf(institutionId: string): Promise<string[]> {
  const lists = await Promise.all([
    Registrations.distinct('issuer', { institutionId }),
    Courses.distinct('issuer', { institutionId }),
  ]);
  return [...new Set(lists.flat())];
}

function theOne(matches: NamedSubject[], wanted: string, kind: string, ways: string): NamedSubject {
  const [first, second] = matches;
  if (first === undefined) {
    throw new Problem('not-found', `Itemwise holds no ${kind} "${wanted}" there. Give ${ways}.`);
  }
  if (second === undefined) return first;
  const lines = matches
    .slice(0, MOST_LISTED)
    .map(({ id, description }) => `  ${id}  ${description}`);
  throw new Problem(
    'conflict',
    [`"${wanted}" has ${matches.length} matches. Give one of these ids:`, ...lines].join('\n'),
  );
}

async function describePerson(subject: Subject): Promise<NamedSubject> {
  const { institutionId, id: personId } = subject;
  const members = await Members.find({ institutionId, personId }).lean();
  const member = members.find(({ name }) => name !== null) ?? members[0];
  if (member === undefined) return { ...subject, description: 'a person in no course' };
  const courseId = { $in: members.map((one) => one.courseId) };
  const titles = await Courses.distinct('title', { institutionId, courseId });
  const description = `${displayName(member)} (LMS id ${member.apiId ?? member.lmsId}), in ${titles.join('; ')}`;
  return { ...subject, description };
}

/** By our id, either of their LMS ids, or their whole name. */
export async function findPerson(institutionId: string, text: string): Promise<NamedSubject> {
  const wanted = text.trim();
  const name = wanted.replace(/\s+/g, ' ');
  const derived = (await issuersOf(institutionId)).map((issuer) =>
    personIdOf(institutionId, issuer, wanted),
  );
  const ids = new Set([
    ...(await Members.distinct('personId', { institutionId, apiId: wanted })),
    ...(await Members.distinct('personId', { institutionId, name }).collation(BY_NAME)),
  ]);
  const person = (id: string): Subject => ({ kind: 'person', institutionId, id });
  for (const id of [wanted, ...derived]) {
    if (id !== ERASED && (await holdsOrErased(person(id)))) ids.add(id);
  }
  const matches = await Promise.all([...ids].map(person).map(describePerson));
  return theOne(matches, wanted, 'person', 'their whole name as the LMS shows it, or their LMS id');
}

/** By our id, either of its LMS ids, or its whole title. */
export async function findCourseNamed(institutionId: string, text: string): Promise<NamedSubject> {
  const wanted = text.trim();
  const titles = new Intl.Collator(BY_NAME.locale, { sensitivity: 'base' });
  const courses = await Courses.find({ institutionId }, 'courseId lmsId apiId title').lean();
  const described = new Map(
    courses
      .filter(
        ({ courseId, lmsId, apiId, title }) =>
          [courseId, lmsId, apiId].includes(wanted) || titles.compare(title, wanted) === 0,
      )
      .map(({ courseId, title, apiId, lmsId }) => [
        courseId,
        `${title} (LMS id ${apiId ?? lmsId})`,
      ]),
  );
  const derived = (await issuersOf(institutionId)).map((issuer) =>
    courseIdOf(institutionId, issuer, wanted),
  );
  for (const id of await erasedAmong('course', [wanted, ...derived])) {
    if (!described.has(id)) described.set(id, 'an erased course');
  }
  const matches = [...described].map(([id, description]): NamedSubject => {
    return { kind: 'course', institutionId, id, description };
  });
  return theOne(matches, wanted, 'course', 'its whole title, or its LMS id');
}
