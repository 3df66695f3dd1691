import { basename, resolve } from 'node:path';
import { Command, Option } from 'commander';
import type { QuizRequest, TokenUsage, WritingProgress } from '../../authoring/request.js';
import type { ChoiceDraft } from '../../domain/choice-question.js';
import { printable } from '../../domain/plain-text.js';
import { Problem } from '../../domain/problem.js';
import { counted, optionLetter } from '../../domain/wording.js';
import { jsonOption, seedOption, wholeNumber } from '../options.js';
import { printResult } from '../terminal.js';

type Options = Pick<QuizRequest, 'count' | 'seed' | 'difficulty'> & {
  topic?: string[];
  language?: string;
  instructions?: string;
  json?: boolean;
};

export const generateCommand = new Command('generate')
  .description('write a quiz from course files, with the configured model or from definitions')
  .argument('<file or folder>')
  .option('--count <n>', 'how many questions', wholeNumber(1, 500), 10)
  .option(
    '--topic <topic>',
    'ask only about this; repeat it for more topics',
    (topic: string, earlier: string[] = []) => [...earlier, topic.trim()].filter(Boolean),
  )
  .addOption(
    new Option('--difficulty <level>', 'which of the good questions to keep')
      .choices(['easier', 'mixed', 'hardest'])
      .default('hardest'),
  )
  .option('--language <name>', "the questions' language, if not that of the files (needs a model)")
  .option('--instructions <text>', 'anything else the writer should heed (needs a model)')
  .addOption(seedOption)
  .addOption(jsonOption)
  .action(generate);

async function generate(fileOrFolder: string, options: Options): Promise<void> {
  const { modelSettings } = await import('../../plumbing/model-settings.js');
  const { readMaterials } = await import('../read-materials.js');
  const model = modelSettings();
  const [documents, { estimateTokens, writeQuiz }] = await Promise.all([
    readMaterials(fileOrFolder),
    import('../../authoring/write-quiz.js'),
  ]);
  const { count, seed, difficulty, topic = [], language = '', instructions = '' } = options;
  const request: QuizRequest = {
    courseTitle: basename(resolve(fileOrFolder)),
    documents,
    count,
    seed,
    topics: topic,
    difficulty,
    language,
    instructions,
    existing: [],
    rejected: [],
  };
  console.error(
    model
      ? `Writing with ${model.name}. Expect about ${tokens(estimateTokens(count, model))}.`
      : 'No model is configured, so the questions are written from definitions in the files.',
  );

  const { items, shortfall, usage } = await writeQuiz(request, { model, onProgress }).finally(() =>
    onProgress(),
  );
  const numbered = items.map((item, at) => ({ id: `q${at + 1}`, ...item }));
  const output = options.json
    ? JSON.stringify({ items: numbered, shortfall, usage }, null, 2)
    : items.map(readable).join('\n\n');
  if (output) await printResult(output);
  if (model) console.error(`Used ${tokens(usage)}.`);
  if (shortfall && items.length === 0) throw new Problem('invalid', shortfall);
  if (shortfall) console.error(shortfall);
}

/** A terminal gets one line that changes, and a log a line for each step. */
function onProgress(progress?: WritingProgress): void {
  const line = progress ? `${Math.round(100 * progress.done)}% ${progress.message}` : '';
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${printable(line)}`);
  else if (line) console.error(line);
}

function tokens({ input, cachedInput, output }: TokenUsage): string {
  const cached = cachedInput > 0 ? ` (${cachedInput.toLocaleString('en')} cached)` : '';
  return `${counted(input, 'input token')}${cached} and ${counted(output, 'output token')}`;
}

function readable(item: ChoiceDraft, position: number): string {
  const { stem, options, answer, explanation, source, verdicts } = item;
  const lines = [
    `${position + 1}. ${stem}`,
    ...options.map((option, at) => `${at === answer ? '*' : ' '} ${optionLetter(at)}. ${option}`),
    `Why: ${explanation}`,
    ...(source ? [`Source: ${source.path}, ${source.locator}: “${source.quote}”`] : []),
    ...verdicts.filter(({ passed }) => !passed).map(({ message }) => `Check: ${message}`),
  ];
  // Text from files and models must not be able to steer the terminal.
  return lines
    .join('\n')
    .replaceAll('\n', '\n   ')
    .replace(/(?![\n\t])\p{Cc}/gu, '');
}
