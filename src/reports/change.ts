import { counted } from '../domain/wording.js';
import { adviceFor } from './advice.js';
import type { QuizReport } from './report.js';
import { decimal } from './wording.js';

/** What a run is compared with at the next one. */
export interface Outline {
  students: number;
  reliability: number | null;
  /** Each piece of advice, by its kind and question. */
  advice: Record<string, string>;
}

export interface Change {
  /** Counts only: it names no student, question or key. */
  summary: string;
  newAdvice: string[];
}

export function outlineOf(report: QuizReport): Outline {
  const advice = adviceFor(report).map((line): [string, string] => [
    'item' in line ? `${line.kind} ${line.item.item}` : line.kind,
    line.message,
  ]);
  const { students, reliability } = report.statistics;
  return { students, reliability: reliability?.value ?? null, advice: Object.fromEntries(advice) };
}

/** Null when nothing that an instructor would notice has changed. */
export function changeBetween(before: Outline | undefined, after: Outline): Change | null {
  const [was, is] = [before?.reliability ?? null, after.reliability].map((value) =>
    value === null ? null : decimal(value),
  );
  const newAdvice = Object.entries(after.advice).flatMap(([key, message]) =>
    before?.advice[key] ? [] : message,
  );
  const gone = Object.keys(before?.advice ?? {}).filter((key) => !after.advice[key]).length;
  const joined = after.students - (before?.students ?? 0);
  const sentences = [
    joined > 0 &&
      (before
        ? `${counted(joined, 'more student')} answered.`
        : `First report, on ${counted(joined, 'student')}.`),
    is && is !== was && (was ? `Reliability went from ${was} to ${is}.` : `Reliability is ${is}.`),
    newAdvice.length > 0 && `${counted(newAdvice.length, 'new thing')} to look at.`,
    gone > 0 && `${counted(gone, 'earlier concern')} no longer showing.`,
  ].filter(Boolean);
  return sentences.length === 0 ? null : { summary: sentences.join(' '), newAdvice };
}
