/** The rows of a search that one page needs. */
export interface Window {
  skip: number;
  limit: number;
}

const NOT_IN_IMAGE_NAME = String.raw`(?![\w:.]{0,75}(?<=[0-9a-f]{64}\....|[0-9a-f]{64}\.webp)\))`;

/** Matches the text as it was typed, in either case, unless it is only part of an image's name. */
export const literally = (text: string): RegExp =>
  new RegExp(
    text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\0', '') + NOT_IN_IMAGE_NAME,
    'i',
  );
