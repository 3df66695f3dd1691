import writeXlsxFile from 'write-excel-file/node';
import { describeImages, imagesIn, imagesOfQuestion } from '../../../domain/images.js';
import { kindOf } from '../../../domain/kinds/index.js';
import { spellTolerance } from '../../../domain/kinds/numeric.js';
import { partsOf, questionTexts } from '../../../domain/question.js';
import { MAX_OPTIONS } from '../../../domain/sizes.js';
import { counted, optionLetter } from '../../../domain/wording.js';
import { toCsv, unescapeFormula } from '../../csv.js';
import { rightPlaces, type Outgoing } from '../forms.js';
import { LeftOut } from '../left-out.js';
import { writeCloze } from '../moodle/cloze.js';
import { readText } from '../text/read-text.js';
import { toPlain } from '../text/to-plain.js';
import {
  literalAnswers,
  pairsOf,
  rightOnly,
  textsOf,
  type Codecs,
  type Writer,
  type Writing,
  type Written,
} from '../writer.js';

/** Cells by heading. A list fills a lettered series of columns. */
type Row = Record<string, string | string[] | undefined>;

/** In order. Those of `ALWAYS` are there even if they are empty. */
const HEADINGS = [
  'ID',
  'Type',
  'Passage',
  'Question',
  'Option',
  'Match',
  'Answer',
  'Unit',
  'Variables',
  'Constraints',
  'Marking',
  'Points',
  'Keep order',
  'Explanation',
  'Feedback',
  'Concept',
  'Objective',
  'Level',
  'Use',
  'Section',
  'Draw',
  'Format',
];
const ALWAYS = new Set(['ID', 'Question', 'Answer', 'Explanation', 'Concept', 'Format']);
const SERIES = new Set(['Option', 'Match', 'Feedback']);

const UNHEARD = { lose: () => undefined, note: () => undefined };
const readsBack = (text: string): boolean =>
  readText([{ text: toPlain(text).text, markup: 'plain' }], new Map(), UNHEARD) === text;

/** Makes a codec of a function that gives a kind's own cells. `cell` writes a text of the question. */
const row =
  <Question extends Outgoing>(
    cells: (question: Question, cell: (text: string) => string, writing: Writing) => Row,
  ) =>
  (question: Question, writing: Writing): Row => {
    const { item, note } = writing;
    const { id, stimulus, stem, explanation, points, keepOrder, concept, section } = question;
    if ([stimulus, stem, ...textsOf(partsOf(item))].some((text) => imagesIn(text).length > 0))
      throw new LeftOut('A spreadsheet holds no images.');
    if (imagesOfQuestion(item).length > 0) note('The images in its feedback are only named.');
    // People edit these cells, so a row is in plain text wherever that reads back the same.
    const texts = [...questionTexts(item), 'guide' in question ? question.guide : ''];
    const isPlain = texts.map(describeImages).every(readsBack);
    const cell = (text: string): string =>
      isPlain ? toPlain(describeImages(text)).text : describeImages(text);
    return {
      ID: String(id),
      Type: kindOf(item).label,
      Passage: cell(stimulus),
      Question: cell(stem),
      Points: points === 1 ? '' : String(points),
      'Keep order': keepOrder ? 'Yes' : '',
      Explanation: cell(explanation),
      Concept: concept,
      Objective: question.objective,
      Level: question.level,
      Use: question.use,
      Section: section?.title,
      Draw: String(section?.draw ?? ''),
      Format: isPlain ? '' : 'Markdown',
      ...cells(question, cell, writing),
    };
  };

function choices(
  { options }: Outgoing<'single' | 'multiple'>,
  cell: (text: string) => string,
  between: string,
): Row {
  const texts = textsOf(options).map(cell);
  const letters = rightPlaces(options).map(optionLetter).join(between);
  return {
    Option: texts,
    // A bare letter could be mistaken for the text of another option.
    Answer: texts.some((text) => text.toUpperCase() === letters.toUpperCase())
      ? `Option ${letters}`
      : letters,
    Feedback: options.map(({ feedback }) => cell(feedback)),
  };
}

const codecs: Codecs<Row> = {
  single: row((question, cell, writing) => {
    rightOnly(question.options, writing);
    return { Type: '', ...choices(question, cell, ' or ') };
  }),
  multiple: row((question, cell) => ({
    ...choices(question, cell, ', '),
    Marking: question.partCredit ? '' : 'All or nothing',
  })),
  numeric: row(({ answers, unit }, _, writing) => ({
    Answer: rightOnly(answers, writing)
      .map(({ value, tolerance }) => value + spellTolerance(tolerance))
      .join('\n'),
    Unit: unit,
  })),
  text: row((question, _, writing) => ({
    Answer: literalAnswers(question, writing).join('\n'),
    Marking: question.exact ? 'Exact' : '',
  })),
  calculated: row(({ formula, tolerance, variables, constraints, options, unit }) => ({
    Answer: formula + spellTolerance(tolerance),
    Variables: variables
      .map(
        ({ name, min, max, decimals }) =>
          `${name}: ${min} to ${max}, ${counted(decimals, 'decimal')}`,
      )
      .join('\n'),
    Constraints: constraints.join('\n'),
    Option: options,
    Unit: unit,
  })),
  blanks: row((question, cell) => ({
    Question: writeCloze(cell(question.stem), question).text,
    // Left blank, they would be the sum of the gaps' weights.
    Points: String(question.points),
  })),
  matching: row((question, cell, writing) => {
    const pairs = pairsOf(question, writing);
    if (pairs.length > MAX_OPTIONS)
      throw new LeftOut(`A spreadsheet holds ${MAX_OPTIONS} prompts and spare options.`);
    return {
      Option: pairs.map(([prompt]) => cell(prompt)),
      Match: pairs.map(([, option]) => cell(option)),
    };
  }),
  essay: row(({ guide }, cell) => ({ Answer: cell(guide) })),
};

function rowsOf(questions: Written<Row>[]): string[][] {
  const rows = questions.map(({ piece }) => piece);
  const widthOf = (heading: string): number =>
    rows.reduce((most, one) => Math.max(most, one[heading]?.length ?? 0), 0);
  const columns = HEADINGS.flatMap(
    (heading): { heading: string; cellIn: (row: Row) => string | undefined }[] => {
      if (SERIES.has(heading))
        return Array.from({ length: widthOf(heading) }, (_, at) => ({
          heading: `${heading} ${optionLetter(at)}`,
          cellIn: (one) => one[heading]?.[at],
        }));
      const isUsed = ALWAYS.has(heading) || widthOf(heading) > 0;
      return isUsed ? [{ heading, cellIn: (one) => one[heading] as string | undefined }] : [];
    },
  );
  return [
    columns.map(({ heading }) => heading),
    ...rows.map((one) => columns.map(({ cellIn }) => cellIn(one) ?? '')),
  ];
}

export const csvWriter: Writer<Row> = { codecs, file: (questions) => toCsv(rowsOf(questions)) };

/** Every cell is stored and formatted as text, so none is a formula, even once it is edited. */
function workbookOf(questions: Written<Row>[]): Promise<Uint8Array> {
  const rows = rowsOf(questions);
  const cells = rows.map((values, number) =>
    values.map((value) => ({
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

export const xlsxWriter: Writer<Row> = { codecs, file: workbookOf };
