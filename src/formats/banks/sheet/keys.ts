// An answer cell may hold an option's letter, its number or its text, and "2" or "B" can be either.
import { isTrueFalse } from '../../../domain/bank.js';
import { optionLetter } from '../../../domain/wording.js';

interface Keyed {
  answer: string;
  options: string[];
}

type Reading = (row: Keyed) => number[];

const byLabel =
  (pattern: RegExp, placeOf: (label: string) => number): Reading =>
  ({ answer, options }) => {
    const labels = answer.replace(/^(option|choice)[ _]?/i, '').split(/[,;&]| and /);
    const places = labels.map((label) => placeOf(pattern.exec(label.trim())?.[1] ?? ''));
    return places.every((place) => options[place]) ? places : [];
  };

const NUMBER = /^(\d+)(?:\.0+)?$/;
const byLetter = byLabel(/^\(?([a-z])[.)]?$/i, (letter) => parseInt(letter, 36) - 10);

const byText: Reading = ({ answer, options }) => {
  const where = (same: (option: string) => boolean): number[] =>
    options.flatMap((option, place) => (option && same(option) ? place : []));
  const exact = where((option) => option === answer);
  const word = answer.toLowerCase().replace(/^t$/, 'true').replace(/^f$/, 'false');
  return exact.length > 0 ? exact : where((option) => option.toLowerCase() === word);
};

/** The positions of a row's right options, or why they cannot be told. */
export type Key = { places: number[]; assumed?: string } | { fault: string };

/** Where numbered answers start, if a 0 or the number of a last option shows it. */
function firstNumber(rows: Keyed[]): number | undefined {
  const numbered = rows.filter((row) => NUMBER.test(row.answer) && byText(row).length === 0);
  if (numbered.some(({ answer, options }) => Number(answer) === options.length)) return 1;
  return numbered.some(({ answer }) => Number(answer) === 0) ? 0 : undefined;
}

export function keysOf(rows: Keyed[], headingsFrom?: number): Key[] {
  const first = firstNumber(rows) ?? headingsFrom;
  const byNumber = byLabel(NUMBER, (number) => parseInt(number) - (first ?? 1));
  const readings = rows.map((row) => ({
    row,
    label: [...byLetter(row), ...byNumber(row)],
    text: byText(row),
  }));
  // A row that can be read both ways follows the rows that can be read only one way.
  const telling = readings.filter(({ row }) => !isTrueFalse(row));
  const labelled = telling.filter(({ label, text }) => label.length > 0 && text.length === 0);
  const numbersUsed = new Set(labelled.map(({ row }) => NUMBER.test(row.answer)));
  const usesTexts = telling.some(({ label, text }) => text.length > 0 && label.length === 0);
  return readings.map(({ row: { answer }, label, text }) => {
    const shown = `Its answer, "${answer.slice(0, 40)}",`;
    const isNumber = NUMBER.test(answer);
    if (answer === '') return { fault: 'Its answer is blank.' };
    if (label.length + text.length === 0) {
      return { fault: `${shown} is not the letter, number or text of an option.` };
    }
    const sure = label.length === 0 || label.join() === text.join();
    if (text.length > 0 && (sure || (usesTexts && labelled.length === 0))) return { places: text };
    if (text.length === 0 || (numbersUsed.has(isNumber) && !usesTexts)) {
      const unsure = isNumber && first === undefined;
      return { places: label, ...(unsure && { assumed: 'Its answer was counted with A as 1.' }) };
    }
    const [one, other] = [label[0]!, text[0]!].map(optionLetter);
    return {
      fault: `${shown} may mean option ${one} or the text of option ${other}. Write "Option ${one}" or "Option ${other}".`,
    };
  });
}
