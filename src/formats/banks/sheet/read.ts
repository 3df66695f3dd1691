import { MAX_OPTIONS, TRUE_FALSE } from '../../../domain/bank.js';
import { optionLetter } from '../../../domain/wording.js';
import { type OnRow, RowFault } from '../../tables/grid.js';
import {
  cellIn,
  type Column,
  findColumn,
  namedColumns,
  type Row,
} from '../../tables/named-columns.js';
import { plain, scanTable, type TableFile } from '../../tables/scan.js';
import { type Intake, MAX_QUESTIONS, TOO_MANY } from '../intake.js';
import type { SourceText } from '../text/read-text.js';
import { keysOf } from './keys.js';

const HEADINGS = {
  id: ['id', 'questionid', 'title', 'name', 'questiontitle', 'questionname', 'number', 'no'],
  stem: ['stem', 'questiontext', 'question', 'prompt'],
  answer: [
    'correctanswer',
    'correctoption',
    'rightanswer',
    'answerkey',
    'answer',
    'key',
    'correct',
  ],
  explanation: ['explanation', 'generalfeedback', 'feedback', 'rationale'],
  concept: ['concept', 'category', 'topic'],
  type: ['type', 'questiontype'],
  format: ['format'],
};
type Name = keyof typeof HEADINGS;

const CHOICE_TYPE = /^(|mcq?|tf|multi(ple)?choice|singlechoice|true(or)?false)(question)?$/;

/** The columns for each option in turn, lettered or numbered, such as "Option A" or "Choice 1". */
function optionColumns(
  headings: string[],
  names: (label: string) => string[],
): (Column | undefined)[] {
  const columns = Array.from({ length: MAX_OPTIONS }, (_, place) =>
    findColumn(headings, [plain(optionLetter(place)), String(place + 1)].flatMap(names)),
  );
  return columns.slice(0, columns.findLastIndex(Boolean) + 1);
}

interface Cells extends Row<Name> {
  options: string[];
  feedback: string[];
}

function readRow(row: Cells, place: string, keys: number[] | string, intake: Intake): void {
  const at = { name: row.id ?? '', place };
  if (!CHOICE_TYPE.test(plain(row.type ?? ''))) return intake.refuseType(at, row.type ?? '');
  if (typeof keys === 'string') return intake.refuse(at, keys);
  const format = plain(row.format ?? '');
  const markup = format === 'markdown' ? 'itemwise' : format === 'html' ? 'html' : 'plain';
  const text = (cell = ''): SourceText[] => [{ text: cell, markup }];
  intake.add({
    ...at,
    stem: text(row.stem),
    options: row.options.map((option, position) => ({
      text: text(option),
      credit: Number(keys.includes(position)),
      feedback: text(row.feedback[position]),
    })),
    explanation: text(row.explanation),
    concept: row.concept ?? '',
  });
}

/** A row with no options is true/false if its answer says so. Excel writes both words in capitals. */
function optionsIn(cells: string[], answer: string): string[] {
  const options = cells.slice(0, cells.findLastIndex(Boolean) + 1);
  const trueFalse =
    options.length === 0
      ? /^(t|f|true|false)$/i.test(answer)
      : options.join('\n') === 'TRUE\nFALSE';
  return trueFalse ? TRUE_FALSE : options;
}

export async function readSheet(file: TableFile, intake: Intake): Promise<void> {
  const rows: (Cells & { place: string })[] = [];
  await scanTable(file, {
    wanted: 'the columns "Question" and "Answer"',
    recognise(headings): OnRow | null {
      const named = namedColumns<Name>(headings, {
        headings: HEADINGS,
        required: [['stem'], ['answer']],
      });
      if (!named) return null;
      const options = optionColumns(headings, (label) =>
        ['option', 'choice', 'answer', 'response', 'alternative', ''].map((word) => word + label),
      );
      const feedback = optionColumns(headings, (label) => [
        `feedback${label}`,
        `rationale${label}`,
        `option${label}feedback`,
        `${label}feedback`,
      ]);
      return (cells, rowNumber) => {
        if (rows.length === MAX_QUESTIONS) throw new RowFault(TOO_MANY);
        const pick = (column?: Column): string =>
          column && cells[column.place] ? cellIn(cells, column) : '';
        // People leave off the empty cells that end a line.
        const row = named(Array.from(headings, (_, place) => cells[place] ?? ''));
        rows.push({
          ...row,
          place: `row ${rowNumber}`,
          options: optionsIn(options.map(pick), row.answer ?? ''),
          feedback: feedback.map(pick),
        });
      };
    },
  });
  const keys = keysOf(rows.map(({ answer = '', options }) => ({ answer, options })));
  for (const [index, row] of rows.entries()) readRow(row, row.place, keys[index]!, intake);
}
