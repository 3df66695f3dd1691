import { mean, variance } from '../arithmetic.js';
import { cohortMovement, type Movement } from '../cohorts.js';
import { mediansOf } from '../curve.js';
import type { Fit } from '../fit.js';
import { scoreReliability, type Reliability } from '../reliability.js';
import { totalsOf, type Sheet } from '../sheet.js';
import { predictedReliability, selectByInformation } from './by-information.js';
import { buildByMatrix } from './matrix.js';
import { buildByWeighting } from './weighting.js';

export interface ComparedExam {
  method: 'matrix' | 'weighting' | 'information';
  items: number[];
  concepts: number;
  /** From the whole quiz to this exam, by share right, for the same students under each method. */
  movement: Movement;
  /** The thesis's own measure, which differs by method. */
  methodMovement: Movement | null;
  /** Of the answers given to these items. They were chosen on those answers, so it runs high. */
  reliability: Reliability | null;
  predictedReliability: number | null;
}

/** Builds a shorter exam by each method. One that finds no items, or lacks a fit, is left out. */
export function compareExams(
  sheet: Sheet,
  fit: Fit,
  conceptOf: (item: number) => string,
  length: number,
): ComparedExam[] {
  const { converged } = fit.diagnostics;
  const abilities = Array.from(sheet.students, (student) => fit.abilities[student]!);
  const means = abilities.map((ability) => ability.mean);
  const spread = variance(means) + mean(abilities.map(({ sd }) => sd * sd));
  const audience = { mean: mean(means), sd: Math.sqrt(spread) };
  const parametersOf = (item: number): ReturnType<typeof mediansOf> => mediansOf(fit.items[item]!);
  const candidates = sheet.columns.map(({ item }) => ({
    item,
    concept: conceptOf(item),
    ...parametersOf(item),
  }));
  const informative = converged ? selectByInformation(candidates, audience, length) : [];

  const exams = [
    { method: 'matrix' as const, ...buildByMatrix(sheet, length) },
    { method: 'weighting' as const, ...buildByWeighting(sheet, length) },
    { method: 'information' as const, items: informative.map(({ item }) => item), movement: null },
  ]
    .filter(({ items }) => items.length > 0)
    .map((exam) => {
      const short = { ...sheet, columns: sheet.columns.filter((c) => exam.items.includes(c.item)) };
      return { ...exam, short, score: totalsOf(short).score };
    });
  const before = totalsOf(sheet).score.map((score, row) =>
    exams.some((exam) => Number.isNaN(exam.score[row])) ? NaN : score,
  );
  return exams.map(({ method, movement, short, score }) => {
    const items = short.columns.map(({ item }) => item);
    return {
      method,
      items,
      concepts: new Set(items.map(conceptOf)).size,
      movement: cohortMovement(before, score),
      methodMovement: movement,
      reliability: scoreReliability(short).reliability,
      predictedReliability: converged
        ? predictedReliability(items.map(parametersOf), audience)
        : null,
    };
  });
}
