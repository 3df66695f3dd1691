// The tests of TeX's conditionals. Each gives undefined where only running TeX would tell.
import type { Macros } from './macros.js';
import { Tokens } from './tokens.js';

export type Verdict = boolean | undefined;

/** Commands that take their branches as arguments, and so have no \fi. */
const WITH_ARGUMENTS =
  /^\\(ifthenelse|if(toggle|bool|boolexpr|def|undef|csdef|csundef|strequal|strempty|blank|defempty|defstring|numcomp|numequal|numgreater|numless)|IfFileExists|@if(undefined|classloaded|packageloaded))$/;

export const takesBranches = (token: string): boolean => WITH_ARGUMENTS.test(token);

export const isConditional = (token: string): boolean =>
  token.startsWith('\\if') && token !== '\\iff' && !takesBranches(token);

/** A whole number, written out or held by a macro or a counter. */
export function readInteger(tokens: Tokens, macros: Macros): number | undefined {
  const sign = tokens.accept('-') ? -1 : 1;
  for (let token = tokens.take(); token !== undefined; token = tokens.take()) {
    if (/^\d+$/.test(token)) return sign * Number(token);
    if (token === '\\value') {
      const value = macros.counters.get(tokens.name());
      return value === undefined ? value : sign * value;
    }
    if (macros.isMacro(token)) macros.expand(token, tokens);
    else return void tokens.putBack([token]);
  }
  return undefined;
}

function compared(tokens: Tokens, macros: Macros): Verdict {
  const left = readInteger(tokens, macros);
  const relation = ['<', '=', '>'].findIndex((sign) => tokens.accept(sign));
  const right = relation < 0 ? undefined : readInteger(tokens, macros);
  if (left === undefined || right === undefined) return undefined;
  return Math.sign(left - right) === relation - 1;
}

/** A name that no file here defines may be defined on TeX's command line, as answers often are. */
const isDefined = (name: string, macros: Macros): Verdict => macros.isMacro(name) || undefined;

/** Reads the test of a conditional that ends in \fi. */
export function primitiveTest(command: string, tokens: Tokens, macros: Macros): Verdict {
  if (command === '\\ifnum') return compared(tokens, macros);
  if (command === '\\ifdefined') return isDefined(tokens.take() ?? '', macros);
  if (command === '\\ifodd') {
    const number = readInteger(tokens, macros);
    return number === undefined ? number : number % 2 !== 0;
  }
  if (command === '\\ifx') {
    const names = [tokens.take() ?? '', tokens.take() ?? ''];
    const [left, right] = names.map((name) => macros.meaningOf(name));
    if (names.some((name) => /^\\@?undefined$/.test(name))) {
      return (left ?? right) === undefined ? undefined : false;
    }
    return left === undefined || right === undefined ? undefined : left === right;
  }
  return macros.switches.get(command.slice('\\if'.length));
}

function textOf(tokens: Tokens, macros: Macros): string | undefined {
  const text = macros.expanded(tokens.argument()).join('');
  return text.includes('\\') ? undefined : text;
}

function sameText(tokens: Tokens, macros: Macros): Verdict {
  const [left, right] = [textOf(tokens, macros), textOf(tokens, macros)];
  return left === undefined || right === undefined ? undefined : left === right;
}

const not = (verdict: Verdict): Verdict => (verdict === undefined ? verdict : !verdict);

/** The ifthen package's tests, which it joins from left to right. */
function ifThen(tokens: Tokens, macros: Macros): Verdict {
  const one = (): Verdict => {
    if (tokens.accept('\\not') || tokens.accept('\\NOT')) return not(one());
    if (tokens.accept('\\equal')) return sameText(tokens, macros);
    if (tokens.accept('\\boolean')) return macros.switches.get(tokens.name());
    if (tokens.accept('\\isundefined')) return not(isDefined(tokens.name(), macros));
    return compared(tokens, macros);
  };
  let verdict = one();
  for (let joint = tokens.take(); joint !== undefined; joint = tokens.take()) {
    const other = /^\\(and|or)$/i.test(joint) ? one() : undefined;
    if (verdict === undefined || other === undefined) return undefined;
    verdict = /and/i.test(joint) ? verdict && other : verdict || other;
  }
  return verdict;
}

/** Reads the test of a command whose next two arguments are its branches. */
export function argumentTest(command: string, tokens: Tokens, macros: Macros): Verdict {
  const name = command.slice('\\if'.length);
  if (name === 'thenelse') return ifThen(new Tokens(tokens.argument(), macros.budget), macros);
  if (name === 'strequal' || name === 'defstring') return sameText(tokens, macros);
  if (/^num/.test(name)) {
    const relation = { numequal: '=', numgreater: '>', numless: '<' }[name];
    const test = [...tokens.argument(), relation ?? tokens.name(), ...tokens.argument()];
    return compared(new Tokens(test, macros.budget), macros);
  }
  const subject = tokens.name();
  if (name === 'toggle' || name === 'bool') return macros.switches.get(subject);
  if (name === 'strempty' || name === 'blank') return subject === '';
  if (name === 'def') return isDefined(subject, macros);
  return name === 'undef' ? not(isDefined(subject, macros)) : undefined;
}

/** Takes the branches up to the matching \fi, each with the token that began it. */
export function readBranches(tokens: Tokens, macros: Macros): string[][] | undefined {
  const branches: string[][] = [['']];
  let depth = 0;
  let before = '';
  for (let token = tokens.next(); token !== undefined; token = tokens.next()) {
    if (depth === 0 && token === '\\fi') return branches;
    if (depth === 0 && (token === '\\else' || token === '\\or')) branches.push([]);
    branches.at(-1)!.push(token);
    const isNamed = /^\\(newif|let|def)$/.test(before) || macros.isMacro(token);
    depth += Number(isConditional(token) && !isNamed) - Number(token === '\\fi');
    if (token !== ' ') before = token;
  }
  // With no \fi, this was a package's command and not a conditional.
  tokens.putBack(branches.flat().slice(1));
  return undefined;
}
