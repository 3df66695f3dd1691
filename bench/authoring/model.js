// How well the configured model writes and judges.
import { existsSync, readFileSync } from 'node:fs';
import { UnusableReply } from '#itemwise/authoring/model/failures';
import { Model } from '#itemwise/authoring/model/model';
import { tokensOfAll } from '#itemwise/authoring/model/readings';
import { solve } from '#itemwise/authoring/model/solver';
import { estimateTokens, writeQuiz } from '#itemwise/authoring/write-quiz';
import { fromChoice } from '#itemwise/domain/choice-question';
import { failedChecks } from '#itemwise/domain/item';
import { seededRandom, shuffled } from '#itemwise/domain/random';
import { extractPath } from '#itemwise/materials/extract';
import { createSearch } from '#itemwise/materials/search';
import { modelSettings } from '#itemwise/plumbing/model-settings';
import pLimit from 'p-limit';
import { sharedPath } from '../../tests/support/shared.js';
import { quizRequest } from './quiz-request.js';

const outOf = (values, holds) => `${values.filter(holds).length} of ${values.length}`;

export async function run(figure, { count, planted, tokens, course }) {
  const settings = modelSettings();
  if (!settings) return console.log('skip  needs a model: see docs/model-writer.md');
  figure('model', settings.name);
  const request =
    count > 0 && (await quizRequest(course ?? sharedPath('courses/biology-bio180'), count));
  if (request) await measureWriter(figure, settings, request, tokens);
  if (planted > 0) await measureJudge(figure, settings, planted);
}

async function measureWriter(figure, settings, request, tokenAllowance) {
  const began = performance.now();
  const { items, spares, usage, shortfall } = await writeQuiz(request, {
    model: settings,
    tokenAllowance,
  });
  figure('time', (performance.now() - began) / 1000, { unit: ' s' });
  figure('items written', `${items.length} of ${request.count}`);
  if (shortfall) figure('shortfall', shortfall);
  figure('spares', spares.length);
  figure(
    'items with a flaw',
    outOf(items, ({ checks }) => failedChecks(checks).length > 0),
  );
  const files = (paths) => `${new Set(paths).size} of ${request.documents.length}`;
  figure('files cited in the quiz', files(items.map(({ source }) => source.path)));
  const estimate = estimateTokens(request.count, settings, tokensOfAll(request.documents));
  figure(
    'input tokens',
    `${usage.input} (${usage.cachedInput} cached; estimated ${estimate.input})`,
  );
  figure('output tokens', `${usage.output} (estimated ${estimate.output})`);
}

/** The final judge never sees a key, so one solution tests both the planted key and the book's. */
async function measureJudge(figure, settings, size) {
  const bank = sharedPath('questions/biology/questions.jsonl');
  if (!existsSync(bank)) return console.log('skip  needs ../shared/questions/biology');
  const { documents } = await extractPath(sharedPath('questions/biology/materials'));
  const search = createSearch(documents);
  const random = seededRandom(1);
  const questions = readFileSync(bank, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const model = new Model(settings, {});
  const trials = await pLimit(settings.concurrency).map(
    shuffled(questions, random).slice(0, size),
    async (question, number) => {
      const { options, answer } = question;
      const wrongKey = (answer + 1 + Math.floor(random() * (options.length - 1))) % options.length;
      try {
        const asked = fromChoice({ ...question, explanation: '', rationales: [] });
        const material = search([question.stem, ...options].join(' '), 3).map((hit) => ({
          path: hit.path,
          passages: [hit],
        }));
        const [solved] = await solve(model.askerFor(number), [asked], material);
        if (!solved) return { unusable: true };
        const chosen = asked.body.options.findIndex(({ id }) => id === solved.response);
        return {
          caught: chosen !== wrongKey,
          confirmed: solved.dispute === null,
          agreed: chosen === answer,
        };
      } catch (error) {
        if (error instanceof UnusableReply) return { unusable: true };
        throw error;
      }
    },
  );
  figure(
    'planted wrong keys caught (guessing catches 3 in 4)',
    outOf(trials, ({ caught }) => caught),
  );
  figure(
    "the book's keys chosen (guessing: 1 in 4)",
    outOf(trials, ({ agreed }) => agreed),
  );
  figure(
    "the book's keys passed without dispute",
    outOf(trials, ({ confirmed }) => confirmed),
  );
  figure(
    'unusable replies',
    outOf(trials, ({ unusable }) => unusable),
  );
}
