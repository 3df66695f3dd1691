// What stands between a GIFT question's braces. Its escapes are hidden, so that it splits simply.
import { TRUE_FALSE } from '../../../domain/bank.js';
import { spellNumber } from '../../../domain/kinds/read-number.js';
import { notesOnWeights } from '../build.js';
import { isRight } from '../forms.js';
import type { ParsedBody } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { feedbackOn, numberAnswers, textAnswers, type TypedAnswer } from '../moodle/answers.js';
import type { SourceText } from '../text/read-text.js';
import type { ForeignMarkup } from '../text/to-markdown.js';

const ESCAPABLE = '\\:#={}~n';
const FIRST_STAND_IN = 0xfde0;

export const hideEscapes = (text: string): string =>
  text.replace(/\\([\\:#={}~n])/g, (_, character: string) =>
    String.fromCharCode(FIRST_STAND_IN + ESCAPABLE.indexOf(character)),
  );

export const restore = (text: string): string =>
  text.replace(/[\uFDE0-\uFDE7]/g, (standIn) =>
    ESCAPABLE[standIn.charCodeAt(0) - FIRST_STAND_IN]!.replace('n', '\n'),
  );

export function textIn(
  source: string,
  fallback: ForeignMarkup,
): SourceText & { markup: ForeignMarkup } {
  const [prefix = '', markup = fallback] =
    /^\[(html|plain|markdown|moodle)\]/.exec(source.trim()) ?? [];
  return { text: restore(source.trim().slice(prefix.length)), markup: markup as ForeignMarkup };
}

/** Each = or ~ starts an answer. "~=" starts one, since Moodle passes over an empty answer. */
function answersIn(source: string, signs: RegExp, markup: ForeignMarkup): TypedAnswer[] {
  const written = source.split(signs).filter((answer) => !/^~?\s*$/.test(answer));
  return written.map((answer) => {
    const body = answer.replace(/^[=~]?\s*/, '');
    const [prefix = '', weight] = /^%(-?\d+(?:[.,]\d*)?)%/.exec(body) ?? [];
    const [text = '', ...feedback] = body.slice(prefix.length).split('#');
    const isUnsigned = !/^[=~]/.test(answer) && !source.includes('~');
    return {
      text: text.trim(),
      credit: weight
        ? parseFloat(weight.replace(',', '.')) / 100
        : Number(answer.startsWith('=') || isUnsigned),
      feedback: [textIn(feedback.join('#'), markup)],
    };
  });
}

/** Moodle starts an option at every = and ~, even where the layout shows that one is text. */
function checkSigns(inside: string): void {
  const signed = inside.replace(/~\s*=/g, '=');
  const counts = signed
    .split('\n')
    .map((line) => line.match(/[=~]/g)?.length ?? 0)
    .filter(Boolean);
  const alone = counts.filter((count) => count === 1).length;
  const onOwnLines = /^[ \t]*\n/.test(inside) && 2 * alone >= counts.length && counts.length > 1;
  // Options may be wrapped like words. A line that is full of them has no feedback.
  const isWrapped = counts.slice(0, -1).every((count) => count > 2) && !inside.includes('#');
  const isEquation =
    signed.includes('~') && signed.split('=').length > 2 && /[^\s~]=|\S[ \t]+=[ \t]/.test(signed);
  if ((onOwnLines && alone < counts.length && !isWrapped) || isEquation)
    throw new LeftOut(
      'An = or ~ inside a line would start another option. Write it as \\= or \\~, or put each option on its own line.',
    );
}

function choice(source: string, markup: ForeignMarkup): ParsedBody {
  const options = answersIn(source, /(?=[=~])/, markup).map((answer) => ({
    ...answer,
    text: [textIn(answer.text, markup)],
  }));
  const notes = [
    ...(/^[=~]/.test(source) ? [] : ['Option A had no = or ~ before it.']),
    ...(/\b[A-G]#\s*([=~]|$)/.test(source)
      ? ['A # that ended an option was dropped. Write it as \\#.']
      : []),
  ];
  // With no "=" Moodle shows tick boxes, which is no matter if one option earns the whole mark.
  const isSingle =
    source.includes('=') || (options.some(isRight) && options.every(({ credit }) => credit >= 0));
  return isSingle
    ? { kind: 'single', options, notes }
    : {
        kind: 'multiple',
        options,
        partCredit: true,
        notes: [...notes, ...notesOnWeights(options)],
      };
}

/** The feedback for a wrong answer comes first, whichever that is. */
function trueOrFalse(source: string, markup: ForeignMarkup): ParsedBody {
  const [key = '', ifWrong = '', ...ifRight] = source.split('#');
  const options = TRUE_FALSE.map((text) => {
    const right = text[0] === key[0]?.toUpperCase();
    const feedback = [textIn(right ? ifRight.join('#') : ifWrong, markup)];
    return { text: [{ text, markup: 'plain' as const }], credit: Number(right), feedback };
  });
  return { kind: 'single', options };
}

/** "3.14:0.01", or the range "3.1..3.2". */
function numeric(source: string, markup: ForeignMarkup): ParsedBody {
  const [earning = '', ...otherwise] = source.slice(1).trim().split('~');
  const answers = answersIn(earning, /(?==)/, markup).map((answer) => {
    const [text = '', tolerance] = restore(answer.text).split(':');
    const [least = NaN, most] = text.split('..').map((end) => Number(end.replace(',', '.')));
    if (most === undefined) return { ...answer, text, tolerance };
    return {
      ...answer,
      text: spellNumber((least + most) / 2),
      tolerance: spellNumber((most - least) / 2),
    };
  });
  const wrong = {
    credit: 0,
    feedback: [textIn(otherwise.join('').replace(/^[^#]*#?/, ''), markup)],
  };
  return {
    kind: 'numeric',
    unit: '',
    answers: numberAnswers(answers),
    ...feedbackOn([...answers, wrong]),
  };
}

function matching(source: string, markup: ForeignMarkup): ParsedBody {
  const pairs = source
    .split('=')
    .filter((pair) => pair.trim() !== '')
    .map((pair) => {
      const arrow = pair.indexOf('->');
      if (arrow < 0)
        throw new LeftOut('One of its pairs has no "->". Write an = inside a pair as \\=.');
      return {
        prompt: textIn(pair.slice(0, arrow), markup),
        option: restore(pair.slice(arrow + 2)),
      };
    });
  return {
    kind: 'matching',
    prompts: pairs.flatMap(({ prompt }, at) =>
      prompt.text ? { text: [prompt], matches: [at] } : [],
    ),
    options: pairs.map(({ option }) => [{ text: option, markup: 'moodle' }]),
  };
}

function shortText(source: string, markup: ForeignMarkup): ParsedBody {
  const answers = answersIn(source, /(?==)/, markup).map((answer) => ({
    ...answer,
    text: textIn(answer.text, markup).text,
  }));
  return { kind: 'text', answers: textAnswers(answers), exact: false, ...feedbackOn(answers) };
}

/** The kind is told by the signs, as Moodle tells it. */
export function readAnswers(inside: string, markup: ForeignMarkup): ParsedBody {
  const source = inside.trim();
  if (source === '') return { kind: 'essay', guide: [] };
  if (source.startsWith('#')) return numeric(source, markup);
  if (/^(T|TRUE|F|FALSE)\s*(#[^~]*)?$/i.test(source)) return trueOrFalse(source, markup);
  if (!source.includes('~') && source.includes('=') && source.includes('->'))
    return matching(source, markup);
  checkSigns(inside);
  return (source.includes('~') ? choice : shortText)(source, markup);
}
