// The arithmetic of calculated questions. mathjs parses it, and only what is listed here may run.
import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import type * as MathJs from 'mathjs';
import { messageOf, Problem } from '../problem.js';

export const LONGEST_FORMULA = 500;
const MOST_NODES = 200;

const OPERATORS = new Set('+ - * / ^ % mod ! < <= > >= == != and or not'.split(' '));
/** Each takes a bounded time, whatever its arguments. */
export const FUNCTIONS = new Set(
  `abs sqrt cbrt exp log log10 log2 pow round floor ceil min max sign factorial
   sin cos tan asin acos atan atan2 sinh cosh tanh`.split(/\s+/),
);
export const CONSTANTS = new Set(['pi', 'e']);
const PLAIN_NODES = new Set(['ParenthesisNode', 'ConditionalNode', 'RelationalNode']);

/** Loaded on first use, since it is slow to load and most commands never need it. */
let library: typeof MathJs | undefined;
export const loadMathjs = (): typeof MathJs =>
  (library ??= createRequire(import.meta.url)('mathjs/number') as typeof MathJs);

export interface Formula {
  variables: string[];
  /** NaN where it has no value. A comparison gives 1 or 0. */
  evaluate(values: Record<string, number>): number;
}

function parse(source: string): Formula {
  const math = loadMathjs();
  const tree = math.parse(source);
  const nodes = tree.filter(() => true);
  if (nodes.length > MOST_NODES) throw new Error('It has too many parts');
  const called = new Set<unknown>(nodes.filter(math.isFunctionNode).map(({ fn }) => fn));
  const variables = new Set<string>();
  for (const node of nodes) {
    if (math.isSymbolNode(node)) {
      if (!called.has(node)) variables.add(node.name);
      continue;
    }
    const allowed =
      PLAIN_NODES.has(node.type) ||
      (math.isConstantNode(node) && typeof node.value === 'number') ||
      (math.isOperatorNode(node) && OPERATORS.has(node.op)) ||
      (math.isFunctionNode(node) && math.isSymbolNode(node.fn) && FUNCTIONS.has(node.fn.name));
    if (!allowed) throw new Error(`“${node.toString()}” is not arithmetic that Itemwise knows`);
  }
  const compiled = tree.compile();
  return {
    variables: [...variables],
    evaluate(values) {
      try {
        return Number(compiled.evaluate(new Map(Object.entries(values))));
      } catch {
        return NaN;
      }
    },
  };
}

const parsed = new LRUCache<string, Formula>({ max: 5000, memoMethod: parse });

export function formulaOf(source: string): Formula {
  if (source.length > LONGEST_FORMULA)
    throw new Problem('invalid', `A formula has at most ${LONGEST_FORMULA} characters.`);
  try {
    return parsed.memo(source);
  } catch (error) {
    throw new Problem('invalid', `The formula “${source}” cannot be read. ${messageOf(error)}.`);
  }
}
