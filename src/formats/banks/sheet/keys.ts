// An answer cell may hold an option's letter, its number or its text, and "2" or "B" can be either.
import { isTrueFalse } from '../../../domain/bank.js';
import { groupBy } from '../../../domain/grouping.js';
import { optionLetter } from '../../../domain/wording.js';
import { byLetterAndText, placeOf } from '../lettered-answer.js';

interface Keyed {
  answer: string;
  options: string[];
}

type Reading = (row: Keyed) => number[];

const byLabel =
  (pattern: RegExp, toPlace: (label: string) => number): Reading =>
  ({ answer, options }) => {
    const labels = answer.replace(/^(option|choice)s?[ _]?/i, '').split(/[,;&]| and | or /);
    const places = labels.map((label) => toPlace(pattern.exec(label.trim())?.[1] ?? ''));
    return places.every((place) => options[place]) ? places : [];
  };

const NUMBER = /^(\d+)(?:\.0+)?$/;
const byLetter = byLabel(/^\(?([a-z])[.)]?$/i, placeOf);

/** Excel shortens the answer "2.0" to "2". "1,000" may be a thousand, so it has no value. */
const valueOf = (text: string): number =>
  /^[-+]?(\d+|\d*\.\d+|\d+,\d\d?)$/.test(text) ? Number(text.replace(',', '.')) : NaN;

const byText: Reading = ({ answer, options }) => {
  const where = (same: (option: string) => boolean): number[] =>
    options.flatMap((option, place) => (option && same(option) ? place : []));
  const exact = where((option) => option === answer);
  const word = answer.toLowerCase().replace(/^t$/, 'true').replace(/^f$/, 'false');
  if (exact.length > 0) return exact;
  return where((option) => option.toLowerCase() === word || valueOf(option) === valueOf(answer));
};

/** The positions of a row's right options, or why they cannot be told. */
export type Key = { places: number[]; assumed?: string } | { fault: string };

/** Where numbered answers start. A stray 0, or number of a last option, does not move them all. */
function firstNumber(rows: Keyed[], headingsFrom?: number): number | undefined {
  const numbered = rows.filter((row) => NUMBER.test(row.answer) && byText(row).length === 0);
  const zeros = numbered.filter(({ answer }) => Number(answer) === 0).length;
  const lasts = numbered.filter(({ answer, options }) => Number(answer) === options.length).length;
  const enough = Math.max(headingsFrom === undefined ? 1 : 2, numbered.length / 10);
  if (zeros > lasts) return zeros >= enough || headingsFrom === 0 ? 0 : undefined;
  return lasts >= enough ? 1 : (headingsFrom ?? (lasts > 0 ? 1 : undefined));
}

export function keysOf(rows: Keyed[], headingsFrom?: number): Key[] {
  const first = firstNumber(rows, headingsFrom);
  const byNumber = byLabel(NUMBER, (number) => parseInt(number) - (first ?? 1));
  const readings = rows.map((row) => {
    const text = byText(row);
    const both = text.length > 0 ? [] : byLetterAndText(row.answer, row.options);
    return { row, label: [...byLetter(row), ...byNumber(row), ...both], text };
  });
  // A row that can be read both ways follows the rows that can be read only one way.
  const telling = readings.filter(({ row }) => !isTrueFalse(row));
  const labelled = telling.filter(({ label, text }) => label.length > 0 && text.length === 0);
  const labelsUsed = groupBy(labelled, ({ row }) => NUMBER.test(row.answer));
  const unlabelled = telling.filter(({ label }) => label.length === 0);
  const usesTexts = unlabelled.some(({ text }) => text.length > 0);
  const worded = unlabelled.filter(
    ({ row, text }) => text.length > 0 || /\p{L}{3}/u.test(row.answer),
  ).length;
  return readings.map(({ row: { answer }, label, text }) => {
    const shown = `Its answer, "${answer.slice(0, 40)}",`;
    const isNumber = NUMBER.test(answer);
    if (answer === '') return { fault: 'Its answer is blank.' };
    if (label.length + text.length === 0) {
      return { fault: `${shown} is not the letter, number or text of an option.` };
    }
    const sure = label.length === 0 || label.join() === text.join();
    if (text.length > 0 && (sure || (usesTexts && labelled.length === 0))) return { places: text };
    const isBare = isNumber || answer.length === 1;
    if (text.length === 0 && isBare && worded >= (labelsUsed.get(isNumber)?.length ?? 1)) {
      return {
        fault: `${shown} is not the text of an option, and other rows answer in words. If it means that option, write "Option ${optionLetter(label[0]!)}".`,
      };
    }
    if (text.length === 0 || (labelsUsed.has(isNumber) && !usesTexts)) {
      const assumed = `Its answer was counted with A as ${first ?? 1}.`;
      return { places: label, ...(isNumber && first !== 1 && { assumed }) };
    }
    const [one, other] = [label[0]!, text[0]!].map(optionLetter);
    return {
      fault: `${shown} may mean option ${one} or the text of option ${other}. Write "Option ${one}" or "Option ${other}".`,
    };
  });
}
