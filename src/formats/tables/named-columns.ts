import { RowFault } from './grid.js';
import { plain } from './scan.js';

export interface Column {
  place: number;
  heading: string;
}

/** The column under the first of these names that is there. */
export function findColumn(headings: string[], names: string[]): Column | undefined {
  const plains = headings.map(plain);
  const place = plains.indexOf(names.find((name) => plains.includes(name)) ?? '?');
  if (place < 0) return undefined;
  checkDistinct(plains.flatMap((name) => (name === plains[place] ? headings[place]! : [])));
  return { place, heading: headings[place]! };
}

export function cellIn(cells: string[], { place, heading }: Column): string {
  const cell = cells[place];
  if (cell === undefined) throw new RowFault(`it ends before the "${heading}" column.`);
  return cell;
}

/** "A" for 0, "AB" for 27. */
export const letterOf = (place: number): string =>
  (place < 26 ? '' : letterOf(Math.floor(place / 26) - 1)) + String.fromCharCode(65 + (place % 26));

/** Two columns under one heading could be two questions, or one pasted twice. */
export function checkDistinct(headings: string[], rowNumber?: number): void {
  const seen = new Set<string>();
  const twice = headings.find((heading) => seen.size === seen.add(heading).size);
  if (twice === undefined) return;
  throw new RowFault(`two columns are headed "${twice}". Remove or rename one.`, rowNumber);
}
