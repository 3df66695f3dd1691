import type { Actor } from '../../store/audit.js';
import { materialsOverview } from '../../workflows/materials/overview.js';
import { consentLink } from './consent.js';
import { groupsOf, type Group } from './rows.js';

export interface MaterialPicker {
  groups: (Group & { open: boolean; tickedCount: number; readableCount: number })[];
  /** Whether there is anything to tick. */
  usable: boolean;
  /** Set while Canvas needs the person's consent. */
  connectUrl: string | null;
  faults: string[];
}

/** A course with more rows than this starts with its sections folded. */
const MOST_ROWS_UNFOLDED = 40;

/** The data for `{{> material-picker picker}}`. Give `chosen` to show a refused form again. */
export async function materialPicker(actor: Actor, chosen?: string[]): Promise<MaterialPicker> {
  const overview = await materialsOverview(actor);
  const open = overview.materials.length + overview.uploads.length <= MOST_ROWS_UNFOLDED;
  const ids = chosen && new Set(chosen);
  const groups = groupsOf(overview).map((group) => {
    const rows = group.rows.map((row) => ({ ...row, ticked: ids?.has(row.id) ?? row.ticked }));
    const readable = rows.filter((row) => row.readable);
    const tickedCount = readable.filter(({ ticked }) => ticked).length;
    return { ...group, rows, open, tickedCount, readableCount: readable.length };
  });
  return {
    groups,
    usable: groups.some(({ readableCount }) => readableCount > 0),
    connectUrl: overview.needsConsent ? consentLink(actor) : null,
    faults: overview.faults,
  };
}
