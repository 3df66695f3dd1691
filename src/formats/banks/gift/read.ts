// GIFT as Moodle reads it. Its escapes are hidden first, so that the syntax can be split simply.
import { TRUE_FALSE } from '../../../domain/bank.js';
import type { ParsedOption, Intake, Located } from '../intake.js';
import { conceptOf } from '../moodle/categories.js';
import type { SourceText } from '../text/read-text.js';
import type { ForeignMarkup } from '../text/to-markdown.js';
import { oneLine } from '../writer.js';

const ESCAPABLE = '\\:#={}~n';
const FIRST_STAND_IN = 0xfde0;

const hideEscapes = (text: string): string =>
  text.replace(/\\([\\:#={}~n])/g, (_, character: string) =>
    String.fromCharCode(FIRST_STAND_IN + ESCAPABLE.indexOf(character)),
  );

const restore = (text: string): string =>
  text.replace(/[\uFDE0-\uFDE7]/g, (standIn) =>
    ESCAPABLE[standIn.charCodeAt(0) - FIRST_STAND_IN]!.replace('n', '\n'),
  );

function textIn(source: string, fallback: ForeignMarkup): SourceText & { markup: ForeignMarkup } {
  const [prefix = '', markup = fallback] =
    /^\[(html|plain|markdown|moodle)\]/.exec(source.trim()) ?? [];
  return { text: restore(source.trim().slice(prefix.length)), markup: markup as ForeignMarkup };
}

function choices(answers: string, markup: ForeignMarkup): ParsedOption[] {
  return answers.split(/(?=[=~])/).map((answer) => {
    const body = answer.replace(/^[=~]\s*/, '');
    const [prefix = '', weight] = /^%(-?\d+(?:[.,]\d*)?)%/.exec(body) ?? [];
    const [text = '', ...feedback] = body.slice(prefix.length).split('#');
    return {
      text: [textIn(text, markup)],
      credit: weight ? parseFloat(weight) / 100 : Number(answer.startsWith('=')),
      feedback: [textIn(feedback.join('#'), markup)],
    };
  });
}

const notesOn = (answers: string): string[] => [
  ...(/^[=~]/.test(answers) ? [] : ['Option A had no = or ~ before it.']),
  ...(/\b[A-G]#\s*([=~]|$)/.test(answers)
    ? ['A # that ended an option was dropped. Write it as \\#.']
    : []),
];

/** The feedback for a wrong answer comes first, whichever that is. */
function trueOrFalse(answers: string, markup: ForeignMarkup): ParsedOption[] {
  const [key = '', ifWrong = '', ...ifRight] = answers.split('#');
  return TRUE_FALSE.map((text) => {
    const right = text[0] === key[0]?.toUpperCase();
    const feedback = [textIn(right ? ifRight.join('#') : ifWrong, markup)];
    return { text: [{ text, markup: 'plain' }], credit: Number(right), feedback };
  });
}

function typeOf(answers: string): string {
  if (answers === '') return 'essay';
  if (answers.startsWith('#')) return 'numerical';
  // With no "=" Moodle shows tick boxes, which is no matter if one option earns the whole mark.
  if (answers.includes('~'))
    return /=|%100%/.test(answers) || !/~\s*%\d/.test(answers) ? 'choice' : 'multiple answers';
  if (answers.includes('=') && answers.includes('->')) return 'matching';
  return /^(T|TRUE|F|FALSE)\s*(#|$)/i.test(answers) ? 'true/false' : 'short answer';
}

/** Moodle starts an option at every = and ~, even where the layout shows that one is text. */
function hasStraySign(answers: string): boolean {
  const lines = answers.split('\n');
  const starting = lines.filter((line) => /^[=~]/.test(line));
  return starting.length > 1 && lines.some((line) => /[=~]/.test(line.slice(1)));
}

function readQuestion(source: string, place: string, concept: string, intake: Intake): void {
  const [heading = '', title = ''] = /^::(.*?)::/s.exec(source) ?? [];
  const [before = '', inside, after, ...more] = source.slice(heading.length).split(/[{}]/);
  const name = oneLine(restore(title));
  const at: Located = { name: name || oneLine(textIn(before, 'plain').text), place };
  if (inside === undefined) return intake.refuseType(at, 'description');
  if (after === undefined || source[heading.length + before.length] !== '{') {
    return intake.refuse(at, 'Its braces do not pair up. A question may have no blank line in it.');
  }
  if (more.length > 0) {
    return intake.refuse(
      at,
      'It has more than one pair of braces. Put a blank line between questions, and write a brace in text as \\{ or \\}.',
    );
  }
  const general = inside.lastIndexOf('####');
  const answers = (general < 0 ? inside : inside.slice(0, general)).trim();
  const type = typeOf(answers);
  if (type !== 'choice' && type !== 'true/false') return intake.refuseType(at, type);
  if (type === 'choice' && hasStraySign(answers)) {
    return intake.refuse(
      at,
      'An = or ~ inside a line would start another option. Write it as \\= or \\~, or put each option on its own line.',
    );
  }
  const stem = textIn(after.trim() ? `${before}_____${after}` : before, 'moodle');
  intake.add({
    name,
    place,
    stem: [stem],
    options: (type === 'choice' ? choices : trueOrFalse)(answers, stem.markup),
    explanation: general < 0 ? [] : [textIn(inside.slice(general + 4), stem.markup)],
    concept,
    notes: type === 'choice' ? notesOn(answers) : [],
  });
}

export function readGift(text: string, intake: Intake): void {
  let concept = '';
  let lines: string[] = [];
  let first = 0;
  for (const [index, written] of [...text.split('\n'), ''].entries()) {
    const line = written.trim();
    if (line.startsWith('//')) continue;
    if (line.startsWith('$CATEGORY:') && lines.length === 0) {
      concept = conceptOf(line.slice('$CATEGORY:'.length));
    } else if (line !== '') {
      if (lines.push(line) === 1) first = index + 1;
    } else if (lines.length > 0) {
      readQuestion(hideEscapes(lines.join('\n')), `line ${first}`, concept, intake);
      lines = [];
    }
  }
}
