import { counted } from '../domain/wording.js';
import { adviceFor } from './advice.js';
import type { QuizReport } from './report.js';
import { decimal } from './wording.js';

/** What a run is compared with at the next one. */
export interface Outline {
  students: number;
  reliability: number | null;
  /** The to-do list, in order, with when each line first appeared. */
  advice: { key: string; message: string; since: Date }[];
}

export function outlineOf(report: QuizReport, before: Outline | undefined, now: Date): Outline {
  const advice = adviceFor(report).map((line) => {
    const key = 'item' in line ? `${line.kind} ${line.item.item}` : line.kind;
    const since = before?.advice.find((earlier) => earlier.key === key)?.since ?? now;
    return { key, message: line.message, since };
  });
  const { students, reliability } = report.statistics;
  return { students, reliability: reliability?.value ?? null, advice };
}

/** In counts that name no student, question or key. Null if an instructor would notice no change. */
export function changeBetween(before: Outline | undefined, after: Outline): string | null {
  const [was, is] = [before?.reliability ?? null, after.reliability].map((value) =>
    value === null ? null : decimal(value),
  );
  const onlyIn = (one?: Outline, other?: Outline): number =>
    one?.advice.filter(({ key }) => !other?.advice.some((line) => line.key === key)).length ?? 0;
  const [fresh, gone] = [onlyIn(after, before), onlyIn(before, after)];
  const joined = after.students - (before?.students ?? 0);
  const sentences = [
    joined > 0 &&
      (before
        ? `${counted(joined, 'more student')} answered.`
        : `First report, on ${counted(joined, 'student')}.`),
    is && is !== was && (was ? `Reliability went from ${was} to ${is}.` : `Reliability is ${is}.`),
    fresh > 0 && `${counted(fresh, 'new thing')} to look at.`,
    gone > 0 && `${counted(gone, 'earlier concern')} no longer showing.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}
