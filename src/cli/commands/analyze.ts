import { basename, resolve } from 'node:path';
import { Command } from 'commander';
import { Problem } from '../../domain/problem.js';
import type { Sheet } from '../../formats/past-results/roles.js';
import type { TableFile } from '../../formats/tables/scan.js';
import { readInput, writeOutput } from '../files.js';
import { jsonOption, seedOption, wholeNumber } from '../options.js';

interface Options {
  key?: string;
  column?: string[];
  row?: string[];
  seed: number;
  superscore?: boolean;
  shorten?: number;
  dryRun?: boolean;
  matrix?: string;
  keepIds?: boolean;
  html?: string;
  draws?: string;
  json?: boolean;
}

const more = (one: string, earlier: string[] = []): string[] => [...earlier, one];

export const analyzeCommand = new Command('analyze')
  .description('calibrate a file of responses, and say how far to trust each quiz and item')
  .argument(
    '<responses>',
    'CSV, TSV or xlsx: an LMS’s or scanner’s export, a row for each student, or a row for each response',
  )
  .option('--key <file>', 'a table of item and key, to mark choices and check them for wrong keys')
  .option(
    '--column <column=role>',
    'correct a column’s role, as in "Quiz 1=ignore" or B=name',
    more,
  )
  .option('--row <rows=role>', 'correct a row’s role, as in 2=key or 31-33=ignore', more)
  .option('--superscore', "count each item's best attempt, not the first attempt")
  .option('--shorten <items>', 'build exams this long by three methods', wholeNumber(2, 500))
  .option('--html <file>', 'write the full report as one page')
  .option('--draws <file>', 'write the posterior draws as CSV')
  .option('--matrix <file>', 'write the response matrix as CSV, with pseudonyms')
  .option('--keep-ids', "put the file's own student ids in the matrix")
  .option('--dry-run', 'say what was understood of the file, and analyse nothing')
  .addOption(seedOption)
  .addOption(jsonOption)
  .action(analyze);

async function analyze(path: string, options: Options): Promise<void> {
  const { html, draws, key, matrix, superscore = false } = options;
  checkOptions(path, options);
  const { readFileAnswers, notesOn, summaryOf } =
    await import('../../workflows/past-results/read-file.js');
  const { rolesOf, describeRoles } = await import('../../workflows/past-results/shown-sheet.js');
  const { chosenRoles } = await import('../roles.js');
  const roles = chosenRoles(options.column ?? [], options.row ?? []);
  const files = {
    responses: await tableAt(path),
    key: key === undefined ? undefined : await tableAt(key),
  };
  const seen: { sheet?: Sheet } = {};
  const oneLine = (line: string): string => line.replace(/[\s\p{Cc}]+/gu, ' ');
  const roleLines = (): string[] => (seen.sheet ? describeRoles(seen.sheet).map(oneLine) : []);
  const read = await readFileAnswers(
    { ...files, superscore, roles },
    (sheet) => (seen.sheet = sheet),
  ).catch((error: unknown) => {
    if (!(error instanceof Problem) || !(seen.sheet || error.message.includes('no heading row')))
      throw error;
    const hint =
      'To say what a column or row is, use --column <heading or letter>=<role> or --row <number>=<role>.';
    throw new Problem(error.kind, [error.message, ...roleLines(), hint].join('\n'));
  });
  const { answers, understood } = read.file;
  const said = [summaryOf(understood), ...notesOn(understood)].map(oneLine);
  if (!options.dryRun) console.error(said.join('\n'));
  else if (!options.json) console.log([...said, ...roleLines()].join('\n'));
  else
    console.log(JSON.stringify({ understood, roles: seen.sheet && rolesOf(seen.sheet) }, null, 2));
  if (matrix !== undefined) {
    const { matrixCsv } = await import('../../formats/past-results/matrix.js');
    const ids = options.keepIds ? read.takers.map(({ id }) => id) : undefined;
    const headings = answers.items.map(({ id }) => id);
    await writeOutput(matrix, matrixCsv(answers, headings, ids));
  }
  if (options.dryRun) return;

  console.error('Fitting the model.');
  const { fitFile } = await import('../../workflows/past-results/fit-file.js');
  const analysis = await fitFile(read, options);
  if (draws !== undefined) {
    const { drawsCsv } = await import('../../workflows/past-results/draws-csv.js');
    await writeOutput(draws, drawsCsv(analysis));
  }
  if (html !== undefined) {
    const { reportFile } = await import('../../web/past-results/file.js');
    await writeOutput(html, [await reportFile(basename(path), analysis)]);
  }
  if (options.json) {
    const { fileJson } = await import('../../workflows/past-results/file-json.js');
    console.log(JSON.stringify(fileJson(analysis), null, 2));
  } else {
    const { fileText } = await import('../../workflows/past-results/file-text.js');
    console.log(fileText(analysis));
  }
}

function checkOptions(path: string, { key, html, draws, matrix, keepIds, dryRun }: Options): void {
  const outputs = [html, draws, matrix].filter((given) => given !== undefined);
  const paths = [path, key ?? path, ...outputs].map((given) => resolve(given));
  const clash = outputs.find((one) => paths.filter((other) => other === resolve(one)).length > 1);
  if (clash) {
    throw new Problem(
      'invalid',
      `${clash} is named twice, and would be overwritten. Choose another name.`,
    );
  }
  if (keepIds && !matrix) throw new Problem('invalid', '--keep-ids needs --matrix <file>.');
  if (dryRun && (html ?? draws)) {
    throw new Problem('invalid', '--dry-run fits nothing, so it cannot write --html or --draws.');
  }
}

async function tableAt(path: string): Promise<TableFile> {
  const { MOST_TABLE_MEGABYTES } = await import('../../formats/tables/scan.js');
  return { name: path, bytes: await readInput(path, MOST_TABLE_MEGABYTES) };
}
