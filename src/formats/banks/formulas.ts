// Calculated questions' formulas, between our arithmetic and that of each LMS.
import { createRequire } from 'node:module';
import type * as MathJs from 'mathjs';
import { calculated } from '../../domain/kinds/calculated.js';
import { CONSTANTS, FUNCTIONS, LONGEST_FORMULA } from '../../domain/kinds/formula.js';
import { seededRandom } from '../../domain/random.js';
import type { Question } from '../../domain/question.js';
import { LeftOut } from './left-out.js';

/** How to write a function, operator or constant, with $1 and $2 for its arguments. */
export type Spellings = Record<string, string | null | undefined>;

const load = createRequire(import.meta.url);

/**
 * The formula in other spellings, by name or by name and number of arguments ("log/1"). Null is for
 * what the other side lacks. `variables` renames those.
 */
export function respelled(
  source: string,
  spellings: Spellings,
  variables = new Map<string, string>(),
): string {
  const math = load('mathjs/number') as typeof MathJs;
  const known = new Map(Object.entries(spellings));
  function handler(node: MathJs.MathNode): string | undefined {
    if (math.isConstantNode(node))
      return typeof node.value === 'number' ? String(node.value) : undefined;
    if (math.isSymbolNode(node))
      return (
        variables.get(node.name) ??
        (CONSTANTS.has(node.name) ? (known.get(node.name) ?? undefined) : undefined)
      );
    const called = math.isFunctionNode(node) || math.isOperatorNode(node) ? node : undefined;
    const name = math.isFunctionNode(node)
      ? node.fn.name
      : math.isOperatorNode(node)
        ? node.op
        : node.type;
    const args = called?.args ?? [];
    const spelling = known.get(`${name}/${args.length}`) ?? known.get(name);
    if (spelling === null)
      throw new LeftOut(`Its formula has “${called ? name : '?'}”, which the file cannot hold.`);
    if (spelling === undefined) return undefined;
    const written = args.map(write);
    // A spelling that repeats its arguments would double at each depth.
    if (written.join('').length > 10 * LONGEST_FORMULA)
      throw new LeftOut('Its formula is too long.');
    return spelling.replace(/\$(\d)/g, (_, number: string) => written[Number(number) - 1] ?? '');
  }
  const write = (node: MathJs.MathNode): string => node.toString({ handler, implicit: 'show' });
  const unreadable = new LeftOut(`Its formula, “${source.slice(0, 60)}”, cannot be read.`);
  if (source.length > LONGEST_FORMULA || source.trim() === '') throw unreadable;
  try {
    return write(math.parse(source));
  } catch (error) {
    throw error instanceof LeftOut ? error : unreadable;
  }
}

/** A name that a variable may have here, for each that a file gives. */
export function variableNames(given: string[]): Map<string, string> {
  const fits = (name: string): boolean =>
    /^[A-Za-z]\w{0,19}$/.test(name) &&
    !FUNCTIONS.has(name) &&
    !CONSTANTS.has(name) &&
    !/^(mod|to|in|and|x?or|not|end|true|false|null)$/.test(name);
  return new Map(given.map((name, at) => [name, fits(name) ? name : `var_${at + 1}`]));
}

/** Text that shows each variable between an LMS's brackets. The same brackets as text get a space. */
export function withBrackets(text: string, names: string[], [open, close]: string): string {
  return text.replace(
    /\{\{(\w+)\}\}|([{[])(\w+)([}\]])/g,
    (whole, shown?: string, before?: string, name = '') => {
      if (shown) return names.includes(shown) ? `${open}${shown}${close}` : whole;
      return before === open && names.includes(name as string)
        ? `${open} ${whole.slice(1)}`
        : whole;
    },
  );
}

const SETS = 50;

/** An LMS draws from sets of numbers that the file must bring. These meet the constraints. */
export function numberSets(question: Question): Record<string, number>[] {
  const random = seededRandom(1);
  return Array.from(
    { length: SETS },
    () => calculated.deal(question as Question<'calculated'>, random, false).values!,
  );
}

export const CONSTRAINTS_NOT_HELD = `The file has ${SETS} sets of numbers that meet its constraints, but not the constraints.`;
