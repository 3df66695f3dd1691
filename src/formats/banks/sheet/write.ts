import writeXlsxFile from 'write-excel-file/node';
import type { Bank, BankItem } from '../../../domain/bank.js';
import { describeImages, imagesOf } from '../../../domain/images.js';
import { optionLetter } from '../../../domain/wording.js';
import { toCsv, unescapeFormula } from '../../csv.js';
import { readText } from '../text/read-text.js';
import { toPlain } from '../text/to-plain.js';
import { type Losses, textsOf, withTexts } from '../writer.js';

/** People edit these cells, so a row is in plain text wherever that reads back the same. */
function plainly(item: BankItem): BankItem | null {
  const plain = withTexts(item, (text) => toPlain(text).text);
  const report = { lose: () => undefined, note: () => undefined };
  const originals = textsOf(item);
  const same = textsOf(plain).every(
    (text, place) => readText([{ text, markup: 'plain' }], new Map(), report) === originals[place],
  );
  return same ? plain : null;
}

function rowsOf({ items }: Bank, { refuse, note }: Losses): string[][] {
  const width = items.reduce((most, { options }) => Math.max(most, options.length), 2);
  const letters = Array.from({ length: width }, (_, place) => optionLetter(place));
  const padded = (cells: string[]): string[] => letters.map((_, place) => cells[place] ?? '');
  const rows = items.flatMap((original) => {
    if (imagesOf({ stem: original.stem, options: original.options }).length > 0) {
      refuse(original, 'A spreadsheet holds no images.');
      return [];
    }
    if (imagesOf(original).length > 0) note(original, 'The images in its feedback are only named.');
    const described = withTexts(original, describeImages);
    const plain = plainly(described);
    const { id, stem, options, answer, explanation, rationales, concept } = plain ?? described;
    const letter = optionLetter(answer);
    // A bare letter could be mistaken for the text of another option.
    const key = options.some((option) => option.toUpperCase() === letter)
      ? `Option ${letter}`
      : letter;
    return [
      [
        String(id),
        stem,
        ...padded(options),
        key,
        explanation,
        ...padded(rationales),
        concept,
        plain ? '' : 'Markdown',
      ],
    ];
  });
  const each = (word: string): string[] => letters.map((letter) => `${word} ${letter}`);
  return [
    [
      'ID',
      'Question',
      ...each('Option'),
      'Answer',
      'Explanation',
      ...each('Feedback'),
      'Concept',
      'Format',
    ],
    ...rows,
  ];
}

export const writeCsv = (bank: Bank, losses: Losses): string => toCsv(rowsOf(bank, losses));

/** Every cell is stored and formatted as text, so none is a formula, even once it is edited. */
export function writeXlsx(bank: Bank, losses: Losses): Promise<Uint8Array> {
  const rows = rowsOf(bank, losses);
  const cells = rows.map((row, number) =>
    row.map((value) => ({
      // Text that looks escaped, as "'=" and "_x000D_" do, is escaped itself.
      value: (unescapeFormula(value) === value ? value : `'${value}`).replace(
        /_(?=x[\da-f]{4}_)/gi,
        '_x005F_',
      ),
      type: String,
      format: '@',
      wrap: true,
      alignVertical: 'top' as const,
      ...(number === 0 && { fontWeight: 'bold' as const }),
    })),
  );
  const columns = rows[0]!.map((heading) => ({ width: heading === 'Question' ? 60 : 24 }));
  return writeXlsxFile(cells, { sheet: 'Questions', columns, stickyRowsCount: 1 }).toBuffer();
}
