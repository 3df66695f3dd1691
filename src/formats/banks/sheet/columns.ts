import { MAX_OPTIONS } from '../../../domain/sizes.js';
import { optionLetter } from '../../../domain/wording.js';
import { cellIn, findColumn, type Column } from '../../tables/named-columns.js';
import { plain } from '../../tables/scan.js';

/** Each column's accepted headings, in lower case and with no spaces or punctuation. */
const HEADINGS = {
  id: 'id questionid title name questiontitle questionname number no',
  stem: 'stem questiontext question prompt',
  answer: 'correctanswer correctoption rightanswer answerkey answer key correct',
  explanation: 'explanation generalfeedback feedback rationale',
  concept: 'concept category topic',
  objective: 'objective learningobjective learningoutcome outcome',
  level: 'level',
  use: 'use',
  type: 'type questiontype',
  format: 'format',
  points: 'points marks',
  keepOrder: 'keeporder',
  passage: 'passage stimulus scenario',
  section: 'section pool',
  draw: 'draw',
  unit: 'unit',
  marking: 'marking',
  variables: 'variables',
  constraints: 'constraints',
};
/** The same for columns that come in a series, with # for a letter or a number. */
const SERIES = {
  options: 'option# options# choice# answer# response# alternative# #',
  distractors: 'distractor# wronganswer# incorrectanswer# wrong# incorrect#',
  feedback: 'feedback# rationale# option#feedback #feedback',
  matches: 'match#',
};
export type Name = keyof typeof HEADINGS;
export type Series = keyof typeof SERIES;

export interface SheetRow extends Record<Name, string>, Record<Series, string[]> {
  /** The headings of its filled cells that are not read. */
  unread: string[];
}

interface SheetLayout {
  rowOf: (cells: string[]) => SheetRow;
  /** The number of the first option, if their headings are numbered. */
  numberedFrom?: number;
}

const mapped = <Key extends string, From, To>(
  values: Record<Key, From>,
  change: (value: From) => To,
): Record<Key, To> =>
  Object.fromEntries(
    Object.entries<From>(values).map(([key, value]) => [key, change(value)]),
  ) as Record<Key, To>;

/** Null if these are not the headings of a bank. */
export function layoutOf(headings: string[]): SheetLayout | null {
  const plains = new Set(headings.map(plain));
  const has = (names: string): boolean => names.split(' ').some((name) => plains.has(name));
  if (!has(HEADINGS.stem) || !has(HEADINGS.answer)) return null;
  const find = (names: string): Column | undefined => findColumn(headings, names.split(' '));
  const numberedFrom = [0, 1].find((first) => has(SERIES.options.replaceAll('#', String(first))));
  const single = mapped(HEADINGS, find);
  const series = mapped(SERIES, (names) =>
    Array.from({ length: MAX_OPTIONS }, (_, place) => {
      const labels = [plain(optionLetter(place)), String(place + (numberedFrom ?? 1))];
      return find(labels.map((label) => names.replaceAll('#', label)).join(' '));
    }),
  );
  const known = new Set(
    [...Object.values(single), ...Object.values(series).flat()].map((column) => column?.place),
  );

  function rowOf(cells: string[]): SheetRow {
    // People leave off the empty cells that end a line.
    const pick = (column?: Column): string =>
      column && cells[column.place] ? cellIn(cells, column) : '';
    const pickAll = (columns: (Column | undefined)[]): string[] => {
      const texts = columns.map(pick);
      return texts.slice(0, texts.findLastIndex(Boolean) + 1);
    };
    return {
      ...mapped(single, pick),
      ...mapped(series, pickAll),
      unread: headings.filter((_, place) => cells[place] && !known.has(place)),
    };
  }
  return { rowOf, numberedFrom };
}
