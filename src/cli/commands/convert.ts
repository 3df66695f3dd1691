import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { Command, Option } from 'commander';
import { BANK_FORMATS, type BankFormat } from '../../domain/bank.js';
import { printable } from '../../domain/plain-text.js';
import { Problem } from '../../domain/problem.js';
import { counted } from '../../domain/wording.js';
import { cannot, writeOutput } from '../files.js';
import { jsonOption } from '../options.js';

interface ConvertOptions {
  to: BankFormat;
  out?: string;
  json?: boolean;
}

async function isSameFile(one: string, other: string): Promise<boolean> {
  const [first, second] = await Promise.all(
    [one, other].map((file) => stat(file).catch(() => null)),
  );
  return Boolean(first?.isFile() && first.ino === second?.ino && first.dev === second.dev);
}

/** Later files are bank-2.xml and so on. Nobody named those, so none may be there already. */
async function writeFiles(out: string, files: Uint8Array[]): Promise<string[]> {
  const paths = files.map((_, at) => (at === 0 ? out : out.replace(/(\.\w+)?$/, `-${at + 1}$1`)));
  const taken = paths.slice(1).find((path) => existsSync(path));
  if (taken)
    throw new Problem(
      'invalid',
      `It takes ${files.length} files, and would overwrite ${taken}. Choose another name.`,
    );
  for (const [at, path] of paths.entries()) await writeOutput(path, [files[at]!]);
  return paths;
}

async function print(output: string | Uint8Array): Promise<void> {
  await pipeline([output], process.stdout).catch((error: NodeJS.ErrnoException) => {
    // A reader such as `head` has had all that it wants.
    if (error.code === 'EPIPE') return;
    throw cannot('write the bank', error);
  });
}

export const convertCommand = new Command('convert')
  .description('write a question bank in another format, and list what it leaves out')
  .argument(
    '<bank>',
    'QTI, Common Cartridge, Moodle XML, GIFT, Aiken, CSV, xlsx, JSONL, Word or text',
  )
  .addOption(
    new Option('--to <format>', 'the format to write')
      .choices(Object.keys(BANK_FORMATS))
      .makeOptionMandatory(),
  )
  .option('--out <file>', 'where to write it, instead of to standard output')
  .addOption(jsonOption)
  .action(async (file: string, { to, out, json }: ConvertOptions) => {
    const { label } = BANK_FORMATS[to];
    const binary = to === 'qti' || to === 'xlsx';
    if (!out && binary && (json || process.stdout.isTTY)) {
      throw new Problem('invalid', `${label} is not text. Add --out <file>.`);
    }
    if (out && (await isSameFile(file, out))) {
      throw new Problem('invalid', `--out would overwrite ${file}. Choose another name.`);
    }
    const { listOmissions, readBankFile } = await import('../read-bank.js');
    const { writeBank } = await import('../../formats/banks/write.js');
    const reading = await readBankFile(file);
    const { files, written, leftOut } = await writeBank(to, reading.bank);
    listOmissions(leftOut, `in writing ${label}`);
    if (written === 0) throw new Problem('invalid', `${label} can hold no question of ${file}.`);
    if (!out && files.length > 1) {
      throw new Problem(
        'invalid',
        `It takes ${files.length} files to stay small enough to import. Add --out <file>.`,
      );
    }
    const paths = out ? await writeFiles(out, files) : [];
    const bytes = files[0]!;
    const text = (): string => Buffer.from(bytes).toString();
    if (json) {
      const all = [...reading.leftOut, ...leftOut];
      const summary = { from: reading.format, written, leftOut: all };
      console.log(
        JSON.stringify(out ? { ...summary, files: paths } : { ...summary, text: text() }, null, 2),
      );
    } else if (out)
      console.log(`Wrote ${counted(written, 'question')} to ${paths.join(', ')} as ${label}.`);
    else await print(process.stdout.isTTY ? printable(text()) : bytes);
  });
