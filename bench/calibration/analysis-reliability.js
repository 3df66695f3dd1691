import { mean, range, sum } from '#itemwise/psychometrics/arithmetic';
import { kr20 } from '#itemwise/psychometrics/classical';
import { createGenerator, normal } from '#itemwise/psychometrics/random';
import { scoreReliability } from '#itemwise/psychometrics/reliability';
import { sheetsOf } from '#itemwise/reports/answers';
import {
  answersOf,
  rowsOf,
  soundClass,
  trueReliability,
} from '../../tests/reports/analysis/classes.js';
import { simulateClasses } from '../../tests/support/simulate.js';

const DESIGNS = {
  'lone classes of 18': { students: 18 },
  'lone classes of uneven size, from 4': {},
  'lectures of 400 on 40 items': { students: 400, items: 40, classes: 300 },
  'classes of 2,000 on 10 varied items': { students: 2000, meanB: 0, sdB: 1, classes: 300 },
  'classes of narrow ability': { students: 25, ability: { mean: 0.3, sd: 0.5 } },
  'draws of 10 from a pool of 24': { students: 25, items: 24, drawn: 10 },
  'draws of 10 from a pool of 100': { students: 100, items: 100, drawn: 10, classes: 1000 },
};

const quantiles = new Map();

/** The F distribution's 2.5% and 97.5% points, by simulation and so apart from the product's. */
function fLimits(top, bottom) {
  if (!quantiles.has(`${top} ${bottom}`)) {
    const generator = createGenerator(1);
    const meanSquare = (degrees) =>
      degrees > 60
        ? (1 - 2 / (9 * degrees) + normal(generator) * Math.sqrt(2 / (9 * degrees))) ** 3
        : mean(range(degrees).map(() => normal(generator) ** 2));
    const draws = new Float64Array(20_000).map(() => meanSquare(top) / meanSquare(bottom)).sort();
    quantiles.set(`${top} ${bottom}`, [draws[500], draws[19_500]]);
  }
  return quantiles.get(`${top} ${bottom}`);
}

/** Cut to the range 0 to 1 like ours, which makes the comparison harder. */
function feldtWidth(sheet) {
  const degrees = sheet.students.length - 1;
  const [high, low] = fLimits(degrees, degrees * (sheet.columns.length - 1)).map((f) =>
    Math.max(0, 1 - (1 - kr20(sheet)) * f),
  );
  return high - low;
}

function judge(figure, name, classes) {
  const valued = classes
    .map((one) => ({ ...one, ...scoreReliability(one.sheet).reliability }))
    .filter(({ value }) => value !== undefined);
  const covered = valued.filter(({ low, high, truth }) => low <= truth && truth <= high);
  figure(`${name}: get a reliability`, (100 * valued.length) / classes.length, {
    atLeast: 95,
    unit: '%',
  });
  figure(`${name}: interval covers the truth`, (100 * covered.length) / valued.length, {
    atLeast: 90,
    unit: '%',
  });
  if (valued.some(({ sheet }) => kr20(sheet) === null)) return;
  const ratio =
    sum(valued.map(({ low, high }) => high - low)) /
    sum(valued.map(({ sheet }) => feldtWidth(sheet)));
  figure(`${name}: width over Feldt's`, ratio, { atMost: 1.2, unit: 'x' });
}

export function reliabilityFigures(figure, seed) {
  const flipped = range(2000).map(
    (at) => soundClass(seed + at, { students: 18, medianA: 0 }).sheet,
  );
  const flattered = flipped.filter((sheet) => scoreReliability(sheet).reliability?.value >= 0.6);
  figure('18 students flipping coins: reliability of 0.6 or more', flattered.length / 20, {
    atMost: 5,
    unit: '%',
  });

  for (const [name, { classes = 2000, ...design }] of Object.entries(DESIGNS)) {
    judge(
      figure,
      name,
      range(classes).map((at) => soundClass(seed + at, design)),
    );
  }
  const pooled = range(20).flatMap((at) => {
    const world = simulateClasses(seed + at, { classes: 71, pretestItems: 10 });
    return sheetsOf(answersOf(rowsOf(world))).map((sheet) => ({
      sheet,
      truth: trueReliability(
        world.truth,
        sheet.columns.map(({ item }) => item),
      ),
    }));
  });
  judge(figure, 'pooled classes with a pre-test', pooled);
}
