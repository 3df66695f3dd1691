import { MAX_BANK_BYTES, type Omission } from '../domain/bank.js';
import { groupBy } from '../domain/grouping.js';
import { Problem } from '../domain/problem.js';
import { MEGABYTE } from '../domain/sizes.js';
import { counted } from '../domain/wording.js';
import { type BankReading, readBank } from '../formats/banks/read.js';
import { readInput } from './files.js';

const lineOf = ({ name, place }: Omission): string => `    ${name} (${place})`;

/** Lists on stderr the questions left out, then those that changed, each under its reason. */
export function listOmissions(leftOut: Omission[], where: string): void {
  for (const kept of [false, true]) {
    const alike = leftOut.filter((one) => one.kept === kept);
    if (alike.length === 0) continue;
    const count = counted(new Set(alike.map(lineOf)).size, 'question');
    const lines = [...groupBy(alike, ({ reason }) => reason)].flatMap(([reason, omissions]) => [
      `  ${reason}`,
      ...omissions.map(lineOf),
    ]);
    console.error(`${kept ? 'Changed' : 'Left out'} ${count} ${where}:`);
    console.error(lines.join('\n'));
  }
}

/** Reads a bank that has at least one usable question, and lists what it leaves out. */
export async function readBankFile(file: string): Promise<BankReading> {
  const reading = await readBank(file, await readInput(file, MAX_BANK_BYTES / MEGABYTE), {
    repeatsStay: true,
  });
  listOmissions(reading.leftOut, `in reading ${file}`);
  if (reading.bank.items.length > 0) return reading;
  throw new Problem('invalid', `${file} holds no question that Itemwise can use.`);
}
