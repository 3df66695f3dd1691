// The week or module that a quiz is being added under.
import { words } from '../../materials/words.js';
import { pickerPlace } from '../../workflows/launch/services.js';
import type { Material } from '../../workflows/materials/catalogue.js';
import type { CourseSession } from '../session.js';

export interface StartingSection {
  name: string;
  /** For the quiz. */
  title: string;
}

export const titleForSection = (name: string): string => `${name.slice(0, 190)} quiz`;

const phrase = (text: string): string => ` ${words(text).join(' ')} `;

/** An LMS that does not name the module gives the activity's name, as in "Week 3 quiz" for "Week 3: Rocks". */
export async function startingSection(
  session: CourseSession,
  materials: Material[],
): Promise<StartingSection | null> {
  if (session.ticket === null) return null;
  const { moduleId, title } = await pickerPlace(session.ticket, session);
  const placed = materials.find(({ entry }) => entry.sectionId === moduleId)?.entry.section;
  if (placed) return { name: placed, title: titleForSection(placed) };
  const names = new Set(materials.flatMap(({ entry }) => entry.section ?? []));
  const [name, ...others] = [...names].filter((one) =>
    one
      .split(/:| [-–—] /)
      .some((part) => words(part).length > 0 && phrase(title).includes(phrase(part))),
  );
  return name !== undefined && others.length === 0 ? { name, title } : null;
}
