/** A title's words, without the punctuation that a file's name may not hold. Can be empty. */
export const fileStemOf = (title: string): string =>
  title.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim();

/** "Week 3 report.csv". */
export const fileNameOf = (title: string, ending: string): string =>
  `${fileStemOf(title)} ${ending}`.trim();
