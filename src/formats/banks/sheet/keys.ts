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
    const labels = answer.replace(/^(option|choice) /i, '').split(/[,;&]| and /);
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

/** The positions of each row's right options, or why they cannot be told. */
export function keysOf(rows: Keyed[]): (number[] | string)[] {
  // Numbers count from 1, unless a 0 in the column is not an option's text.
  const first = rows.some((row) => row.answer === '0' && byText(row).length === 0) ? 0 : 1;
  const byNumber = byLabel(NUMBER, (number) => parseInt(number) - first);
  const readings = rows.map((row) => ({
    row,
    label: [...byLetter(row), ...byNumber(row)],
    text: byText(row),
  }));
  // A row that can be read both ways follows the rows that can be read only one way.
  const telling = readings.filter(({ row }) => !isTrueFalse(row));
  const usesLabels = telling.some(({ label, text }) => label.length > 0 && text.length === 0);
  const usesTexts = telling.some(({ label, text }) => text.length > 0 && label.length === 0);
  const usesNumbers = telling.some(({ row, text }) => NUMBER.test(row.answer) && text.length === 0);
  return readings.map(({ row: { answer }, label, text }) => {
    const shown = `Its answer, "${answer.slice(0, 40)}",`;
    if (answer === '') return 'Its answer is blank.';
    if (label.length + text.length === 0) {
      return `${shown} is not the letter, number or text of an option.`;
    }
    if (text.length === 0 || label.join() === text.join()) return label;
    if (label.length === 0 || (usesTexts && !usesLabels)) return text;
    if (usesLabels && !usesTexts && NUMBER.test(answer) === usesNumbers) return label;
    const [one, other] = [label[0]!, text[0]!].map(optionLetter);
    return `${shown} may mean option ${one} or the text of option ${other}. Write "Option ${one}" or "Option ${other}".`;
  });
}
