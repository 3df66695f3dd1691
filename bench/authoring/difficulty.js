// Why no predicted difficulty is shown: a ridge regression on an item's wording, scored on each
// NAEP history item after fitting to all the others, against predicting their mean.
import { flawsOf } from '#itemwise/authoring/flaws/find-flaws';
import { terms, words } from '#itemwise/materials/words';
import { sharedQuestions } from './textbooks.js';

const RIDGE = 200;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const dot = (left, right) => left.reduce((sum, value, at) => sum + value * right[at], 0);
const meanLength = (texts) => mean(texts.map((text) => text.length));

function overlap(left, right) {
  const [ours, theirs] = [new Set(terms(left)), new Set(terms(right))];
  return (
    [...ours].filter((term) => theirs.has(term)).length / (new Set([...ours, ...theirs]).size || 1)
  );
}

function features(question) {
  const { stem, options, answer } = question;
  const [key, distractors] = [options[answer], options.toSpliced(answer, 1)];
  const nearest = (text) => Math.max(...distractors.map((option) => overlap(option, text)));
  return [
    Math.log(stem.length),
    Math.log(meanLength(options)),
    Math.log(key.length / meanLength(distractors)),
    overlap(key, stem) - nearest(stem),
    nearest(key),
    meanLength(words(options.join(' '))),
    meanLength(words(stem)),
    flawsOf(question).length,
  ];
}

function standardised(rows) {
  const centres = rows[0].map((_, at) => mean(rows.map((row) => row[at])));
  const spreads = centres.map((centre, at) =>
    Math.sqrt(mean(rows.map((row) => (row[at] - centre) ** 2))),
  );
  return rows.map((row) => row.map((value, at) => (value - centres[at]) / spreads[at]));
}

/** By coordinate descent. */
function ridgeWeights(rows, centre) {
  const weights = rows[0].values.map(() => 0);
  for (let step = 0; step < 10 * weights.length; step++) {
    const at = step % weights.length;
    const pull = mean(
      rows.map(({ values, p }) => values[at] * (p - centre - dot(values, weights))),
    );
    weights[at] += (rows.length * pull - RIDGE * weights[at]) / (rows.length + RIDGE);
  }
  return weights;
}

export function difficultyFigures(figure) {
  const questions = sharedQuestions('difficulty/naep-history.jsonl');
  const rows = standardised(questions.map(features)).map((values, at) => ({
    values,
    p: questions[at].p_value,
    item: questions[at].stem + questions[at].options.join(),
  }));
  const errors = rows.map(({ values, p, item }) => {
    const others = rows.filter((row) => row.item !== item);
    const centre = mean(others.map((row) => row.p));
    return [p - centre, p - centre - dot(values, ridgeWeights(others, centre))];
  });
  const rmse = (column) => Math.sqrt(mean(errors.map((error) => error[column] ** 2)));
  figure('difficulty, held-out RMSE of the mean', rmse(0));
  figure('difficulty, held-out RMSE from the wording', rmse(1));
}
