import { MAX_BANK_BYTES, type Omission } from '../domain/bank.js';
import { Problem } from '../domain/problem.js';
import { counted } from '../domain/wording.js';
import { type BankReading, readBank } from '../formats/banks/read.js';
import { readInput } from './files.js';

/** Lists on stderr the questions left out, then those that changed, each under its reason. */
export function listOmissions(leftOut: Omission[], where: string): void {
  for (const kept of [false, true]) {
    const byReason = new Map<string, string[]>();
    for (const { name, place, reason } of leftOut.filter((one) => one.kept === kept)) {
      if (!byReason.has(reason)) byReason.set(reason, []);
      byReason.get(reason)!.push(`    ${name} (${place})`);
    }
    if (byReason.size === 0) continue;
    const count = counted(new Set([...byReason.values()].flat()).size, 'question');
    const lines = [...byReason].flatMap(([reason, names]) => [`  ${reason}`, ...names]);
    console.error(`${kept ? 'Changed' : 'Left out'} ${count} ${where}:`);
    console.error(lines.join('\n'));
  }
}

/** Reads a bank that has at least one usable question, and lists what it leaves out. */
export async function readBankFile(file: string): Promise<BankReading> {
  const reading = await readBank(file, await readInput(file, MAX_BANK_BYTES / 2 ** 20));
  listOmissions(reading.leftOut, `in reading ${file}`);
  if (reading.bank.items.length > 0) return reading;
  throw new Problem('invalid', `${file} holds no question that Itemwise can use.`);
}
