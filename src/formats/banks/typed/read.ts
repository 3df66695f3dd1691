// A quiz as people type it: numbered questions, lettered options, and a star at each right one.
import { TRUE_FALSE } from '../../../domain/bank.js';
import { optionLetter } from '../../../domain/wording.js';
import {
  ANSWER_LINE,
  FEEDBACK,
  isBlank,
  LABEL,
  labelOf,
  questionIn,
  type Block,
} from '../aiken/read.js';
import type { Intake, ParsedQuestion } from '../intake.js';
import { LeftOut } from '../left-out.js';
import { decodeEntities } from '../text/entities.js';
import type { SourceText } from '../text/read-text.js';
import { oneLine } from '../writer.js';

export const NUMBER =
  /^\s{0,20}(?:(?:Q|Question) ?(\d{1,5})(?:[.):]|$)|\(?(\d{1,5})[.)])(?!\d)\s*/i;

/** Where a star may stand. A quiz keeps to one place, and elsewhere a star is text, as in `char*`. */
const STARS = [
  /^(\s*)\*[ \t]?(\(?[a-z][.)].*)$/is,
  /^(\s*\(?[a-z][.)]\s*)\*(?!\*)(.*)$/is,
  /^(\s*\(?[a-z][.)].*[^*])\*(\s*)$/is,
];

/** It has a starred option, or numbers its questions and does not spell "ANSWER:" as Aiken does. */
export function looksTyped(source: string): boolean {
  const lines = source.split('\n');
  const count = (pattern: RegExp): number => lines.filter((line) => pattern.test(line)).length;
  if (count(STARS[0]!) > 0 && count(LABEL) > 0) return true;
  return count(/^ANSWER:/) === 0 && count(ANSWER_LINE) > 0 && count(NUMBER) >= count(ANSWER_LINE);
}

export interface TypedLines {
  lines: string[];
  /** The source of some of the lines. */
  text: (lines: string[]) => SourceText[];
}

interface Line {
  text: string;
  number: number;
  starred: boolean;
}

function withoutStars(texts: string[]): { lines: Line[]; isSure: boolean } {
  const [before, after, atEnd] = STARS.map(
    (star) => texts.filter((text) => star.test(text)).length,
  ) as [number, number, number];
  const isSure = before > 0 || texts.some((text) => ANSWER_LINE.test(text));
  const star = STARS[isSure ? 0 : after >= atEnd ? 1 : 2]!;
  return {
    lines: texts.map((text, at) => ({
      text: text.replace(star, '$1$2'),
      number: at + 1,
      starred: star.test(text),
    })),
    isSure,
  };
}

const numberOf = ({ text }: Line): number => Number(NUMBER.exec(text)?.slice(1).join('') ?? NaN);

/** Each question's lines. A question ends where the next number, or the next stem and its option A, begin. */
function* questionsIn(all: Line[]): Generator<Line[]> {
  let lines: Line[] = [];
  /** How many of `lines` end with the last option or answer. Then how far a list in the stem has counted. */
  let [ended, listed] = [0, 0];
  for (const line of all) {
    if (lines.length === 0 && isBlank(line.text)) continue;
    const [number, label] = [numberOf(line), labelOf(line.text)];
    const own = lines[0] ? numberOf(lines[0]) : NaN;
    const continuesList = ended === 0 && number === listed + 1 && !Number.isNaN(own);
    let cut = 0;
    if (continuesList) listed = number;
    else if (number >= 0 && (ended > 0 || number === own + 1 || Number.isNaN(own)))
      cut = lines.length;
    else if (label === 0 && ended > 0) {
      // What stands between the two is the next stem, but for feedback and lines that wrap.
      const blank = lines.findIndex((one, at) => at >= ended && isBlank(one.text));
      const hasStemBelow = blank >= 0 && lines.slice(blank).some(({ text }) => !isBlank(text));
      cut = hasStemBelow
        ? blank
        : Math.max(
            ended,
            lines.findLastIndex(({ text }) => !isBlank(text)),
          );
    }
    if (cut > 0) {
      yield lines.splice(0, cut);
      lines = lines.slice(
        Math.max(
          0,
          lines.findIndex(({ text }) => !isBlank(text)),
        ),
      );
      [ended, listed] = [0, 0];
    }
    lines.push(line);
    if (
      label === 1 ||
      ANSWER_LINE.test(line.text) ||
      (ended > 0 && (label > 1 || FEEDBACK.test(line.text)))
    )
      ended = lines.length;
  }
  if (lines.length > 0) yield lines;
}

