import { correlation, range, sum } from '#itemwise/psychometrics/arithmetic';
import { sheetsOf } from '#itemwise/reports/answers';
import { likelyKeys } from '#itemwise/reports/keys';
import { markedAnswers, simulateChoices } from '../../tests/reports/analysis/classes.js';
import { simulation } from '../../tests/support/simulate.js';

const QUIZZES = 2000;

/** For each item of the first quiz, the option that the product would make the key, if any. */
function suggested(choices, keys, options, bayesFactor) {
  const answers = markedAnswers(choices, keys, options);
  const sheets = sheetsOf(answers);
  const found = likelyKeys(sheets, answers, bayesFactor);
  return sheets[0].columns
    .map((column) => found.get(column))
    .map((key) => (key?.second ? undefined : key?.option));
}

/** The rule to beat: the option that correlates best with the rest, if it also outdraws the key. */
function suggestedSimply(choices, keys, options) {
  const marks = choices.map((chosen) =>
    range(10).map((item) => Number(chosen[item] === keys[item])),
  );
  return range(10).map((item) => {
    const rest = marks.map((row) => sum(row) - row[item]);
    const rated = range(options).map((option) => {
      const chose = choices.map((chosen) => Number(chosen[item] === option));
      return { option, count: sum(chose), r: correlation(chose, rest) ?? -1 };
    });
    const [key] = rated.splice(keys[item], 1);
    const best = rated.reduce((top, one) => (one.r > top.r ? one : top));
    return best.r > key.r && best.count > key.count ? best.option : undefined;
  });
}

/** Moves one key in each quiz. A flag on any other item is a false alarm. */
function rates(rule, quizOf, seed) {
  let [caught, named, alarms] = [0, 0, 0];
  for (const at of range(QUIZZES)) {
    const world = simulation(seed + QUIZZES + at);
    const { choices, keys, options } = quizOf(seed + at, world);
    const [moved] = world.pick(range(10), 1);
    const [wrongKey] = world.pick(range(options).toSpliced(keys[moved], 1), 1);
    const suggestions = rule(choices, keys.with(moved, wrongKey), options);
    if (suggestions[moved] !== undefined) caught++;
    if (suggestions[moved] === keys[moved]) named++;
    alarms += suggestions.filter((option, item) => item !== moved && option !== undefined).length;
  }
  return {
    recall: (100 * caught) / QUIZZES,
    named: (100 * named) / QUIZZES,
    falseAlarms: (100 * alarms) / (9 * QUIZZES),
  };
}

export function keyFigures(figure, name, quizOf, seed, { recall, falseAlarms } = {}) {
  const ours = rates(suggested, quizOf, seed);
  const simple = rates(suggestedSimply, quizOf, seed);
  figure(`${name}: wrong keys caught`, ours.recall, { atLeast: recall, unit: '%' });
  figure(`${name}: caught with the true key named`, ours.named, { unit: '%' });
  figure(`${name}: false alarms an item`, ours.falseAlarms, { atMost: falseAlarms, unit: '%' });
  figure(`${name}: caught by the simple rule`, simple.recall, { unit: '%' });
  figure(`${name}: named by it`, simple.named, { unit: '%' });
  figure(`${name}: its false alarms`, simple.falseAlarms, { unit: '%' });
}

/** What other thresholds than the product's would catch, and at what cost. */
export function tradeOffFigures(figure, name, quizOf, seed) {
  for (const factor of [25, 100]) {
    const { recall, falseAlarms } = rates((...quiz) => suggested(...quiz, factor), quizOf, seed);
    figure(`${name}, Bayes factor ${factor}: wrong keys caught`, recall, { unit: '%' });
    figure(`${name}, Bayes factor ${factor}: false alarms an item`, falseAlarms, { unit: '%' });
  }
}

export const simulatedQuiz = (design) => (seed) => ({
  choices: simulateChoices(seed, { items: 10, options: 4, ...design }),
  keys: Array(design.items ?? 10).fill(0),
  options: design.options ?? 4,
});

/** Draws students and items from real choices. Items past the tenth are the students' other quizzes. */
export const resampledQuiz =
  ({ choices, keys, options }, { students, items = 10 }) =>
  (_seed, world) => {
    const drawn = world.pick(range(keys.length), items);
    return {
      choices: world.pick(choices, students).map((chosen) => drawn.map((item) => chosen[item])),
      keys: drawn.map((item) => keys[item]),
      options,
    };
  };
