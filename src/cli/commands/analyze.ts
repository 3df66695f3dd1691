import { createWriteStream } from 'node:fs';
import { basename, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Command } from 'commander';
import { messageOf, Problem } from '../../domain/problem.js';
import type { FileOptions } from '../../workflows/reports/analyse-file.js';
import { jsonOption, seedOption, wholeNumber } from '../options.js';

interface Options extends FileOptions {
  html?: string;
  draws?: string;
  json?: boolean;
}

export const analyzeCommand = new Command('analyze')
  .description('calibrate a file of responses, and say how far to trust each quiz and item')
  .argument('<responses>', 'CSV with student, item, and correct or choice; optionally quiz, course')
  .option('--key <file>', 'CSV with item and key, to mark choices and check them for wrong keys')
  .option('--superscore', "count each item's best attempt, not the first attempt")
  .option('--shorten <items>', 'build exams this long by three methods', wholeNumber(2, 500))
  .option('--html <file>', 'write the full report as one page')
  .option('--draws <file>', 'write the posterior draws as CSV')
  .addOption(seedOption)
  .addOption(jsonOption)
  .action(analyze);

async function analyze(path: string, options: Options): Promise<void> {
  const { html, draws, key } = options;
  const paths = [path, key, html, draws].filter((given) => given !== undefined);
  const clash = [html, draws].find(
    (output) =>
      output !== undefined &&
      paths.filter((other) => resolve(other) === resolve(output)).length > 1,
  );
  if (clash)
    throw new Problem(
      'invalid',
      `${clash} is named twice, and would be overwritten. Choose another name.`,
    );

  const { analyseFile } = await import('../../workflows/reports/analyse-file.js');
  const analysis = await analyseFile(path, options, console.error);
  for (const note of analysis.notes) console.error(note);
  if (draws !== undefined) {
    const { drawsCsv } = await import('../../workflows/reports/draws-csv.js');
    await save(draws, drawsCsv(analysis));
  }
  if (html !== undefined) {
    const { reportFile } = await import('../../web/reports/file.js');
    await save(html, [await reportFile(basename(path), analysis)]);
  }
  if (options.json) {
    const { fileJson } = await import('../../workflows/reports/file-json.js');
    console.log(JSON.stringify(fileJson(analysis), null, 2));
  } else {
    const { fileText } = await import('../../workflows/reports/file-text.js');
    console.log(fileText(analysis));
  }
}

async function save(path: string, pieces: Iterable<string>): Promise<void> {
  await pipeline(pieces, createWriteStream(path)).catch((error: unknown) => {
    throw new Problem('invalid', `Cannot write ${path}: ${messageOf(error)}`);
  });
}
