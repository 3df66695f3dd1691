import type { Bank, BankItem } from '../../../domain/bank.js';
import { optionLetter } from '../../../domain/wording.js';
import { toPlain } from '../text/to-plain.js';
import { type Losses, needsItsOrder, oneLine, ORDER_NOT_HELD } from '../writer.js';
import { ANSWER_LINE, LABEL } from './read.js';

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
