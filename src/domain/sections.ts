import type { VersionRef } from './item.js';
import type { Quiz } from './quiz.js';

/** The title of the section that begins at a question of an attempt. Empty if none does. */
export function sectionOpenedBy(
  { entries, sections }: Pick<Quiz, 'entries' | 'sections'>,
  shown: VersionRef[],
  position: number,
): string {
  const sectionAt = (at: number): string | undefined =>
    entries.find(({ itemId }) => itemId === shown[at]?.itemId)?.sectionId;
  const id = sectionAt(position);
  return id === sectionAt(position - 1)
    ? ''
    : (sections.find((section) => section.id === id)?.title ?? '');
}
