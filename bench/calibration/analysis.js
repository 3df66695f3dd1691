// Everything computed after the fit: classical statistics, reliability, wrong keys and the rest.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '#itemwise/psychometrics/arithmetic';
import { fileJson } from '#itemwise/workflows/past-results/file-json';
import { analysisOf } from '../../tests/reports/analysis/analysed.js';
import { EDGE_CASES, unexplained } from '../../tests/reports/analysis/edge-cases.js';
import { scratchFolder } from '../../tests/support/cli.js';
import { sharedPath } from '../../tests/support/shared.js';
import { adviceFigures } from './analysis-advice.js';
import { examFigures, groupFigures, modelCheckFigures } from './analysis-fitted.js';
import { keyFigures, resampledQuiz, simulatedQuiz, tradeOffFigures } from './analysis-keys.js';
import { reliabilityFigures } from './analysis-reliability.js';

/** No constant in the product was chosen on these seeds. */
const SEED = 8_000_000;

const dataPath = (path) => sharedPath(`irt/data/${path}`);
const analysed = async (path, key) => fileJson(await analysisOf(path, { key }));

async function classicalFigures(figure) {
  for (const name of ['lsat7', 'sat12', 'timss07']) {
    const { quizzes } = await analysed(dataPath(`${name}/responses.csv`));
    const reference = JSON.parse(readFileSync(dataPath(`${name}/classical.json`), 'utf8'));
    const gaps = reference.quizzes.flatMap((theirs) => {
      const ours = quizzes.find(({ quiz }) => quiz === theirs.quiz);
      const ofItems = theirs.items.flatMap(({ item, p, corrected_point_biserial: r }) => {
        const mine = ours.items.find((one) => one.item === item);
        return [mine.p - p, mine.pointBiserial - r];
      });
      return [ours.kr20 - theirs.kr20, ...ofItems].map(Math.abs);
    });
    figure(`${name}: largest gap from classical.json`, Math.max(...gaps), { atMost: 1e-5 });
  }
}

/** sat12 without its mis-keyed last item, with options counted from 0. */
function soundSat12() {
  const rows = (file) =>
    readFileSync(dataPath(`sat12/${file}`), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
  const chosen = rows('choices.csv').map(([, , choice]) => (choice === '' ? null : choice - 1));
  return {
    choices: range(600).map((student) => chosen.slice(32 * student, 32 * student + 31)),
    keys: rows('key.csv')
      .slice(0, 31)
      .map(([, key]) => key - 1),
    options: 5,
  };
}

async function sat12Figures(figure) {
  const { items } = await analysed(dataPath('sat12/choices.csv'), dataPath('sat12/key.csv'));
  const flags = items.flatMap(({ item, flags }) =>
    flags.map((flag) => `${item} ${flag.suggestedKey}`),
  );
  figure(
    'sat12: flags that suggest option 3 for i32',
    flags.filter((flag) => flag === 'i32 3').length,
    { atLeast: 1 },
  );
  figure('sat12: other flags', flags.filter((flag) => flag !== 'i32 3').length, { atMost: 0 });
}

function sat12KeyFigures(figure) {
  const sound = soundSat12();
  const targets = { recall: 85, falseAlarms: 0.6 };
  keyFigures(figure, 'sat12, 50 students', resampledQuiz(sound, { students: 50 }), SEED, targets);
  tradeOffFigures(figure, 'sat12, 50 students', resampledQuiz(sound, { students: 50 }), SEED);
  keyFigures(
    figure,
    'sat12, 50 students with 2 other quizzes',
    resampledQuiz(sound, { students: 50, items: 30 }),
    SEED,
    targets,
  );
  keyFigures(figure, 'sat12, 25 students', resampledQuiz(sound, { students: 25 }), SEED);
}

async function edgeFigures(figure) {
  const folder = scratchFolder();
  for (const [name, csv] of Object.entries(EDGE_CASES)) {
    writeFileSync(join(folder, 'edge.csv'), csv);
    const faults = unexplained(await analysed(join(folder, 'edge.csv')));
    figure(`${name}: figures that are NaN, or missing with no reason`, faults.length, {
      atMost: 0,
    });
  }
}

/** The part that needs no fit. */
export function runAdvice(figure) {
  if (existsSync(dataPath('sat12'))) sat12KeyFigures(figure);
  else figure('real data sets found in ../shared/irt/data', 0, { atLeast: 1 });
  adviceFigures(figure, 3 * SEED);
}

export async function run(figure) {
  runAdvice(figure);
  if (existsSync(dataPath('sat12'))) {
    await classicalFigures(figure);
    await sat12Figures(figure);
  }
  const harder = simulatedQuiz({ students: 50, meanB: 0.35, sdB: 1, guessing: 0.2 });
  keyFigures(figure, 'simulated, 50 students', simulatedQuiz({ students: 50 }), SEED);
  keyFigures(figure, 'simulated, harder with guessing', harder, SEED);
  reliabilityFigures(figure, SEED);
  await edgeFigures(figure);
  modelCheckFigures(figure, SEED);
  await groupFigures(figure, SEED);
  examFigures(figure, SEED);
}
