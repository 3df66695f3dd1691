/** The rows of a search that one page needs. */
export interface Window {
  skip: number;
  limit: number;
}

/** Matches the text as it was typed, in either case. */
export const literally = (text: string): RegExp =>
  new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\0', ''), 'i');
