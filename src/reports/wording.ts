import type { Estimate } from '../psychometrics/fit.js';
import type { Reliability } from '../psychometrics/reliability.js';

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** With a true minus sign, and none on a value that rounds to zero. */
export function decimal(value: number, places = 2): string {
  const digits = Math.abs(value).toFixed(places);
  return value < 0 && Number(digits) > 0 ? `−${digits}` : digits;
}

export function interval({ low, high }: Pick<Estimate, 'low' | 'high'>, places = 2): string {
  return `${decimal(low, places)} to ${decimal(high, places)}`;
}

export function withInterval(estimate: Estimate, places = 2): string {
  return `${decimal(estimate.median, places)} (${interval(estimate, places)})`;
}

const conjunction = new Intl.ListFormat('en-GB');

export const listed = (names: string[]): string => conjunction.format(names);

/** Where an ability or a difficulty lies, for someone who does not think in standard deviations. */
export function levelOf(theta: number): string {
  if (Math.abs(theta) <= 0.35) return 'average students';
  const side = theta < 0 ? 'below' : 'above';
  return `students ${Math.abs(theta) > 1.2 ? 'well' : 'a little'} ${side} average`;
}

export function difficultyWord(b: number): string {
  if (Math.abs(b) <= 0.5) return 'medium';
  return `${Math.abs(b) > 1.5 ? 'very ' : ''}${b < 0 ? 'easy' : 'hard'}`;
}

export const decimalOrDash = (value: number | null): string =>
  value === null ? '–' : decimal(value);

export function reliabilityText(reliability: Reliability | null): string {
  return reliability ? withInterval({ ...reliability, median: reliability.value }) : '–';
}
