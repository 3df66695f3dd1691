import { materialsOverview } from '../../workflows/materials/overview.js';
import type { CourseSession } from '../session.js';
import { consentLink } from './consent.js';
import { groupsOf, type Group } from './rows.js';
import { startingSection, titleForSection, type StartingSection } from './starting-section.js';

export interface MaterialPicker {
  groups: (Group & {
    open: boolean;
    tickedCount: number;
    readableCount: number;
    quizTitle: string;
  })[];
  /** The module that the quiz is being added to. Only its files start ticked. */
  start: StartingSection | null;
  /** Whether there is anything to tick. */
  usable: boolean;
  /** Set while Canvas needs the person's consent. */
  connectUrl: string | null;
  faults: string[];
}

/** A course with more rows than this starts with its sections folded. */
const MOST_ROWS_UNFOLDED = 40;

/** The data for `{{> material-picker picker}}`. Give `chosen` to show a refused form again. */
export async function materialPicker(
  actor: CourseSession,
  chosen?: string[],
): Promise<MaterialPicker> {
  const overview = await materialsOverview(actor);
  const open = overview.materials.length + overview.uploads.length <= MOST_ROWS_UNFOLDED;
  const ids = chosen && new Set(chosen);
  const start = ids ? null : await startingSection(actor, overview.materials);
  const groups = groupsOf(overview).map((group) => {
    const isWanted = start === null || start.name === group.name;
    const rows = group.rows.map((row) => ({
      ...row,
      ticked: ids?.has(row.id) ?? (row.ticked && isWanted),
    }));
    const readable = rows.filter((row) => row.readable);
    const tickedCount = readable.filter(({ ticked }) => ticked).length;
    return {
      ...group,
      rows,
      open: start ? isWanted : open,
      tickedCount,
      readableCount: readable.length,
      quizTitle: titleForSection(group.name),
    };
  });
  return {
    groups,
    start,
    usable: groups.some(({ readableCount }) => readableCount > 0),
    connectUrl: overview.needsConsent ? consentLink(actor) : null,
    faults: overview.faults,
  };
}
