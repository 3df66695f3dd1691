import type { Intake, ParsedQuestion } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { byLetterAndText, placeOf, wantsAll } from '../lettered-answer.js';
import type { SourceText } from '../text/read-text.js';
import { oneLine } from '../writer.js';

export const ANSWER_LINE = /^[ \t]*(?:correct )?ans(?:wer)? ?:(.*)$/im;
export const LABEL = /^\s*\(?([a-z])[.)]/i;
export const FEEDBACK = /^[ \t]*(?:explanation|feedback|rationale) ?:/i;
/** "Points: 2" or "Topic: Rocks", which Aiken has no place for. */
const FIELD = /^[ \t]*\p{Lu}\p{L}{1,20} ?:/u;

const MAY_BE_STRAY = 'Its stem may begin with a line of the question above. Check it.';

export interface Block {
  /** From a stem to the line before its answer. */
  lines: string[];
  first: number;
  /** Null if it has no answer. */
  key: string | null;
  /** The feedback below its answer. */
  after: string[];
  notes: string[];
}

export const labelOf = (line: string): number => placeOf(LABEL.exec(line)?.[1]);

const optionsStart = (lines: string[]): number =>
  lines.findLastIndex((line) => labelOf(line) === 0);
export const isBlank = (line: string): boolean => line.trim() === '';

/** "C. three  D. four": the next label, written like the line's own, with text after it. */
function holdsNextOption(line: string): boolean {
  const [label, letter] = LABEL.exec(line)!;
  const next = label.trim().replace(letter!, String.fromCharCode(letter!.charCodeAt(0) + 1));
  return line.slice(label.length).trim().replaceAll('\t', ' ').includes(` ${next} `);
}

/** Each option's lines and the feedback below it, or why they cannot be told. */
function optionsIn(lines: string[]): { text: string[]; feedback: string[] }[] | string {
  const options: { text: string[]; feedback: string[] }[] = [];
  const sharesALine = 'Two of its options seem to share a line. Put each on its own.';
  let labelled = '';
  for (const line of lines) {
    const label = labelOf(line);
    const last = options.at(-1)!;
    if (label === options.length) {
      options.push({ text: [(labelled = line).replace(LABEL, '')], feedback: [] });
    } else if (label >= 0) {
      return holdsNextOption(labelled) ? sharesALine : 'Its options are not lettered in order.';
    } else if (FEEDBACK.test(line) || last.feedback.length > 0) {
      last.feedback.push(line.replace(FEEDBACK, ''));
    } else if (FIELD.test(line)) {
      return `"${oneLine(line).slice(0, 40)}" is among its options. Remove it, or join it to the line above.`;
    } else last.text.push(line);
  }
  return holdsNextOption(labelled) ? sharesALine : options;
}

function notesOn(stem: string[]): string[] {
  const text = stem.join('\n').trim();
  if (/\n\s*\n/.test(text)) return ['Its stem has a blank line. See that it holds no heading.'];
  return text.includes('\n') && FIELD.test(text) ? [MAY_BE_STRAY] : [];
}

