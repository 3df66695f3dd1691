// What cannot be read faithfully is marked where it stands. A reader writes the mark of the cause;
// in a passage every mark is UNREAD_SIGN, and the causes have become the document's notices.
import { UNREAD_SIGN } from '../../domain/symbol-font.js';

/** Unicode sets U+FDD0 and the like aside for a program's own use, so no text holds them. */
export const MARKS = {
  sign: UNREAD_SIGN,
  letters: '\uFDD0',
  fraction: '\uFDD1',
  command: '\uFDD2',
  branch: '\uFDD3',
  object: '\uFDD4',
  format: '\uFDD5',
};

/** What is wrong, and what to do about it. */
const NOTICES: Record<keyof typeof MARKS, [string, string]> = {
  sign: ['Some signs could not be read', 'Type them in an ordinary font, or add the original.'],
  letters: ['Some letters or signs are missing or out of order', 'Add the original of this PDF.'],
  fraction: ['Fractions or roots are flattened', 'Add the original of this PDF.'],
  command: ['Some TeX commands are not known', 'Add the files that define them, or the PDF.'],
  branch: [
    'Text under a condition that only TeX can decide is left out',
    'Add the PDF that students get.',
  ],
  object: [
    'An embedded equation, chart or diagram could not be read',
    'Type it as text, or with the built-in equation editor.',
  ],
  format: [
    'Symbols, raised text or hidden text could not be read in this old format',
    'Save it as DOCX or PPTX.',
  ],
};

const ANY_MARK = /[\uFDD0-\uFDD5\uFFFD]+/g;

export const withPlainMarks = (text: string): string => text.replace(ANY_MARK, UNREAD_SIGN);

/** A lone sign is an ornament, but these marks stand for something that is missing. */
export const marksOmission = (text: string): boolean =>
  text.includes(MARKS.branch) || text.includes(MARKS.object);

const MAX_NAMED = 10;

export const someOf = (names: (string | number)[], separator = ', '): string =>
  names.slice(0, MAX_NAMED).join(separator) + (names.length > MAX_NAMED ? ' and more' : '');

/** A notice for each cause, with the places where it was met. */
export function noticesOf(marked: { place: string; text: string }[]): string[] {
  return (Object.keys(MARKS) as (keyof typeof MARKS)[]).flatMap((cause) => {
    const places = marked.filter(({ text }) => text.includes(MARKS[cause]));
    if (places.length === 0) return [];
    const [fault, advice] = NOTICES[cause];
    const where = someOf([...new Set(places.map(({ place }) => place))], '; ');
    return `${fault} (${where}). No question is written from those sentences. ${advice}`;
  });
}
