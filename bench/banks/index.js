// What ten times the questions cost to write and to read in each format, in CPU time.
import assert from 'node:assert/strict';
import { BANK_FORMATS } from '#itemwise/domain/bank';
import { readBank } from '#itemwise/formats/banks/read';
import { writeBank } from '#itemwise/formats/banks/write';
import { asQuestion, SAMPLE } from '../../tests/import-export/formats/banks.js';
import { cpuSeconds } from '../cpu.js';

const [FEW, MANY] = [1000, 10_000];
const ROUNDS = 3;

const bankOf = (count) => ({
  ...SAMPLE,
  items: Array.from({ length: count }, (_, id) => {
    const item = SAMPLE.items[id % SAMPLE.items.length];
    return asQuestion({ ...item, id, stem: `Case ${id}: ${item.stem}` });
  }),
});

/** A small bank is run ten times over, or its quickest round would be one with no garbage collection. */
async function timed(repeats, work) {
  const start = process.cpuUsage();
  let result;
  for (let done = 0; done < repeats; done++) result = await work();
  return [result, cpuSeconds(process.cpuUsage(start)) / repeats];
}

async function seconds(format, count) {
  const bank = bankOf(count);
  const least = { write: Infinity, read: Infinity };
  for (let round = 0; round < ROUNDS; round++) {
    const [{ files, written }, write] = await timed(MANY / count, () => writeBank(format, bank));
    const name = `bank.${BANK_FORMATS[format].extension}`;
    const [reading, read] = await timed(MANY / count, () => readBank(name, files[0]));
    assert.equal(reading.bank.items.length, written);
    Object.assign(least, { write: Math.min(least.write, write), read: Math.min(least.read, read) });
  }
  return least;
}

export async function run(figure, args) {
  for (const format of args.length > 0 ? args : Object.keys(BANK_FORMATS)) {
    // The larger goes first, so that the smaller does not pay for warming up.
    const many = await seconds(format, MANY);
    const few = await seconds(format, FEW);
    for (const way of ['read', 'write']) {
      figure(`${format}, ${way} ${MANY.toLocaleString('en')} questions`, many[way], { unit: ' s' });
      figure(`${format}, ${way} ten times as many`, many[way] / few[way], {
        atMost: 12,
        unit: 'x',
      });
    }
  }
}
