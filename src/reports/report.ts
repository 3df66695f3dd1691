import type { Citation } from '../domain/passage.js';
import type { Drift } from '../psychometrics/drift.js';
import type { ItemAnalysis, QuizStatistics } from './analyse.js';

/** An item as its readers know it. */
export interface Described {
  /** "Question 7", or "Item i32" for a file. */
  name: string;
  /** Its mark in a chart: "7" or "i32". */
  mark: string;
  /** Empty where unknown, like the concept and the options' text. */
  stem: string;
  concept: string;
  /** As it is tagged now. Absent outside a course, or if it has none. */
  objective?: string;
  /** In the order of `optionIds`. */
  options: { label: string; text: string }[];
  source: Pick<Citation, 'path' | 'locator'> | null;
}

export type ReportedItem = ItemAnalysis & Described;

/** Everything that a quiz's page, file and CSV are made from. */
export interface QuizReport {
  statistics: Omit<QuizStatistics, 'items'>;
  items: ReportedItem[];
  superscored: boolean;
}

/** The IRT estimates are withheld for this reason. */
export const NOT_CONVERGED =
  'The difficulty and discrimination model did not settle on these answers, so its estimates are withheld. Reliability, shares right and key checks do not depend on it. More students or more questions usually settle it.';

export function withDrift<Item extends ReportedItem>(item: Item, drift: Drift | undefined): Item {
  if (!drift?.drifted) return item;
  return { ...item, findings: [...item.findings, { kind: 'drift', change: drift.change }] };
}
