// The shapes inside the stored reports' opaque fields.
import type { Drift, TermDifficulty } from '../../psychometrics/drift.js';
import { THINNED, type ItemDraws } from '../../psychometrics/thinned.js';
import type { Comparison, Contribution } from '../../reports/comparison.js';
import type { QuizReport, ReportedItem } from '../../reports/report.js';

/** Its `item` is the id of a wording. */
export type CourseItem = ReportedItem & { itemId: string; generated: boolean };

export interface CourseQuizReport extends QuizReport {
  items: CourseItem[];
}

export interface Pooling {
  wordingIds: string[];
  contribution: Contribution | null;
  difficulties: TermDifficulty[];
}

/** By wording. */
export type Drifts = Record<string, Drift>;

export interface InstitutionSummary {
  courses: number;
  quizzes: number;
  questions: number;
  /** Questions with a fault that may change grades. */
  faults: number;
  /** Quizzes whose fit did not converge, which the comparison leaves out. */
  unconverged: number;
  medianReliability: number | null;
  /** How many courses share each scale, largest first. */
  scales: number[];
  comparison: Comparison;
}

export function packDraws(draws: ItemDraws[]): string {
  const bytes = draws.flatMap(({ a, b }) => [a, b].map(({ buffer }) => Buffer.from(buffer)));
  return Buffer.concat(bytes).toString('base64');
}

export function unpackDraws(packed: string): ItemDraws[] {
  const values = new Float32Array(new Uint8Array(Buffer.from(packed, 'base64')).buffer);
  const run = (at: number): Float32Array => values.subarray(at * THINNED, (at + 1) * THINNED);
  return Array.from({ length: values.length / (2 * THINNED) }, (_, item) => ({
    a: run(2 * item),
    b: run(2 * item + 1),
  }));
}
