import { Command, InvalidArgumentError, Option } from 'commander';
import { addUsage, NO_USAGE } from '../../authoring/model/tokens.js';
import type {
  ModelSettings,
  QuizRequest,
  TokenUsage,
  WritingProgress,
  WrittenQuiz,
} from '../../authoring/request.js';
import { DIFFICULTIES, USUAL_BRIEF, type Brief } from '../../domain/brief.js';
import { printable } from '../../domain/plain-text.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import type { GenerateOptions } from '../generating.js';
import { jsonOption, seedOption, wholeNumber } from '../options.js';
import { printResult } from '../terminal.js';

const another = (value: string, earlier: string[] = []): string[] =>
  [...earlier, value.trim()].filter(Boolean);

function shares(text: string): Brief['levels'] {
  const [recall = 0, apply = 0, analyse = 0] = text.split(',').map(Number);
  if (/^\d+,\d+,\d+$/.test(text) && recall + apply + analyse > 0) return { recall, apply, analyse };
  throw new InvalidArgumentError('Give three whole numbers, such as 20,50,30.');
}

export const generateCommand = new Command('generate')
  .description('write a quiz from course files, with the configured model or from definitions')
  .argument('<file or folder>')
  .option('--count <n>', 'how many questions', wholeNumber(1, 500), 10)
  .option('--topic <topic>', 'ask only about this; repeat it for more topics', another)
  .option(
    '--kinds <kinds>',
    'with commas: single (the default), multiple, numeric, calculated, text, blanks, matching, essay',
    another,
  )
  .option('--objectives <file>', 'write to the objectives in this file, and tag each question')
  .option('--avoid <bank>', 'ask nothing that this bank asks; repeat it for more', another)
  .option(
    '--like <exam>',
    'follow the style of this exam or bank (needs a model or --prompt)',
    another,
  )
  .option('--levels <shares>', 'recall, application and analysis (default: 20,50,30)', shares)
  .option('--calculator', 'students may use a calculator')
  .addOption(
    new Option('--difficulty <level>', 'which of the good questions to keep')
      .choices(DIFFICULTIES)
      .default(USUAL_BRIEF.difficulty),
  )
  .option(
    '--language <name>',
    "the questions' language, if not that of the files (needs a model or --prompt)",
  )
  .option(
    '--instructions <text>',
    'anything else the writer should heed (needs a model or --prompt)',
  )
  .addOption(
    new Option('--prompt', 'print a prompt for your own AI assistant, and write nothing').conflicts(
      'reply',
    ),
  )
  .option('--reply <file>', "check the assistant's reply; give the same files and options again")
  .addOption(seedOption)
  .addOption(jsonOption)
  .action(generate);

async function generate(fileOrFolder: string, options: GenerateOptions): Promise<void> {
  const { asJson, readable, requestFrom } = await import('../generating.js');
  const { modelSettings } = await import('../../plumbing/model-settings.js');
  const model = options.prompt || options.reply ? null : modelSettings();
  let request = await requestFrom(fileOrFolder, options, model?.takesImages ?? false);
  let looking = NO_USAGE;
  if (model?.takesImages) {
    const { withPagesSeen } = await import('../pages.js');
    ({ request, usage: looking } = await withPagesSeen(fileOrFolder, request, {
      model,
      onProgress,
    }).finally(() => onProgress()));
  }
  if (options.prompt) {
    await (await import('../assistant.js')).printPrompts(request, options.json);
    return;
  }
  const { items, shortfall, usage } = options.reply
    ? await (await import('../assistant.js')).readReply(options.reply, request)
    : await write(request, model, looking);
  const output = options.json
    ? JSON.stringify({ items: asJson(items, request), shortfall, usage }, null, 2)
    : items.map(readable).join('\n\n');
  if (output) await printResult(output);
  if (shortfall && items.length === 0) throw new Problem('invalid', shortfall);
  if (shortfall) console.error(shortfall);
}

async function write(
  request: QuizRequest,
  model: ModelSettings | null,
  spent: TokenUsage,
): Promise<WrittenQuiz> {
  const [{ estimateTokens, writeQuiz }, { tokensOfAll }] = await Promise.all([
    import('../../authoring/write-quiz.js'),
    import('../../authoring/model/readings.js'),
  ]);
  console.error(
    model
      ? `Writing with ${model.name}. Expect about ${tokens(estimateTokens(request.count, model, tokensOfAll(request.documents)))}.`
      : 'No model is configured, so the questions are written from definitions in the files.',
  );
  const written = await writeQuiz(request, { model, onProgress }).finally(() => onProgress());
  const usage = addUsage(spent, written.usage);
  if (model) console.error(`Used ${tokens(usage)}.`);
  else if (written.shortfall) console.error('For more, give --prompt to your own AI assistant.');
  return { ...written, usage };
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
