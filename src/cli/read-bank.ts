import { readFile, stat } from 'node:fs/promises';
import { messageOf, Problem } from '../domain/problem.js';
import { type BankQuestion, readJsonl } from '../formats/jsonl.js';
import { MEGABYTE } from '../materials/file-types.js';
import { decodeText } from '../materials/readers/text.js';

const MAX_BANK_BYTES = 20 * MEGABYTE;

export async function readBank(file: string): Promise<BankQuestion[]> {
  let text: string;
  try {
    if ((await stat(file)).size > MAX_BANK_BYTES) {
      throw new Error(`Larger than the limit of ${MAX_BANK_BYTES / MEGABYTE} MB. Split the bank.`);
    }
    text = decodeText(await readFile(file));
  } catch (error) {
    throw new Problem('invalid', `Cannot read ${file}. ${messageOf(error)}`);
  }
  return readJsonl(text, file);
}