/** Splits off what follows a blank line below the options, such as the heading of the next part. */
function withoutTrailer(lines: Line[]): [question: Line[], trailer: Line[]] {
  const last = lines.findLastIndex(
    ({ text }) => labelOf(text) > 0 || ANSWER_LINE.test(text) || FEEDBACK.test(text),
  );
  const blank = last < 0 ? -1 : lines.findIndex((line, at) => at > last && isBlank(line.text));
  return blank < 0
    ? [lines, []]
    : [lines.slice(0, blank), lines.slice(blank).filter(({ text }) => !isBlank(text))];
}

function withoutOptions({ lines, key, after }: Block, text: TypedLines['text']): ParsedQuestion {
  if (key === null)
    throw new LeftOut('It has no options lettered from "a." and no "Answer:" line.');
  const common = { stem: text(lines), explanation: text(after) };
  if (key === '') throw new LeftOut('Its answer is blank, or is more than plain text.');
  if (/^\(?[a-eA-E][.)]?$/.test(key))
    throw new LeftOut('Its answer is a letter, but it has no options lettered from "a.".');
  if (!/^(t|f|true|false)$/i.test(key))
    return { ...common, kind: 'text', answers: [{ text: key, credit: 1 }], exact: false };
  const options = TRUE_FALSE.map((word) => ({
    text: text([word]),
    credit: Number(word[0] === key[0]!.toUpperCase()),
    feedback: [],
  }));
  return { ...common, kind: 'single', options };
}

function questionOf(all: Line[], isSure: boolean, text: TypedLines['text']): ParsedQuestion {
  const answerAt = all.findIndex((line) => ANSWER_LINE.test(line.text));
  const [lines, below] =
    answerAt < 0 ? [all, []] : [all.slice(0, answerAt), all.slice(answerAt + 1)];
  const said = answerAt < 0 ? null : ANSWER_LINE.exec(all[answerAt]!.text)![1]!.trim();
  const after = below.filter((line) => !isBlank(line.text)).map((line) => line.text);
  if (after.length > 0 && !FEEDBACK.test(after[0]!))
    throw new LeftOut(
      `"${oneLine(after[0]!).slice(0, 40)}" is below its answer. Number each question.`,
    );
  const starred = lines
    .filter((line) => line.starred)
    .map((line) => optionLetter(labelOf(line.text)));
  const block = {
    lines: lines.map((line, at) => (at === 0 ? line.text.replace(NUMBER, '') : line.text)),
    first: 0,
    key: starred.join(', ') || said,
    after: after.map((line) => line.replace(FEEDBACK, '')),
    notes:
      !isSure && starred.length > 1
        ? ['Several of its options have a star. See that none is part of the text.']
        : [],
  };
  const options = lines.filter((line) => LABEL.test(line.text)).length;
  if (options < 2) return withoutOptions(block, text);
  if (block.key === null) throw new LeftOut('No option has a star, and it has no "Answer:" line.');
  if (starred.length === options) throw new LeftOut('Every option has a star.');
  if (
    said !== null &&
    starred.length > 0 &&
    said
      .toUpperCase()
      .match(/\b[A-Z]\b/g)
      ?.join() !== starred.join()
  )
    throw new LeftOut('Its star and its "Answer:" line do not agree.');
  return questionIn(block, text);
}

export function readTypedLines({ lines: texts, text }: TypedLines, intake: Intake): void {
  const { lines, isSure } = withoutStars(texts);
  const wordsOf = (some: Line[]): string =>
    oneLine(
      decodeEntities(
        some
          .map((line) => line.text.slice(0, 300))
          .slice(0, 3)
          .join(' ')
          .replace(/<\/?\w[^<>]*>/g, ''),
      ),
    );
  let isFirst = true;
  for (const found of questionsIn(lines)) {
    const [question, trailer] = withoutTrailer(found);
    const filled = question.filter((line) => !isBlank(line.text));
    const isTitle = isFirst && filled.length === 1 && Number.isNaN(numberOf(filled[0]!));
    isFirst = false;
    const at = (some: Line[]): { name: string; opening: string; place: string } => ({
      name: '',
      opening: wordsOf(some.slice(0, 1)),
      place: `line ${some[0]!.number}`,
    });
    if (isTitle) intake.bank.title = wordsOf(filled);
    else if (filled.length > 0) intake.add(at(filled), () => questionOf(question, isSure, text));
    if (trailer.length > 0)
      intake.refuse(
        { ...at(trailer), name: wordsOf(trailer) },
        'It stands between questions, and is part of none.',
      );
  }
}

export const readTyped = (source: string, intake: Intake): void =>
  readTypedLines(
    { lines: source.split('\n'), text: (lines) => [{ text: lines.join('\n'), markup: 'plain' }] },
    intake,
  );