/** `text` gives the source of some of the block's lines. */
export function questionIn(
  { lines, key, after, notes }: Block,
  text: (lines: string[]) => SourceText[],
): ParsedQuestion {
  if (key === null) throw new LeftOut('It has no "ANSWER:" line.');
  const start = optionsStart(lines);
  if (start < 0) throw new LeftOut('It has no options lettered from "A)" or "A.".');
  const lettered = optionsIn(lines.slice(start));
  if (typeof lettered === 'string') throw new LeftOut(lettered);
  const right = /^\(?[a-z][.)]?(\s*(,|;|&|and|or)\s*[a-z])*$/i.test(key)
    ? key.match(/\b[a-z]\b/gi)!.map(placeOf)
    : byLetterAndText(
        key,
        lettered.map((option) => option.text.join(' ')),
      );
  if (right.length === 0 || right.some((position) => position >= lettered.length)) {
    throw new LeftOut(
      `Its answer, "${key.slice(0, 40)}", is not the letter of an option, alone or with that option’s text.`,
    );
  }
  // Feedback below only the last option is about the whole question.
  const isForEach = lettered.slice(0, -1).some(({ feedback }) => feedback.length > 0);
  const general = isForEach ? [] : lettered.at(-1)!.feedback;
  const stem = lines.slice(0, start);
  const options = lettered.map((option, position) => ({
    text: text(option.text),
    credit: Number(right.includes(position)),
    feedback: isForEach ? text(option.feedback) : [],
  }));
  return {
    ...(wantsAll(key, right)
      ? { kind: 'multiple', options, partCredit: true }
      : { kind: 'single', options }),
    stem: text(stem),
    explanation: text([...general, ...after]),
    notes: [...notes, ...notesOn(stem)],
  };
}

const readQuestion = (block: Block, intake: Intake): void =>
  intake.add(
    { name: '', opening: oneLine(block.lines[0] ?? ''), place: `line ${block.first}` },
    () => questionIn(block, (lines) => [{ text: lines.join('\n'), markup: 'plain' }]),
  );

/** Moves the feedback that opens a block to the question above: a paragraph, or else a line. */
function handBack(block: Block, above: Block): void {
  const { lines } = block;
  if (above.key === null || !FEEDBACK.test(lines[0] ?? '')) return;
  const start = optionsStart(lines);
  const stemEnd = lines.findLastIndex((line, at) => at < start && !isBlank(line));
  const blank = lines.findIndex((line, at) => isBlank(line) && at < stemEnd);
  // The stem itself may begin with the word.
  if (stemEnd === 0) return;
  const end = start < 0 ? lines.length : Math.max(blank, 1);
  if (blank < 0 && stemEnd > 1) block.notes.push(MAY_BE_STRAY);
  const next = lines.findIndex((line, at) => at >= end && !isBlank(line));
  above.after = lines.splice(0, next < 0 ? end : next).map((line) => line.replace(FEEDBACK, ''));
  block.first += above.after.length;
}

export function readAiken(text: string, intake: Intake): void {
  let above: Block | undefined;
  for (const block of blocksIn(text)) {
    if (above) handBack(block, above);
    if (block.lines.length === 0 && block.key === null) continue;
    if (above) readQuestion(above, intake);
    above = block;
  }
  if (above) readQuestion(above, intake);
}

const blockOf = (lines: string[], first: number, key: string | null): Block => ({
  lines,
  first,
  key,
  after: [],
  notes: [],
});

function* blocksIn(text: string): Generator<Block> {
  let lines: string[] = [];
  let first = 0;
  /** How many of `lines` end with the last option seen. */
  let optionsEnd = 0;
  for (const [index, line] of text.split('\n').entries()) {
    const key = ANSWER_LINE.exec(line)?.[1];
    // A stem may itself begin "A." or, after an unbreakable space, "Answer:".
    const label = lines.length === 0 ? NaN : labelOf(line);
    if (key !== undefined) {
      yield blockOf(lines, lines.length > 0 ? first : index + 1, key.trim());
      [lines, optionsEnd] = [[], 0];
      continue;
    }
    if (label === 0 && optionsEnd > 0) {
      // Options start again, so the question before them has lost its answer.
      const next = lines.findIndex((later, place) => place >= optionsEnd && later.trim() !== '');
      const ended = lines.splice(0, next < 0 ? lines.length : next);
      const block = blockOf(ended, first, null);
      [first, optionsEnd] = [first + ended.length, 0];
      yield block;
    }
    if (lines.length === 0 && line.trim() === '') continue;
    if (lines.push(line) === 1) first = index + 1;
    if (label === 1 || (label > 1 && optionsEnd > 0)) optionsEnd = lines.length;
  }
  if (lines.length > 0) yield blockOf(lines, first, null);
}
