import { TRUE_FALSE } from '../../../domain/bank.js';
import { RowFault } from '../../tables/grid.js';
import { plain, scanTable, type TableFile } from '../../tables/scan.js';
import { type Intake, MAX_QUESTIONS, TOO_MANY } from '../intake.js';
import { shortened, type SourceText } from '../text/read-text.js';
import { layoutOf, type SheetRow } from './columns.js';
import { type Key, keysOf } from './keys.js';

const CHOICE_TYPE =
  /^(|mcq?|tf|multi(ple)?choice|singlechoice|true(or)?false)((single|one)(answer|response)?)?(question)?$/;
const MARKUPS = new Map<string, SourceText['markup']>([
  ['', 'plain'],
  ['plain', 'plain'],
  ['markdown', 'itemwise'],
  ['html', 'html'],
]);

/** A row may give its right answer beside the wrong ones, or only say "true" or "false". */
function withOptions(row: SheetRow): SheetRow {
  const { options, distractors, answer } = row;
  if (options.length === 0 && distractors.length > 0) {
    return { ...row, options: [answer, ...distractors], answer: 'Option A' };
  }
  // Excel turns both words into capitals.
  const trueFalse =
    options.length === 0 ? /^(t|f|true|false)$/i.test(answer) : options.join() === 'TRUE,FALSE';
  return trueFalse ? { ...row, options: TRUE_FALSE } : row;
}

function readRow(row: SheetRow, place: string, key: Key, intake: Intake): void {
  const at = { name: row.id || row.stem, place };
  if (!CHOICE_TYPE.test(plain(row.type))) return intake.refuseType(at, row.type);
  if (row.options.length === 0) {
    return intake.refuse(
      at,
      'It has no options. Head their columns "Option A", "Option B" and so on.',
    );
  }
  if ('fault' in key) return intake.refuse(at, key.fault);
  const markup = MARKUPS.get(plain(row.format.normalize('NFKC')));
  const text = (cell = ''): SourceText[] => [{ text: cell, markup: markup ?? 'plain' }];
  intake.add({
    name: row.id,
    place,
    stem: text(row.stem),
    options: row.options.map((option, position) => ({
      text: text(option),
      credit: Number(key.places.includes(position)),
      feedback: text(row.feedback[position]),
    })),
    explanation: text(row.explanation),
    concept: row.concept,
    notes: [
      ...(markup ? [] : ['Its format is not Markdown or HTML, so it was read as plain text.']),
      ...(key.assumed ? [key.assumed] : []),
      ...row.unread.map((heading) => `Its "${shortened(heading)}" column is not read.`),
    ],
  });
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
  const keys = keysOf(rows, numberedFrom);
  for (const [index, row] of rows.entries()) readRow(row, places[index]!, keys[index]!, intake);
}
