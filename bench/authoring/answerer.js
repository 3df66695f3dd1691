// The answerer on a textbook's own questions, with no model. To add other textbooks:
// ITEMWISE_BENCH_TEXTBOOKS=<clone>,<clone> (see openstax.js).
import { basename } from 'node:path';
import { createChecker } from '#itemwise/authoring/check-items';
import { difficultyFigures } from './difficulty.js';
import { biology, otherTextbook } from './textbooks.js';

/** Wilson's 95% interval, in per cent. */
function interval(hits, total) {
  const z = 1.96;
  const centre = hits + z ** 2 / 2;
  const spread = z * Math.sqrt((hits * (total - hits)) / total + z ** 2 / 4);
  const percent = (count) => Math.round((100 * count) / (total + z ** 2));
  return `${percent(centre - spread)} to ${percent(centre + spread)}`;
}

export async function run(figure) {
  const share = (label, outcomes, atLeast) => {
    const [hits, total] = [outcomes.filter(Boolean).length, outcomes.length];
    const detail = `${hits} of ${total}, 95% interval ${interval(hits, total)}`;
    figure(`${label} (${detail})`, (100 * hits) / total, { atLeast, unit: '%' });
  };

  /** A question left unanswered counts as wrong. */
  function accuracy(name, check, questions, targets = {}) {
    const right = check(questions).map((item, at) => item.suggestedAnswer === questions[at].answer);
    share(`${name}, all`, right, targets.all);
    const definitional = right.filter((_, at) => questions[at].definitional);
    share(`${name}, definitional`, definitional, targets.definitional);
  }

  const { documents, questions, tuning, heldOut } = await biology();
  const check = createChecker(documents);
  accuracy('biology', check, questions, { all: 65, definitional: 82 });
  accuracy('biology, odd chapters (tuned on)', check, tuning);
  accuracy('biology, even chapters (held out)', check, heldOut);

  const disputed = (items) =>
    check(items).map(({ verdicts }) => !verdicts.find((v) => v.check === 'second-opinion').passed);
  const miskeyed = heldOut.map((question, at) => {
    const { answer, options } = question;
    return { ...question, answer: (answer + 1 + (at % (options.length - 1))) % options.length };
  });
  share("even chapters, the book's keys disputed", disputed(heldOut));
  share('even chapters, planted wrong keys disputed', disputed(miskeyed));

  for (const [label, some] of [
    ['one chapter', documents.slice(0, 1)],
    ['the book', documents],
  ]) {
    const start = process.cpuUsage();
    createChecker(some)(questions.slice(0, 1));
    figure(`CPU time to index ${label} and check one item`, process.cpuUsage(start).user / 1000, {
      unit: ' ms',
    });
  }

  for (const clone of process.env.ITEMWISE_BENCH_TEXTBOOKS?.split(',') ?? []) {
    const book = await otherTextbook(clone);
    accuracy(basename(clone), createChecker(book.documents), book.questions);
  }
  difficultyFigures(figure);
}
