import { InvalidArgumentError, Option } from 'commander';

/** A parser for an option that takes a whole number in a range. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export const jsonOption = new Option('--json', 'print only JSON');

export const seedOption = new Option('--seed <n>', 'the same seed gives the same result')
  .argParser(wholeNumber(0, 2 ** 32 - 1))
  .default(1);
