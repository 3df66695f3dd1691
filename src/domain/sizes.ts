export const MEGABYTE = 2 ** 20;

export const MAX_OPTIONS = 26;
/** Of a stem, an option, a piece of feedback or a typed answer. */
export const MAX_TEXT_LENGTH = 20_000;
