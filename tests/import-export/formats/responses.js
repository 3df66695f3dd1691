// Right, wrong and partly right responses to a question of any kind. Parts are named by their words,
// so that the same responses can be given to a copy of the question, or to Moodle.
import { formulaOf } from '#itemwise/domain/kinds/formula';
import { kindOf } from '#itemwise/domain/kinds/index';
import { sampleLayout } from '#itemwise/domain/question';
import { shown } from './banks.js';

const wordsOf = (parts) => parts.map(({ text }) => shown(text));
const idOf = (parts, words) => parts.find(({ text }) => shown(text) === words)?.id;

const numbersAround = ({ answers }) =>
  answers.flatMap(({ value, tolerance: { amount, relative } }) => {
    const margin = relative ? amount * Math.abs(value) : amount;
    return [
      value,
      value + 0.9 * margin,
      value - 0.9 * margin,
      value + 1.1 * margin + Math.abs(value) / 1000,
      -value - 1,
    ].map(String);
  });

const textsAround = ({ answers }) =>
  answers.flatMap(({ text }) => [
    text,
    text.toUpperCase(),
    ` ${text} `,
    text.replaceAll('*', 'any'),
    `${text}x`,
  ]);

/** Each takes the next of every list, so that all values come up in many mixtures. */
const mixtures = (lists) =>
  Array.from({ length: 12 }, (_, turn) =>
    lists.map((list, at) => list[Math.floor((turn * (at + 2)) / 2) % list.length]),
  );

const KINDS = {
  single: {
    responses: ({ body }) => wordsOf(body.options),
    give: ({ body }, words) => idOf(body.options, words),
  },
  multiple: {
    responses: ({ body }) =>
      Array.from({ length: 2 ** body.options.length - 1 }, (_, bits) =>
        wordsOf(body.options).filter((_, at) => ((bits + 1) >> at) & 1),
      ),
    give: ({ body }, ticked) => ticked.map((words) => idOf(body.options, words)),
  },
  numeric: { responses: ({ key }) => numbersAround(key) },
  text: { responses: ({ key }) => textsAround(key) },
  calculated: {
    responses(question) {
      const { body, key } = question;
      const value = formulaOf(key.formula).evaluate(sampleLayout(question).values);
      return body.options.length > 0
        ? [...body.options.keys()]
        : numbersAround({ answers: [{ value, tolerance: key.tolerance }] });
    },
    give: ({ body }, given) => (typeof given === 'number' ? body.options[given].id : given),
  },
  blanks: {
    responses: ({ body, key }) =>
      mixtures(
        body.gaps.map(({ id, kind, options }) =>
          kind === 'single' ? options.map(({ text }) => text) : KINDS[kind].responses(key.gaps[id]),
        ),
      ),
    give: ({ body }, given) =>
      Object.fromEntries(
        body.gaps.map(({ id, options }, at) => [
          id,
          options.find(({ text }) => text === given[at])?.id ?? given[at],
        ]),
      ),
  },
  matching: {
    responses: ({ body }) => mixtures(body.prompts.map(() => wordsOf(body.options))),
    give: ({ body }, given) =>
      Object.fromEntries(body.prompts.map(({ id }, at) => [id, idOf(body.options, given[at])])),
  },
  essay: { responses: () => ['Some words.'] },
};

export const responsesTo = (question) => KINDS[question.kind].responses(question);

export function creditsOf(question, responses, layout = sampleLayout(question)) {
  const { give = (_, given) => given } = KINDS[question.kind];
  return responses.map(
    (given) =>
      kindOf(question).credit(question.key, give(question, given), layout)?.toFixed(4) ?? null,
  );
}
