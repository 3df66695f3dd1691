// What a row's cells mean for each kind.
import type { KindName } from '../../../domain/kinds/index.js';
import type { Tolerance } from '../../../domain/kinds/numeric.js';
import { readNumber, spellNumber } from '../../../domain/kinds/read-number.js';
import { plain } from '../../tables/scan.js';
import type { Option } from '../forms.js';
import type { ParsedBody } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { wantsAll } from '../lettered-answer.js';
import { readCloze } from '../moodle/cloze.js';
import type { SourceText } from '../text/read-text.js';
import type { Name, Series, SheetRow } from './columns.js';
import type { Key } from './keys.js';

export interface RowReading {
  row: SheetRow;
  /** Its right options, if its answer names options. */
  key: Key;
  text: (cell?: string) => SourceText[];
}

interface RowCodec {
  /** What its Type may be, in lower case and with no spaces or punctuation. */
  type: RegExp;
  /** The columns that it reads, of those that not every kind has. */
  columns: (Name | Series)[];
  read: (reading: RowReading) => ParsedBody;
}

const linesOf = (cell: string): string[] => cell.split('\n').flatMap((line) => line.trim() || []);

function choices({ row, key, text }: RowReading): {
  options: Option<SourceText[]>[];
  notes: string[];
  places: number[];
} {
  if (row.options.length === 0)
    throw new LeftOut('It has no options. Head their columns "Option A", "Option B" and so on.');
  if ('fault' in key) throw new LeftOut(key.fault);
  const options = row.options.map((option, position) => ({
    text: text(option),
    credit: Number(key.places.includes(position)),
    feedback: text(row.feedback[position]),
  }));
  return { options, notes: key.assumed ? [key.assumed] : [], places: key.places };
}

function selectAll(reading: RowReading): ParsedBody {
  const { options, notes } = choices(reading);
  return {
    kind: 'multiple',
    options,
    notes,
    partCredit: plain(reading.row.marking) !== 'allornothing',
  };
}

function numberIn(text: string): { value: number; unit: string } {
  const number = readNumber(text);
  if (!number) throw new LeftOut(`"${text.slice(0, 40)}" is not a number.`);
  const [value, other] = number.values;
  if (other !== undefined)
    throw new LeftOut(
      `"${text.slice(0, 40)}" may mean ${value} or ${other}. Write the one that you mean.`,
    );
  return { value, unit: number.unit };
}

/** "9.8 ± 0.1" or "d / t ± 2%". */
function withTolerance(line: string): [answer: string, tolerance: Tolerance] {
  const [answer = '', margin = '0'] = line.split(/±|\+\/-/);
  const { value, unit } = numberIn(margin);
  const relative = unit === '%';
  return [answer.trim(), { amount: relative ? Number(spellNumber(value / 100)) : value, relative }];
}

/** "t: 2 to 9, 1 decimal". Unless it says, a variable has as many decimals as its ends. */
function variableIn(line: string): { name: string; min: number; max: number; decimals: number } {
  const [, name, least, most, decimals] =
    /^(\w+) ?[:=] ?(\S+) to (\S+?)(?:,? (\d+) decimals?)?$/.exec(line.slice(0, 200)) ?? [];
  if (!name || !least || !most)
    throw new LeftOut(`"${line.slice(0, 40)}" is not a variable such as "t: 2 to 9, 1 decimal".`);
  const written = Math.max(...[least, most].map((end) => /[.,](\d+)$/.exec(end)?.[1]!.length ?? 0));
  return {
    name,
    min: numberIn(least).value,
    max: numberIn(most).value,
    decimals: Number(decimals ?? written),
  };
}

const CHOICE_COLUMNS: RowCodec['columns'] = ['answer', 'options', 'distractors', 'feedback'];

export const ROW_CODECS: Record<KindName, RowCodec> = {
  single: {
    type: /^(|mcq?|tf|multi(ple)?choice|singlechoice|true(or)?false)((single|one)(answer|response)?)?$/,
    columns: CHOICE_COLUMNS,
    read(reading) {
      const { options, notes, places } = choices(reading);
      const { answer, type } = reading.row;
      // An answer that is the text of two options names neither of them.
      if (places.length > 1 && !/[,;&]| and | or /.test(answer))
        throw new LeftOut('Its answer is the text of more than one option.');
      if (!wantsAll(answer, places)) return { kind: 'single', options, notes };
      const note =
        'Its answer names several options, so students select all. To accept any one, write "A or B".';
      return { ...selectAll(reading), notes: type ? [...notes, note] : notes };
    },
  },
  multiple: {
    type: /^(ma|mr|ms|selectall(thatapply)?|checkbox(es)?|(multiplechoice)?multi(ple)?(answers?|responses?|select)?)$/,
    columns: [...CHOICE_COLUMNS, 'marking'],
    read: selectAll,
  },
  numeric: {
    type: /^(num|number|numeric(al)?)$/,
    columns: ['answer', 'unit'],
    read({ row }) {
      const answers = linesOf(row.answer)
        .map(withTolerance)
        .map(([number, tolerance]) => ({ ...numberIn(number), tolerance }));
      const [unit = '', another] = new Set(
        [row.unit, ...answers.map((answer) => answer.unit)].filter(Boolean),
      );
      if (another !== undefined) throw new LeftOut(`It has two units, "${unit}" and "${another}".`);
      return {
        kind: 'numeric',
        unit,
        answers: answers.map(({ value, tolerance }) => ({ value, tolerance, credit: 1 })),
      };
    },
  },
  text: {
    type: /^(sa|fib|text|short(text|answer)|fillintheblank)$/,
    columns: ['answer', 'marking'],
    read: ({ row }) => ({
      kind: 'text',
      answers: linesOf(row.answer).map((text) => ({ text, credit: 1 })),
      exact: plain(row.marking) === 'exact',
    }),
  },
  calculated: {
    type: /^(calculated|formula)$/,
    columns: ['answer', 'options', 'unit', 'variables', 'constraints'],
    read({ row }) {
      const [formula, tolerance] = withTolerance(row.answer);
      const [variables, constraints] = [
        linesOf(row.variables).map(variableIn),
        linesOf(row.constraints),
      ];
      return {
        kind: 'calculated',
        formula,
        tolerance,
        variables,
        constraints,
        unit: row.unit,
        options: row.options,
      };
    },
  },
  blanks: {
    type: /^(blanks|cloze|gaps)$/,
    columns: [],
    read: ({ row, text }) => readCloze(text(row.stem)[0]!),
  },
  matching: {
    type: /^(match|matching)$/,
    columns: ['options', 'matches'],
    read: ({ row, text }) => ({
      kind: 'matching',
      prompts: row.options.flatMap((prompt, at) =>
        prompt ? { text: text(prompt), matches: [at] } : [],
      ),
      options: row.matches.map(text),
    }),
  },
  essay: {
    type: /^(essay|longanswer|paragraph|writtenresponse)$/,
    columns: ['answer'],
    read: ({ row, text }) => ({ kind: 'essay', guide: text(row.answer) }),
  },
};
