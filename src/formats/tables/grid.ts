/** Titles and empty rows may come before the headings, but only so many. */
export const HEADING_WITHIN_ROWS = 100;

/** Rows are numbered from 1, as a spreadsheet shows them. */
export type OnRow = (cells: string[], rowNumber: number) => void;

/** One way to see a file as rows: a sheet of a workbook, or text split at one separator. */
export interface Grid {
  sheet?: string;
  /** The rows among which the headings must be. */
  top: string[][];
  read: (fromRow: number, onRow: OnRow) => void | Promise<void>;
}

/** The file's name and the row's number are put before it. By default, that of the row in hand. */
export class RowFault extends Error {
  constructor(
    message: string,
    readonly rowNumber?: number,
  ) {
    super(message);
  }
}

/** The file's name is put before it, as the subject of its sentence. */
export class FileFault extends Error {}
