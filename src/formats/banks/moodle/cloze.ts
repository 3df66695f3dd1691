// Moodle's embedded answers, such as {1:SA:=neap} or {2:MC:smaller~=larger}. Spreadsheets use them too.
import { GAP_MARK } from '../../../domain/kinds/blanks.js';
import { spellNumber } from '../../../domain/kinds/read-number.js';
import { escapeHtml } from '../../../domain/plain-text.js';
import type { GapForm, Outgoing } from '../forms.js';
import type { ParsedQuestion } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { decodeEntities } from '../text/entities.js';
import type { SourceText } from '../text/read-text.js';
import {
  absolute,
  bestFirst,
  numberAnswers,
  patternOf,
  textAnswers,
  type TypedAnswer,
} from './answers.js';

const TYPES =
  'NUMERICAL|NM|MULTICHOICE(?:_[VHS]{1,2})?|MC[VH]?S?|SHORTANSWER(?:_C)?|(?:SA|MW)C?|MULTIRESPONSE(?:_[HS]{1,2})?|MRH?S?';
const START = `\\{(\\d{0,9}):(${TYPES}):`;
const GAP = new RegExp(`${START}((?:\\\\\\}|(?!\\{\\d{0,9}:[A-Z_]{2,16}:)[^}]){1,20000})\\}`, 'g');

export const hasCloze = (text: string): boolean => new RegExp(START).test(text);

const unescaped = (text: string): string =>
  decodeEntities(text.replaceAll('\\~', '~')).replace(/\\([}#])/g, '$1');

function answersIn(source: string): TypedAnswer[] {
  return source
    .split(/(?<!\\)~/)
    .filter((answer) => answer.trim() !== '')
    .map((answer) => {
      const [mark = '', percent] = /^(?:=|%(-?\d+(?:[.,]\d*)?)%)/.exec(answer) ?? [];
      const [text = '', ...feedback] = answer.slice(mark.length).split(/(?<!\\|&|&amp;)#/);
      return {
        text: unescaped(text),
        credit: percent ? Number(percent.replace(',', '.')) / 100 : Number(mark === '='),
        feedback: [{ text: feedback.join('#'), markup: 'html' }],
      };
    });
}

function gapOf(
  type: string,
  answers: TypedAnswer[],
  weight: number,
  { file }: SourceText,
): GapForm<SourceText[]> {
  if (/^(MULTIRESPONSE|MR)/.test(type))
    throw new LeftOut('One of its gaps is a set of tick boxes.');
  if (type.startsWith('N')) {
    const split = answers.map((answer) => {
      const [text = '', tolerance] = answer.text.split(':');
      return { ...answer, text, tolerance };
    });
    return { kind: 'numeric', weight, unit: '', answers: numberAnswers(split) };
  }
  if (/^(S|MW)/.test(type))
    return { kind: 'text', weight, answers: textAnswers(answers), exact: type.endsWith('C') };
  const options = answers.map(({ text, credit }) => ({
    text: [{ text, markup: 'moodle' as const, file }],
    credit,
    feedback: [],
  }));
  return { kind: 'single', weight, options };
}

export const GAP_FEEDBACK_LOST = 'The feedback on its gaps was left out.';

export function readCloze(stem: SourceText): ParsedQuestion {
  const gaps: GapForm<SourceText[]>[] = [];
  const notes: string[] = [];
  let keepOrder = false;
  const text = stem.text.replace(GAP, (_, weight: string, type: string, source: string) => {
    const answers = answersIn(source);
    const gap = gapOf(type, answers, Number(weight || 1), stem);
    if (gap.weight === 0) throw new LeftOut('One of its gaps is worth nothing.');
    if (answers.some(({ feedback }) => feedback[0]!.text.trim())) notes.push(GAP_FEEDBACK_LOST);
    keepOrder ||= gap.kind === 'single' && !type.endsWith('S');
    return `[[${gaps.push(gap)}]]`;
  });
  if (hasCloze(text)) throw new LeftOut('One of its gaps has no closing brace.');
  const points = gaps.reduce((sum, { weight }) => sum + weight, 0);
  return { kind: 'blanks', stem: [{ ...stem, text }], gaps, points, keepOrder, notes };
}

/** Moodle spells out entities once it has split a gap, so they hide its syntax. Then it reads \# as #. */
const hidden = (text: string): string =>
  text
    .replace(/\\(?=[}#])/g, '\\\\')
    .replace(/[&~#{}<>]|^[=%]|\\(?!\*)/g, (sign) => `&#${sign.charCodeAt(0)};`);

const weighed = (credit: number, answer: string): string =>
  (credit === 1 ? '=' : credit > 0 ? `%${Number((100 * credit).toFixed(5))}%` : '') + answer;

function syntaxOf(gap: GapForm<string>, keepOrder: boolean): [type: string, answers: string[]] {
  if (gap.kind === 'single') {
    const answers = gap.options.map(({ text, credit }) =>
      weighed(credit, hidden(escapeHtml(text))),
    );
    return [keepOrder ? 'MULTICHOICE' : 'MULTICHOICE_S', answers];
  }
  if (gap.kind === 'text') {
    const answers = bestFirst(gap.answers).map((answer) =>
      weighed(answer.credit, hidden(patternOf(answer))),
    );
    return [gap.exact ? 'SHORTANSWER_C' : 'SHORTANSWER', answers];
  }
  const answers = bestFirst(gap.answers).map(({ value, tolerance, credit }) =>
    weighed(credit, `${value}:${absolute(value, tolerance)}`),
  );
  return ['NUMERICAL', answers];
}

/** Weights are whole numbers, and their sum is the question's points wherever it can be. */
function wholeWeights({ gaps, points }: Outgoing<'blanks'>): number[] {
  const weights = gaps.map(({ weight }) => weight);
  const total = weights.reduce((sum, weight) => sum + weight);
  const least = Math.min(...weights);
  const scales = [points / total, ...Array.from({ length: 100 }, (_, at) => (at + 1) / least)];
  const scale = scales.find((one) =>
    weights.every((weight) => /^[1-9]\d*$/.test(spellNumber(weight * one))),
  );
  return weights.map((weight) => Math.round(weight * (scale ?? scales.at(-1)!)));
}

/** `stem` is the question's own, as the file has it. `points` is what Moodle makes of the weights. */
export function writeCloze(
  stem: string,
  question: Outgoing<'blanks'>,
): { text: string; points: number } {
  const weights = wholeWeights(question);
  const text = stem.replace(GAP_MARK, (mark, number: string) => {
    const gap = question.gaps[Number(number) - 1];
    if (!gap) return mark;
    const [type, answers] = syntaxOf(gap, question.keepOrder);
    return `{${weights[Number(number) - 1]}:${type}:${answers.join('~')}}`;
  });
  return { text, points: weights.reduce((sum, weight) => sum + weight) };
}
