// Prints the weights for src/authoring/answerer/weights.ts: a conditional logit with a ridge, fitted
// to the biology textbook's odd chapters and to the OpenStax clones named as arguments.
import { Corpus } from '#itemwise/authoring/answerer/corpus';
import { findings } from '#itemwise/authoring/answerer/measures';
import { standsFor } from '#itemwise/authoring/answerer/question-form';
import { score, softmax, weighable, WEIGHTS } from '#itemwise/authoring/answerer/weights';
import { reversalIn } from '#itemwise/authoring/flaws/wording';
import { biology, otherTextbook } from './textbooks.js';

const RIDGE = 2;
const STEPS = 3000;

const { documents, tuning } = await biology();
const books = [{ documents, questions: tuning }];
for (const clone of process.argv.slice(2)) books.push(await otherTextbook(clone));

const isPlain = (question) =>
  !reversalIn(question.stem) && question.options.every((_, at) => standsFor(question, at) === null);
const examples = books.flatMap((book) => {
  const corpus = new Corpus(book.documents);
  return book.questions.filter(isPlain).map(({ stem, options, answer }) => ({
    answer,
    rows: weighable(findings(stem, options, corpus).map(({ measures }) => measures)),
  }));
});

let weights = examples[0].rows[0].map(() => 0);
for (let step = 0; step < STEPS; step++) {
  const gradient = weights.map((weight) => -RIDGE * weight);
  for (const { answer, rows } of examples) {
    softmax(rows.map((row) => score(row, weights))).forEach((chance, option) => {
      rows[option].forEach((value, at) => (gradient[at] += ((option === answer) - chance) * value));
    });
  }
  weights = weights.map((weight, at) => weight + (2 * gradient[at]) / examples.length);
}
for (const [at, name] of Object.keys(WEIGHTS).entries()) {
  console.log(
    `  ${name}: [${weights
      .slice(2 * at, 2 * at + 2)
      .map((w) => +w.toFixed(2))
      .join(', ')}],`,
  );
}
