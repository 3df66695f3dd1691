// What answers have shown of a wording, in whichever course of the institution has most of them.
import { bandOf } from '../../psychometrics/item-groups.js';
import { showsDiscrimination, type FindingKind } from '../../reports/findings.js';
import { isFault } from '../../reports/flags.js';
import { difficultyWord } from '../../reports/wording.js';
import { StoredParameters } from '../../store/item-parameters.js';
import { ItemReports } from '../../store/reports.js';

export interface Figures {
  n: number;
  /** The mean mark, from 0 to 1, at its largest sitting. */
  p: number | null;
  difficulty: number | null;
  /** Null unless its own answers bear on it, as in its report. */
  discrimination: number | null;
  flags: FindingKind[];
}

export async function figuresOf(
  institutionId: string,
  items: { wordingId: string }[],
): Promise<Map<string, Figures>> {
  const filter = { institutionId, wordingId: { $in: items.map(({ wordingId }) => wordingId) } };
  const [estimates, sittings] = await Promise.all([
    StoredParameters.find(filter, 'wordingId n a.median b.median').sort('n').lean(),
    ItemReports.find(filter, 'wordingId n p flags').sort('n').lean(),
  ]);
  const figures = new Map<string, Figures>();
  for (const { wordingId, n, p, flags } of sittings) {
    const unfitted = { difficulty: null, discrimination: null };
    figures.set(wordingId, { n, p, flags: flags as FindingKind[], ...unfitted });
  }
  for (const { wordingId, n, a, b } of estimates) {
    const { p = null, flags = [] } = figures.get(wordingId) ?? {};
    const isOwn =
      p !== null && showsDiscrimination({ n, p }) && !flags.some((kind) => isFault({ kind }));
    figures.set(wordingId, {
      ...{ n, p, flags },
      difficulty: b.median,
      discrimination: isOwn ? a.median : null,
    });
  }
  return figures;
}

/** By its answers, or else by its rating from 1 to 10. */
export function difficultyBand(figures: Figures | undefined, rating: number | null): string {
  const b = figures?.difficulty ?? null;
  if (b !== null) return difficultyWord(b).replace('very ', '');
  if (rating === null) return 'unknown';
  return rating <= 3 ? 'easy' : rating >= 7 ? 'hard' : 'medium';
}

export function discriminationBand(figures: Figures | undefined): string {
  const a = figures?.discrimination ?? null;
  return a === null ? 'unknown' : bandOf(a).replace('very ', '');
}
