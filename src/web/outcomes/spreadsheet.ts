import { Readable } from 'node:stream';
import type { Outcome } from '../../domain/outcomes.js';
import { letOthersRun } from '../../domain/turns.js';
import { toCsv, type Cell } from '../../formats/csv.js';
import { shareMet } from './words.js';

const BATCH = 500;
const COLUMNS =
  'course from to objective standard students met share_met low high too_few_answers questions quizzes note';

function cellsOf(outcome: Outcome): Cell[] {
  const { course, from, to, objective, standard, students, met, unjudged, few } = outcome;
  const { share = null, low = null, high = null, count } = shareMet([outcome]) ?? {};
  const note = few ? `${count} met it` : unjudged === null ? 'Counts are rounded to fives' : null;
  return [
    ...[course, from, to, objective, standard, students, few ? null : met, share, low, high],
    ...[unjudged, outcome.questions, outcome.quizzes, note],
  ];
}

async function* linesOf(outcomes: Outcome[]): AsyncIterable<string> {
  yield toCsv([COLUMNS.split(' ')]);
  for (let at = 0; at < outcomes.length; at += BATCH) {
    yield toCsv(outcomes.slice(at, at + BATCH).map(cellsOf), { bom: false });
    await letOthersRun();
  }
}

export const outcomesCsv = (outcomes: Outcome[]): Readable => Readable.from(linesOf(outcomes));
