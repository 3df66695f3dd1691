import { posix } from 'node:path';
import { MEGABYTE } from '../domain/sizes.js';

export const MAX_FILE_BYTES = 100 * MEGABYTE;

/** A course file's bytes under its name in the course, with `/` between folders. */
export interface CourseFile {
  path: string;
  bytes: Uint8Array;
}

const EXTENSIONS = {
  pdf: 'pdf',
  docx: 'docx docm dotx',
  pptx: 'pptx pptm ppsx',
  odt: 'odt',
  odp: 'odp',
  otherOffice: 'doc ppt pps rtf epub',
  html: 'html htm xhtml',
  markdown: 'md markdown mkd mdown rmd qmd',
  latex: 'tex ltx sty cls',
  notebook: 'ipynb',
  captions: 'srt vtt',
  text: 'txt text',
  zip: 'zip',
};
export type Format = keyof typeof EXTENSIONS;

const extensionOf = (path: string): string => posix.extname(path).slice(1).toLowerCase();

export function formatOf(path: string): Format | undefined {
  const formats = Object.keys(EXTENSIONS) as Format[];
  return formats.find((format) => EXTENSIONS[format].split(' ').includes(extensionOf(path)));
}

/** The container of old Office files. New ones are put in it when given a password. */
export const isCompoundFile = (bytes: Uint8Array): boolean =>
  Buffer.from('d0cf11e0', 'hex').equals(bytes.subarray(0, 4));

/** Hidden files, lock files and tools' folders, which nobody thinks of as part of a course. */
export function isClutter(path: string): boolean {
  return /(^|\/)(\.[^./]|~\$|(__MACOSX|node_modules|Thumbs\.db)(\/|$))/.test(path);
}

const ADVICE: [RegExp, string][] = [
  [/^(png|jpe?g|gif|svg|webp|bmp|tiff?|heic|eps)$/, 'A picture. Only text is read.'],
  [/^(mp[34]|m4[av]|mov|webm|wav|avi|mkv)$/, 'A recording. Add its captions as SRT or VTT.'],
  [/^(xlsx?|ods|csv|tsv)$/, 'A spreadsheet. Put what should be tested in a document.'],
];

/** Why a file need not even be fetched, or null if it may be readable. */
export function unreadableReason(path: string, size: number): string | null {
  if (formatOf(path) === undefined) {
    const advice = ADVICE.find(([extensions]) => extensions.test(extensionOf(path)))?.[1];
    return advice ?? 'This type of file is not read. Save it as PDF, DOCX or text.';
  }
  if (size <= MAX_FILE_BYTES) return null;
  return `Larger than the limit of ${MAX_FILE_BYTES / MEGABYTE} MB. Split it, or compress its pictures.`;
}

/** Why a PDF gives no text, which a model that takes images can read all the same. */
export const SCANNED =
  'Scanned: its pages are pictures, with next to no text. Run OCR on it, or add the original.';
