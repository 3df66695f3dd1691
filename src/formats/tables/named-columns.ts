import { RowFault } from './grid.js';
import { plain } from './scan.js';

interface TableLayout<Name extends string> {
  /** Each column's accepted headings, as `plain` gives them. The first that is there is taken. */
  headings: Record<Name, string[]>;
  /** The table must have a column from each of these sets. */
  required: NoInfer<Name>[][];
}

/** A row's trimmed cells. Columns that the table lacks are undefined. */
export type Row<Name extends string> = Partial<Record<Name, string>>;

export interface Column {
  place: number;
  heading: string;
}

/** The column under the first of these names that is there. */
export function findColumn(headings: string[], names: string[]): Column | undefined {
  const plains = headings.map(plain);
  const place = plains.indexOf(names.find((name) => plains.includes(name)) ?? '?');
  if (place < 0) return undefined;
  const heading = headings[place]!;
  if (plains.lastIndexOf(plains[place]!) === place) return { place, heading };
  throw new RowFault(`two columns are headed "${heading}". Remove or rename one.`);
}

export function cellIn(cells: string[], { place, heading }: Column): string {
  const cell = cells[place];
  if (cell === undefined) throw new RowFault(`it ends before the "${heading}" column.`);
  return cell;
}

/** What picks the named cells out of a row; null if the headings lack a required column. */
export function namedColumns<Name extends string>(
  headings: string[],
  layout: TableLayout<Name>,
): ((cells: string[]) => Row<Name>) | null {
  const plains = new Set(headings.map(plain));
  const has = (name: Name): boolean => layout.headings[name].some((heading) => plains.has(heading));
  if (!layout.required.every((any) => any.some(has))) return null;
  const columns = (Object.keys(layout.headings) as Name[])
    .filter(has)
    .map((name) => ({ name, ...findColumn(headings, layout.headings[name])! }));
  return (cells) => {
    const row: Row<Name> = {};
    for (const column of columns) row[column.name] = cellIn(cells, column);
    return row;
  };
}
