import { TRUE_FALSE, type BankSection } from '../../../domain/bank.js';
import { UNREAD_SIGN } from '../../../domain/symbol-font.js';
import { RowFault } from '../../tables/grid.js';
import { plain, scanTable, type TableFile } from '../../tables/scan.js';
import { type Intake, MAX_QUESTIONS, type ParsedQuestion, TOO_MANY } from '../intake.js';
import { LeftOut, otherType } from '../left-out.js';
import { shortened, type SourceText } from '../text/read-text.js';
import { layoutOf, type SheetRow } from './columns.js';
import { type Key, keysOf } from './keys.js';
import { ROW_CODECS } from './read-kinds.js';

const MARKUPS = new Map<string, SourceText['markup']>([
  ['', 'plain'],
  ['plain', 'plain'],
  ['markdown', 'itemwise'],
  ['html', 'html'],
]);

const CODECS = Object.values(ROW_CODECS);
const KINDS_COLUMNS = [...new Set(CODECS.flatMap(({ columns }) => columns))];
const codecOf = (row: SheetRow): (typeof CODECS)[number] | undefined =>
  CODECS.find(({ type }) => type.test(plain(row.type).replace(/question$/, '')));
const namesOptions = (row: SheetRow): boolean =>
  codecOf(row)?.columns.includes('distractors') ?? false;

/** A row may give its right answer beside the wrong ones, or only say "true" or "false". */
function withOptions(row: SheetRow): SheetRow {
  const { options, distractors, answer } = row;
  if (!namesOptions(row)) return row;
  if (options.length === 0 && distractors.length > 0) {
    return { ...row, options: [answer, ...distractors], answer: 'Option A' };
  }
  // Excel turns both words into capitals.
  const trueFalse =
    options.length === 0 ? /^(t|f|true|false)$/i.test(answer) : options.join() === 'TRUE,FALSE';
  return trueFalse ? { ...row, options: TRUE_FALSE } : row;
}

function questionIn(row: SheetRow, key: Key): ParsedQuestion {
  const codec = codecOf(row);
  if (!codec) throw otherType(row.type);
  if (
    [row.passage, row.stem, row.answer, ...row.options, ...row.matches].some((cell) =>
      cell.includes(UNREAD_SIGN),
    )
  )
    throw new LeftOut('It holds a sign that cannot be read.');
  const markup = MARKUPS.get(plain(row.format.normalize('NFKC')));
  const text = (cell = ''): SourceText[] => [{ text: cell, markup: markup ?? 'plain' }];
  const found = codec.read({ row, key, text });
  const unused = KINDS_COLUMNS.filter(
    (column) => !codec.columns.includes(column) && row[column].length > 0,
  );
  return {
    stem: text(row.stem),
    ...found,
    stimulus: text(row.passage),
    explanation: text(row.explanation),
    concept: row.concept,
    tags: row,
    ...(row.points && { points: Number(row.points.replace(',', '.')) }),
    ...(row.keepOrder && { keepOrder: !/^(no?|false|0)$/i.test(row.keepOrder) }),
    notes: [
      ...(markup ? [] : ['Its format is not Markdown or HTML, so it was read as plain text.']),
      ...(found.notes ?? []),
      ...[...row.unread, ...unused].map(
        (heading) => `Its "${shortened(heading)}" column is not read.`,
      ),
    ],
  };
}

/** A section's draw may be on any of its rows. */
function sectionsOf(rows: SheetRow[], intake: Intake): Map<string, BankSection> {
  const draws = new Map<string, string>();
  for (const { section, draw } of rows) if (section) draws.set(section, draws.get(section) || draw);
  return new Map([...draws].map(([title, draw]) => [title, intake.section(title, Number(draw))]));
}

export async function readSheet(file: TableFile, intake: Intake): Promise<void> {
  const rows: SheetRow[] = [];
  const places: string[] = [];
  const { numberedFrom } = await scanTable(file, {
    wanted: 'the columns "Question" and "Answer"',
    recognise(headings) {
      const layout = layoutOf(headings);
      const onRow = (cells: string[], rowNumber: number): void => {
        if (rows.push(withOptions(layout!.rowOf(cells))) > MAX_QUESTIONS)
          throw new RowFault(TOO_MANY);
        places.push(`row ${rowNumber}`);
      };
      return layout && Object.assign(onRow, layout);
    },
  });
  // A typed answer says nothing of how the other rows name their options.
  const keys = keysOf(
    rows.map((row) => (namesOptions(row) ? row : { answer: '', options: [] })),
    numberedFrom,
  );
  const sections = sectionsOf(rows, intake);
  for (const [index, row] of rows.entries()) {
    intake.add({ name: row.id, opening: row.stem, place: places[index]! }, () => {
      const question = questionIn(row, keys[index]!);
      const section = sections.get(row.section) ?? null;
      if (row.draw && Number(row.draw) !== section?.draw)
        question.notes!.push('Its draw is not read. Give a section one whole number.');
      return { ...question, section };
    });
  }
}
