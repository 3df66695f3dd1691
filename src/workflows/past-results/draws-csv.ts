import { toCsv } from '../../formats/csv.js';
import { HYPERPARAMETERS } from '../../psychometrics/fit.js';
import type { FileAnalysis } from './fit-file.js';

/** The lines of a CSV of `chain`, `draw` and a column for each parameter. */
export function* drawsCsv({
  answers,
  takers,
  fit: { draws, items },
}: FileAnalysis): Generator<string> {
  const itemIds = answers.items.map(({ id }) => id);
  const named = (name: string, ids: string[]): string[] => ids.map((id) => `${name}[${id}]`);
  const headings = [
    'chain',
    'draw',
    ...HYPERPARAMETERS,
    ...named('a', itemIds),
    ...named('b', itemIds),
    ...items.flatMap(({ steps = [] }, item) =>
      steps.map((_, at) => `step${at + 1}[${itemIds[item]}]`),
    ),
    ...named(
      'theta',
      takers.map(({ id }) => id),
    ),
  ];
  yield toCsv([headings], { bom: false });
  const perChain = draws.count / draws.chains;
  for (let draw = 0; draw < draws.count; draw++) {
    let line = `${1 + Math.floor(draw / perChain)},${1 + (draw % perChain)}`;
    for (const values of [draws.hyper, draws.a, draws.b, draws.steps]) {
      for (let at = draw; at < values.length; at += draws.count)
        line += `,${values[at]!.toPrecision(7)}`;
    }
    for (let student = 0; student < takers.length; student++) {
      // Empty where a large fit did not keep this draw of the abilities.
      const at = (student * draws.count + draw) / draws.thetaEvery;
      line += Number.isInteger(at) ? `,${draws.theta[at]!.toPrecision(7)}` : ',';
    }
    yield `${line}\n`;
  }
}
