// Classes that do not follow the fitted model, shared by the tests and the benchmark. Abilities are
// skewed, a student knows an answer or else guesses among unequally tempting options, and slips
// and skips happen. Option 0 is the key.
import { range, sum } from '#itemwise/psychometrics/arithmetic';
import { normalQuantile } from '#itemwise/psychometrics/normal-quantile';
import { blanksOf } from '#itemwise/psychometrics/sheet';
import { analyseQuizzes } from '#itemwise/reports/analyse';
import { AnswerLog } from '#itemwise/reports/answer-log';
import { simulation } from '../../support/simulate.js';

/**
 * The first `unknown` questions are known to nobody. With `second`, that share of those who know
 * question 0 choose option 1. `slow` is the share who run out of time, and `spread` that of
 * difficulties. Each student draws `drawn` questions, in an order of their own if `shuffled`.
 * `deal` gives the draw, if it is not to be at random.
 * With `typed`, question 0 is typed: nobody guesses it, and that share of its mistakes are one slip.
 */
export function realClass(seed, design = {}) {
  const {
    students = 30,
    items = 20,
    options = 4,
    drawn = items,
    shuffled = drawn < items,
  } = design;
  const { unknown = 0, second = 0, slow = 0, skips = 0.02, spread = 0.9, key = 0 } = design;
  const { typed, firstKey = key, deal } = design;
  const { random, pick } = simulation(seed);
  const gauss = () => normalQuantile(random());
  const questions = range(items).map((item) => ({
    difficulty: item < unknown ? Infinity : second && item === 0 ? -0.5 : spread * gauss() - 0.1,
    blur: 0.6 + 0.7 * random(),
    pulls: range(options).map(() => Math.exp(0.35 * gauss())),
  }));
  const choose = (ability, item) => {
    const { difficulty, blur, pulls } = questions[item];
    if (ability + blur * gauss() > difficulty && random() > 0.04)
      return item === 0 && random() < second ? 1 : 0;
    if (item === 0 && typed !== undefined)
      return random() < typed ? 2 : 3 + Math.floor(50 * random());
    let left = random() * sum(pulls);
    return pulls.findIndex((pull) => (left -= pull) < 0);
  };
  const log = new AnswerLog();
  for (const student of range(students)) {
    const ability = 0.8 * gauss() + 0.6 * (1 + Math.log(random()));
    const order = deal ? deal() : shuffled ? pick(range(items), drawn) : range(items);
    const reached = random() < slow ? Math.round(drawn * (0.35 + 0.55 * random())) : drawn;
    const chosen = order.map((item, at) =>
      at >= reached || random() < skips ? null : choose(ability, item),
    );
    const blanks = blanksOf(chosen.map((choice) => choice !== null));
    order.forEach((item, at) =>
      log.add({
        student: `${student}`,
        item: `${item}`,
        quiz: 'quiz',
        attempt: 1,
        correct: chosen[at] === (item === 0 ? firstKey : key),
        choice: `${chosen[at] ?? ''}`,
        blank: blanks[at],
      }),
    );
  }
  const rivals = ['0', '1', '2'].filter((one) => one !== `${firstKey}` && (one !== '1' || second));
  const describe = (item) =>
    item === '0' && typed !== undefined
      ? { options: [], key: '', rivals: rivals.map((one) => [one]) }
      : { options: range(options).map(String), key: `${key}` };
  return { ...log.finish({ superscore: false, describe }), questions };
}

/** The part of a report that needs no fit. */
export function unfittedReport(answers) {
  const [{ items, ...statistics }] = analyseQuizzes(
    answers,
    { diagnostics: { converged: false } },
    1,
  );
  const named = items.map((item) => ({
    ...item,
    name: `Question ${item.item}`,
    options: item.optionIds.map((label) => ({ label })),
  }));
  return { statistics, items: named };
}

export const reportsOn = (design, classes, seed = 0) =>
  range(classes).map((at) => unfittedReport(realClass(seed + at, design)));

export const warns =
  (kind) =>
  ({ statistics }) =>
    statistics.warnings.some((warning) => warning.kind === kind);

export const finds =
  (kind) =>
  ({ findings }) =>
    findings.some((finding) => finding.kind === kind);

export const replacesKey = ({ findings }) =>
  findings.some(({ kind, perhapsBoth }) => kind === 'wrong-key' && !perhapsBoth);

export const percentOf = (all, holds) => (100 * all.filter(holds).length) / all.length;
