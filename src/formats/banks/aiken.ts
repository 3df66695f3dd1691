import type { Bank, BankItem } from '../../domain/bank.js';
import { optionLetter } from '../../domain/wording.js';
import type { Intake } from './intake.js';
import type { SourceText } from './text/read-text.js';
import { toPlain } from './text/to-plain.js';
import { type Losses, needsItsOrder, oneLine, ORDER_NOT_HELD } from './writer.js';

export const ANSWER_LINE = /^[ \t]*(?:correct )?answer ?:(.*)$/im;
const LABEL = /^\s*\(?([a-z])[.)]/i;

const plain = (lines: string[]): SourceText[] => [{ text: lines.join('\n'), markup: 'plain' }];
const placeOf = (letter = ''): number => parseInt(letter, 36) - 10;
const labelOf = (line: string): number => placeOf(LABEL.exec(line)?.[1]);

/** `lines` run from a stem to the line before its answer, which is null if it has none. */
function readQuestion(lines: string[], first: number, key: string | null, intake: Intake): void {
  const place = `line ${first}`;
  const refuse = (reason: string): void =>
    intake.refuse({ name: oneLine(lines[0] ?? ''), place }, reason);
  if (key === null) return refuse('It has no "ANSWER:" line.');
  const start = lines.findLastIndex((line) => labelOf(line) === 0);
  if (start < 0) return refuse('It has no options lettered from "A)" or "A.".');
  const options: string[][] = [];
  for (const line of lines.slice(start)) {
    const label = labelOf(line);
    if (label === options.length) options.push([line.replace(LABEL, '')]);
    else if (label >= 0) return refuse('Its options are not lettered in order.');
    else options.at(-1)!.push(line);
  }
  const keys = /^\(?[a-z][.)]?(\s*(,|;|&|and)\s*[a-z])*$/i.test(key)
    ? key.match(/\b[a-z]\b/gi)!
    : [];
  const right = keys.map(placeOf);
  if (right.length === 0 || right.some((position) => position >= options.length)) {
    return refuse(`Its answer, "${key.slice(0, 40)}", is not the letter of an option.`);
  }
  const stem = lines.slice(0, start);
  const severalParagraphs = /\n\s*\n/.test(stem.join('\n').trim());
  intake.add({
    name: '',
    place,
    stem: plain(stem),
    options: options.map((text, position) => ({
      text: plain(text),
      credit: Number(right.includes(position)),
      feedback: [],
    })),
    explanation: [],
    concept: '',
    notes: severalParagraphs ? ['Its stem has a blank line. See that it holds no heading.'] : [],
  });
}

export function readAiken(text: string, intake: Intake): void {
  let lines: string[] = [];
  let first = 0;
  /** How many of `lines` end with the last option seen. */
  let optionsEnd = 0;
  for (const [index, line] of text.split('\n').entries()) {
    const key = ANSWER_LINE.exec(line)?.[1];
    // A stem may itself begin "A." or, after an unbreakable space, "Answer:".
    const label = lines.length === 0 ? NaN : labelOf(line);
    if (key !== undefined) {
      readQuestion(lines, lines.length > 0 ? first : index + 1, key.trim(), intake);
      [lines, optionsEnd] = [[], 0];
      continue;
    }
    if (label === 0 && optionsEnd > 0) {
      // Options start again, so the question before them has lost its answer.
      const next = lines.findIndex((later, place) => place >= optionsEnd && later.trim() !== '');
      const ended = lines.splice(0, next < 0 ? lines.length : next);
      readQuestion(ended, first, null, intake);
      [first, optionsEnd] = [first + ended.length, 0];
    }
    if (lines.length === 0 && line.trim() === '') continue;
    if (lines.push(line) === 1) first = index + 1;
    if (label === 1 || (label > 1 && optionsEnd > 0)) optionsEnd = lines.length;
  }
  if (lines.length > 0) readQuestion(lines, first, null, intake);
}

function question(item: BankItem, { refuse, note }: Losses): string[] {
  const texts = [item.stem, ...item.options].map(toPlain);
  if (texts.some(({ lost }) => lost === 'structure')) {
    refuse(item, 'Aiken holds no images, tables, lists, struck-out text or blocks of code.');
    return [];
  }
  if (texts.some(({ text, lost }) => lost === 'style' || text.includes('\n'))) {
    note(item, 'Aiken holds no formatting or line breaks.');
  }
  if (item.explanation || item.rationales.some(Boolean)) note(item, 'Aiken holds no feedback.');
  if (item.concept) note(item, 'Aiken holds no concepts.');
  if (needsItsOrder(item)) note(item, ORDER_NOT_HELD);
  const [stem = '', ...options] = texts.map(({ text }) => oneLine(text));
  // Moodle would take "E. coli" for an option, and skip a line of one character.
  const misread = LABEL.test(stem) || ANSWER_LINE.test(stem) || stem.length < 2;
  return [
    misread ? `\u00A0${stem}` : stem,
    ...options.map((option, place) => `${optionLetter(place)}) ${option}`),
    `ANSWER: ${optionLetter(item.answer)}\n`,
  ];
}

export const writeAiken = ({ items }: Bank, losses: Losses): string =>
  items.flatMap((item) => question(item, losses)).join('\n');
