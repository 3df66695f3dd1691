// Two forms to one blueprint, judged by the true parameters, which the solver never sees.
import { meets, quotasOf } from '#itemwise/domain/blueprint';
import { mean, range, sum } from '#itemwise/psychometrics/arithmetic';
import { compareForms, forecast } from '#itemwise/psychometrics/exams/forecast';
import { normalQuantile } from '#itemwise/psychometrics/normal-quantile';
import { solve } from '#itemwise/workflows/assembly/solve';
import { chosenIn, taskOf } from '../../tests/support/candidates.js';
import { BLUEPRINT, calibratedBank, chanceOf, median, trueGap, trueScore } from './banks.js';

const BANKS = 30;
const ABILITIES = range(200).map((at) => normalQuantile((at + 0.5) / 200));

function trueReliability(form) {
  const scores = ABILITIES.map((theta) => form.length * trueScore(form, theta));
  const signal = mean(scores.map((score) => (score - mean(scores)) ** 2));
  const errors = ABILITIES.map((theta) =>
    sum(form.map((one) => chanceOf(one, theta) * (1 - chanceOf(one, theta)))),
  );
  return signal / (signal + mean(errors));
}

function splitByObjective(world, bank) {
  const forms = [[], []];
  for (const { objectiveId, count } of quotasOf(BLUEPRINT).filter((one) => one.objectiveId)) {
    const own = bank.filter(({ tags }) => tags.objectiveId === objectiveId);
    world.pick(own, 2 * count).forEach((one, at) => forms[at % 2].push(one));
  }
  return forms;
}

const isSound = (forms) =>
  forms.every((form) => meets(BLUEPRINT, form)) &&
  new Set(forms.flat().map(({ fact }) => fact)).size === 2 * BLUEPRINT.questions;

const asAsked = (form) => form.map(({ estimate }) => ({ estimate, marks: 1, exposure: 1 }));
const holds = ({ low, high }, truth) => low <= truth && truth <= high;

async function trial(seed) {
  const { world, bank } = calibratedBank(seed);
  const formsFor = async (more) =>
    (await solve(taskOf(BLUEPRINT, bank, more))).map((form) => chosenIn(form, bank));
  const versions = await formsFor({ forms: 2 });
  const [midterm] = await formsFor({});
  const model = midterm.map((question) => ({ question, marks: 1, exposure: 1 }));
  const [makeUp] = await formsFor({ model, barred: midterm });
  const predicted = forecast(asAsked(midterm), { mean: 0, sd: 1 });
  const trueMean = mean(ABILITIES.map((theta) => trueScore(midterm, theta)));
  const differences = compareForms(asAsked(midterm), asAsked(makeUp));
  return {
    sound: isSound(versions) && isSound([midterm, makeUp]),
    versions: trueGap(...versions),
    makeUp: trueGap(midterm, makeUp),
    random: median(range(21).map(() => trueGap(...splitByObjective(world, bank)))),
    reliability: mean(versions.map(trueReliability)),
    randomReliability: trueReliability(splitByObjective(world, bank)[0]),
    meanError: 100 * Math.abs(predicted.mean.median - trueMean),
    meanHeld: holds(predicted.mean, trueMean),
    reliabilityHeld: holds(predicted.reliability, trueReliability(midterm)),
    differenceHeld: mean(
      differences.map(({ ability, difference }) =>
        holds(difference, trueScore(makeUp, ability) - trueScore(midterm, ability)),
      ),
    ),
  };
}

export async function run(figure) {
  const trials = [];
  for (const at of range(BANKS)) trials.push(await trial(9000 + at));
  const all = (name) => trials.map((result) => Number(result[name]));
  const points = { unit: ' points' };
  figure('banks whose forms meet the blueprint and share no relative', sum(all('sound')), {
    atLeast: BANKS,
  });
  figure('largest true difference of versions A and B, median', median(all('versions')), {
    ...points,
    atMost: 2.5,
  });
  figure('  in the worst bank', Math.max(...all('versions')), points);
  figure('  of a make-up made after its midterm', median(all('makeUp')), points);
  figure('  of a random split by objective', median(all('random')), points);
  figure('true reliability of the versions', mean(all('reliability')));
  figure('  of the random split', mean(all('randomReliability')));
  figure('error of the forecast mean score, median', median(all('meanError')), points);
  figure('ranges that hold the true mean score', mean(all('meanHeld')), { atLeast: 0.85 });
  figure('  the true reliability', mean(all('reliabilityHeld')), { atLeast: 0.85 });
  figure('  the true difference of two forms', mean(all('differenceHeld')), { atLeast: 0.85 });
}
