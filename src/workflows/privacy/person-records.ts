import { database } from '../../plumbing/database.js';
import { Courses } from '../../store/courses.js';
import { findVersion } from '../../store/items.js';
import { Quizzes } from '../../store/quizzes.js';
import { HOLDINGS } from './holdings.js';
import { practiceOfPerson } from './person-practice.js';
import { ownedBy, type Scope } from './selections.js';

export interface RecordsOfKind {
  label: string;
  records: Record<string, unknown>[];
}

interface Stored extends Record<string, unknown> {
  courseId?: string;
  quizId?: string | null;
  itemId?: string;
  version?: number;
}

/** Whether the person may not yet read a question of a quiz. */
type Hides = (quizId: string | null | undefined, itemId: string) => boolean;

/** Puts words in the place of our ids. */
async function withTitles(
  { institutionId }: Scope,
  stored: Stored[],
  hides: Hides,
): Promise<Stored[]> {
  const among = (key: 'courseId' | 'quizId'): { $in: string[] } => ({
    $in: [...new Set(stored.flatMap((record) => record[key] ?? []))],
  });
  const [courses, quizzes] = await Promise.all([
    Courses.find({ institutionId, courseId: among('courseId') }, 'courseId title').lean(),
    Quizzes.find({ institutionId, id: among('quizId') }, 'id title').lean(),
  ]);
  const titles = new Map([
    ...courses.map(({ courseId, title }) => [courseId, title] as const),
    ...quizzes.map(({ id, title }) => [id, title] as const),
  ]);
  return Promise.all(
    stored.map(async ({ courseId, quizId, itemId, ...fields }) => {
      const { version } = fields;
      const item =
        itemId &&
        !hides(quizId, itemId) &&
        (await findVersion({ institutionId, courseId, itemId, version }));
      return {
        ...(courseId && { course: titles.get(courseId) }),
        ...(quizId && { quiz: titles.get(quizId) ?? 'A deleted draft' }),
        ...(item && { question: item.stem }),
        ...fields,
      };
    }),
  );
}

/** The person's own part of every record that names them, but for attempts and grades. */
export async function recordsOfPerson(
  scope: Scope,
  personId: string,
  hides: Hides,
): Promise<RecordsOfKind[]> {
  const kinds = [];
  for (const [collection, holding] of Object.entries(HOLDINGS).reverse()) {
    const owned = ownedBy(scope, holding);
    for (const { field, label, shown } of holding.people ?? []) {
      if (owned === null || shown === null) continue;
      const stored = await database()
        .collection(collection)
        .find<Stored>(
          { ...owned, [field]: personId },
          { projection: { ...shown(personId), _id: 0 } },
        )
        .toArray();
      if (stored.length > 0) kinds.push({ label, records: await withTitles(scope, stored, hides) });
    }
  }
  const practice = await practiceOfPerson(scope, personId);
  return practice.length > 0 ? [...kinds, { label: 'Practice answers', records: practice }] : kinds;
}
