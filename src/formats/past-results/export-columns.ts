import { groupBy } from '../../domain/grouping.js';
import { naturalOrder } from '../../domain/natural-order.js';
import { RowFault } from '../tables/grid.js';
import { checkDistinct, type Column } from '../tables/named-columns.js';
import type { Export, Part } from './exports.js';
import { BY_STUDENT, proposeColumns } from './roles.js';

type Said = Partial<Record<'number' | 'id' | 'stem' | 'points', string>>;

/** A place in the quiz, which may show each student another question. */
export interface Slot {
  columns: Partial<Record<Part, Column>>;
  /** What its headings say of it. */
  said: Said;
}

/** Empty unless the headings are this export's. */
export function slotsIn(headings: string[], format: Export): Slot[] {
  const { question, optional = [], sign, loose } = format;
  if (sign && !headings.some((heading) => sign.test(heading))) return [];
  const parts = (Object.entries(question) as [Part, RegExp][]).map(([part, pattern]) => {
    const found = headings.flatMap((heading, place): (Column & { said: Said })[] => {
      const match = pattern.exec(heading);
      return match ? [{ heading, place, said: { ...match.groups } }] : [];
    });
    return { part, found, at: groupBy(found, ({ said, place }) => said.number ?? place) };
  });
  const slots: Slot[] = [];
  let stray: Column | undefined;
  for (const first of parts[0]!.found) {
    const slot: Slot = { columns: {}, said: first.said };
    const isWhole = parts.every(({ part, at }, offset) => {
      const [column] = at.get(first.said.number ?? first.place + offset) ?? [];
      if (!column) return optional.includes(part);
      slot.columns[part] = column;
      slot.said = { ...column.said, ...slot.said };
      return !column.said.stem || column.said.stem.trim() === slot.said.stem;
    });
    if (isWhole) slots.push(slot);
    else stray ??= first;
  }
  if (!slots.some(({ said }) => /\d/.test(said.number ?? '0'))) return [];
  const fix = 'Keep each question’s columns as they were.';
  if (stray && !loose) throw new RowFault(`"${stray.heading}" lacks a column. ${fix}`);
  checkDistinct(slots.flatMap(({ said }) => said.id ?? said.number ?? []));
  return slots.sort((a, b) => naturalOrder.compare(a.said.number ?? '', b.said.number ?? ''));
}

/** Where no heading is known as a date, the export is in another language, and places tell. */
export function inEnglish(headings: string[], { translation }: Export, rows: string[][]): string[] {
  if (!translation) return headings;
  const { first, last, question } = translation;
  const end = headings.findIndex((heading) => translation.end.test(heading));
  if (end < first.length + last.length) return headings;
  const leading = headings.slice(0, end);
  if (proposeColumns(leading, BY_STUDENT).some(({ role }) => role === 'date')) return headings;
  const english = [...first, ...leading.slice(first.length, end - last.length), ...last];
  const started = english.findIndex((heading) => /^(Started|Timestamp)$/.test(heading));
  // A sheet kept by hand may have "Total/20" just where Moodle has its grade.
  const isTime = (cells: string[]): boolean => /\d[:h]\d\d|\d{4}\D+\d/.test(cells[started] ?? '');
  if (started >= 0 && !rows.some(isTime)) return headings;
  const rest = headings.slice(end);
  if (last.includes('Started')) rest[0] = rest[0]!.replace(/^[^/]+/, 'Grade');
  return [...english, ...(question ? renamed(rest, question) : rest)];
}

/** The question's text and its right answer are optional. The latter's name holds the answer's. */
function renamed(headings: string[], [stem, answer, key]: string[]): string[] {
  const split = headings.map((heading) =>
    /^([^\d/]{1,40})(\d[^\s/]{0,15})(\D{0,20})$/.exec(heading),
  );
  const wordIn = (match: string[]): string => (match[1]! + match[3]!).trim().toLowerCase();
  const words = [...new Set(split.flatMap((match) => (match ? wordIn(match) : [])))];
  if (words.length > 3) return headings;
  const hasStem = words.length > 2 || (words.length === 2 && !words[1]!.includes(words[0]!));
  const english = hasStem ? [stem, answer, key] : [answer, key];
  return split.map((match, at) =>
    match ? `${english[words.indexOf(wordIn(match))]} ${match[2]}` : headings[at]!,
  );
}
