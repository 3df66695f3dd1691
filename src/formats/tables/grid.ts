/** Titles and empty rows may come before the headings, but only so many. */
export const HEADING_WITHIN_ROWS = 100;

/**
 * Cells and rows' numbers are as a spreadsheet shows them. `exact` has the same cells with no
 * number rounded or dressed by its format, and dates as 2024-01-31 14:30:00.
 */
export type OnRow = (cells: string[], rowNumber: number, exact: string[]) => void;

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

/** For work on a row that is no longer in hand. */
export function onRow<Result>(rowNumber: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof RowFault ? new RowFault(error.message, rowNumber) : error;
  }
}

/** The file's name is put before it, as the subject of its sentence. */
export class FileFault extends Error {}
