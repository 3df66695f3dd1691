// The second opinion on a textbook's own questions. To add other textbooks:
// ITEMWISE_BENCH_TEXTBOOKS=<clone>,<clone> (see openstax.js).
import { basename } from 'node:path';
import { checkBank } from '#itemwise/authoring/check-bank';
import { createChecker } from '#itemwise/authoring/check-items';
import { fromChoice } from '#itemwise/domain/choice-question';
import { modelSettings } from '#itemwise/plumbing/model-settings';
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

function share(figure, label, outcomes, atLeast) {
  const [hits, total] = [outcomes.filter(Boolean).length, outcomes.length];
  const detail = `${hits} of ${total}, 95% interval ${interval(hits, total)}`;
  figure(`${label} (${detail})`, (100 * hits) / total, { atLeast, unit: '%' });
}

const miskeyed = (questions) =>
  questions.map((question, at) => {
    const { answer, options } = question;
    return { ...question, answer: (answer + 1 + (at % (options.length - 1))) % options.length };
  });

const disputed = (checks) =>
  checks.map(({ verdicts }) =>
    verdicts.some(({ check, passed }) => check === 'second-opinion' && passed === false),
  );

function searchFigures(figure, name, documents, questions) {
  const check = createChecker(documents);
  const checks = check(questions);
  const spoken = checks.flatMap(({ suggestedAnswer }, at) =>
    suggestedAnswer === null ? [] : suggestedAnswer === questions[at].answer,
  );

  share(
    figure,
    `${name}: speaks`,
    checks.map(({ suggestedAnswer }) => suggestedAnswer !== null),
    20,
  );
  share(figure, '  right when it speaks', spoken, 85);
  share(figure, '  sound keys disputed', disputed(checks));
  share(figure, '  planted keys caught', disputed(check(miskeyed(questions))));
}

const SOLVED = 60;

/** The model never sees a key, so its replies to the sound keys serve for the planted ones too. */
export async function modelFigures(figure, model, { documents, heldOut }, replies = new Map()) {
  const sample = Array.from(
    { length: SOLVED },
    (_, at) => heldOut[Math.floor((at * heldOut.length) / SOLVED)],
  );
  const journal = {
    get: async (key) => replies.get(key) ?? null,
    put: async (key, reply) => void replies.set(key, reply),
  };
  const check = (questions) =>
    checkBank(
      questions.map((one) => fromChoice({ ...one, explanation: '', rationales: [] }, String)),
      documents,
      { model, journal },
    );
  const checks = await check(sample);
  const right = checks.map(({ suggestedAnswer }, at) => suggestedAnswer === sample[at].answer);
  share(figure, `${model.name}, biology, even chapters: right`, right, 75);
  share(figure, '  sound keys disputed', disputed(checks));
  share(figure, '  planted keys caught', disputed(await check(miskeyed(sample))));
}

export async function run(figure) {
  const { documents, questions, heldOut } = await biology();
  searchFigures(figure, 'biology, even chapters', documents, heldOut);
  const model = modelSettings();
  if (model) await modelFigures(figure, model, { documents, heldOut });
  else console.log("skip  a model's figures need OPENAI_MODEL");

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
    searchFigures(figure, basename(clone), book.documents, book.questions);
  }
  difficultyFigures(figure);
}
