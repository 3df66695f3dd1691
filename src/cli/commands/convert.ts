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

async function print(output: string | Uint8Array): Promise<void> {
  await pipeline([output], process.stdout).catch((error: NodeJS.ErrnoException) => {
    // A reader such as `head` has had all that it wants.
    if (error.code === 'EPIPE') return;
    throw cannot('write the bank', error);
  });
}

export const convertCommand = new Command('convert')
  .description('write a question bank in another format, and list what it leaves out')
  .argument('<bank>', 'QTI 1.2, Common Cartridge, Moodle XML, GIFT, Aiken, CSV, xlsx or JSONL')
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
    const { bytes, written, leftOut } = await writeBank(to, reading.bank);
    listOmissions(leftOut, `in writing ${label}`);
    if (written === 0) throw new Problem('invalid', `${label} can hold no question of ${file}.`);
    if (out) await writeOutput(out, [bytes]);
    const text = (): string => Buffer.from(bytes).toString();
    if (json) {
      const all = [...reading.leftOut, ...leftOut];
      const summary = { from: reading.format, written, leftOut: all };
      console.log(JSON.stringify(out ? summary : { ...summary, text: text() }, null, 2));
    } else if (out) console.log(`Wrote ${counted(written, 'question')} to ${out} as ${label}.`);
    else await print(process.stdout.isTTY ? printable(text()) : bytes);
  });
