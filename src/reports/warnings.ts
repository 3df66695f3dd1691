import { counted } from '../domain/wording.js';
import { drawLuck } from '../psychometrics/draw-luck.js';
import { guessingIn, type Guessing } from '../psychometrics/guessing.js';
import type { Sheet } from '../psychometrics/sheet.js';
import { speedOf } from '../psychometrics/speed.js';
import { acceptedOptions, type AnsweredItem } from './answers.js';
import { percent } from './wording.js';

/** Something about a whole sitting that bends its scores. */
export interface Warning {
  kind: 'speeded' | 'guessing' | 'uneven-draw';
  message: string;
}

export const REMEDIES: Record<Warning['kind'], string> = {
  speeded:
    'Allow more time or ask fewer questions. For this sitting, consider another attempt, or less weight in the course grade.',
  guessing:
    'Check that the class has covered this and had a reason to try, and do not grade on it. Single questions are not judged.',
  'uneven-draw':
    'Draw more questions for each student, or sort them into sections of like difficulty and draw from each.',
};

/** Whether the scores measure something other than what students know. */
export const spoilsScores = ({ kind }: Warning): boolean => kind !== 'uneven-draw';

export const guessingOn = (sheet: Sheet, items: AnsweredItem[]): Guessing | null =>
  guessingIn(sheet, (column) => acceptedOptions(column, items[column.item]!));

/** Most serious first. */
export function warningsOn(sheet: Sheet, items: AnsweredItem[]): Warning[] {
  const [speed, guessing, luck] = [speedOf(sheet), guessingOn(sheet, items), drawLuck(sheet)];
  const warnings: (Warning | null)[] = [
    speed && {
      kind: 'speeded',
      message: `Time seems to have run out: ${speed.ranOut} of ${counted(sheet.students.length, 'student')} left the end blank, ${counted(Math.round(speed.unreached), 'question')} on average, so the scores measure speed as well as knowledge.`,
    },
    guessing && {
      kind: 'guessing',
      message: `The class seems to have guessed: ${percent(guessing.right)} of its choices were right, and guessing alone gives ${percent(guessing.chance)}.`,
    },
    luck && {
      kind: 'uneven-draw',
      message: `Some students drew easier questions than others: by the draw alone, an average student could expect anything from ${percent(luck.low)} to ${percent(luck.high)}.`,
    },
  ];
  return warnings.filter((warning) => warning !== null);
}
