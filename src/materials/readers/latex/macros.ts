import { MARKS } from '../../passages/marks.js';
import { isBuiltIn } from './commands.js';
import {
  argumentTest,
  isConditional,
  primitiveTest,
  readBranches,
  readInteger,
  takesBranches,
  type Verdict,
} from './conditions.js';
import { type Budget, Tokens } from './tokens.js';

interface Macro {
  parameters: number;
  /** The first argument's value when it is left out, if it may be. */
  fallback?: string[];
  body: string[];
  /** Defined under a condition that could not be decided. */
  doubtful?: boolean;
}

const DEFINES = /^\\((re)?new|provide|DeclareRobust)(command|environment)$/i;
const DEFINES_BY_SPEC = /^\\(New|Renew|Provide|Declare)Document(Command|Environment)$/;

/** The author's own commands, environments, switches and counters. */
export class Macros {
  private readonly macros = new Map<string, Macro>();
  private inDoubt = false;
  isExam = false;
  readonly budget: Budget = { spent: 0 };
  readonly switches = new Map<string, Verdict>([
    ['true', true],
    ['false', false],
    ['mmode', false],
    ['printanswers', false],
  ]);
  readonly counters = new Map<string, number | undefined>();
  /** Whether each environment that can be switched off is printed. */
  readonly printed = new Map<string, Verdict>();
  /** The printed names of environments made with `\newtheorem`. */
  readonly theorems = new Map<string, string[]>();

  isMacro(name: string): boolean {
    return this.meaningOf(name) !== undefined;
  }

  meaningOf(name: string): string | undefined {
    const macro = this.macros.get(name);
    if (macro) return macro.doubtful ? undefined : macro.body.join('');
    return /^\\@?empty$/.test(name) ? '' : undefined;
  }

  /** Acts on a definition, a conditional or a macro. False if `command` is none of them. */
  expand(command: string, tokens: Tokens): boolean {
    const macro = this.macros.get(command);
    if (!macro) {
      return (
        this.define(command, tokens) || this.assign(command, tokens) || this.branch(command, tokens)
      );
    }
    if (macro.parameters > 0) tokens.skipModifiers();
    const values = Array.from({ length: macro.parameters }, (_, position) =>
      position === 0 && macro.fallback ? (tokens.optional() ?? macro.fallback) : tokens.argument(),
    );
    if (macro.doubtful && command.startsWith('\\begin ')) {
      tokens.environmentBody(command.slice('\\begin '.length));
    }
    for (const token of (macro.doubtful ? [MARKS.branch] : macro.body).toReversed()) {
      const value = /^#\d/.test(token) ? (values[Number(token[1]) - 1] ?? []) : undefined;
      tokens.putBack(value ?? [token.replace(/^##/, '#')]);
    }
    return true;
  }

  expanded(source: string[]): string[] {
    const tokens = new Tokens(source, this.budget);
    const result: string[] = [];
    for (let token = tokens.next(); token !== undefined; token = tokens.next()) {
      if (!token.startsWith('\\') || !this.expand(token, tokens)) result.push(token);
    }
    return result;
  }

  private define(command: string, tokens: Tokens): boolean {
    if (DEFINES.test(command) || DEFINES_BY_SPEC.test(command)) {
      tokens.skipModifiers();
      const name = tokens.name();
      const spec = DEFINES.test(command) ? undefined : tokens.name().replaceAll(' ', '');
      const parameters = Math.min(9, spec?.length ?? (Number(tokens.optional()?.join('')) || 0));
      const macro = { parameters, fallback: tokens.optional(), body: tokens.argument() };
      const end = /environment$/i.test(command) && { parameters: 0, body: tokens.argument() };
      if (/[^m]/.test(spec ?? '') || (/provide/i.test(command) && this.macros.has(name)))
        return true;
      if (!end) this.set(name, macro);
      else if (this.set(`\\begin ${name}`, macro)) this.set(`\\end ${name}`, end);
    } else if (command === '\\NewEnviron') {
      const name = tokens.name();
      const [count, body] = [tokens.optional(), this.expanded(tokens.argument())];
      const isPrinted = body.includes('\\BODY');
      this.printed.set(
        name,
        this.known(count || body.includes(MARKS.branch) ? undefined : isPrinted),
      );
    } else if (/^\\[gex]?def$/.test(command)) {
      const name = tokens.name();
      const parameters = tokens.until('{').filter((token) => token.startsWith('#')).length;
      this.set(name, { parameters, body: tokens.until('}') });
    } else if (command === '\\let') {
      const name = tokens.name();
      tokens.accept('=');
      const original = tokens.name();
      if (isConditional(name))
        this.switches.set(name.slice(3), this.known(this.switches.get(original.slice(3))));
      else this.set(name, this.macros.get(original) ?? { parameters: 0, body: [original] });
    } else if (command === '\\DeclareMathOperator') {
      tokens.skipModifiers();
      const name = tokens.name();
      this.set(name, { parameters: 0, body: ['\\operatorname', '{', ...tokens.argument(), '}'] });
    } else if (command === '\\DeclareSIUnit') {
      tokens.optional();
      this.set(tokens.name(), { parameters: 0, body: tokens.argument() });
    } else if (command === '\\newtheorem') {
      tokens.skipModifiers();
      const name = tokens.name();
      tokens.optional();
      this.theorems.set(name, tokens.argument());
      tokens.optional();
    } else return false;
    return true;
  }

  /** Restyling `\section` or `\emph` changes how they look, never what they mean. */
  private set(name: string, macro: Macro): boolean {
    if (isBuiltIn(name) || macro.body.includes(name)) return false;
    // A body made of TeX's internals cannot be followed, so the command stays unknown.
    if (macro.body.some((token) => /^\\.*@|^\\csname/.test(token))) return false;
    this.macros.set(name, this.inDoubt ? { ...macro, doubtful: true } : macro);
    return true;
  }

  private known<Value>(value: Value): Value | undefined {
    return this.inDoubt ? undefined : value;
  }

  private assign(command: string, tokens: Tokens): boolean {
    const turn = (name: string, on: boolean): unknown => this.switches.set(name, this.known(on));
    const [, name = '', value] = /^\\(.+)(true|false)$/.exec(command) ?? [];
    if (name === 'toggle' || name === 'bool') turn(tokens.name(), value === 'true');
    else if (value && !isConditional(command)) turn(name, value === 'true');
    else if (command === '\\newif') turn(tokens.name().slice(3), false);
    else if (/^\\new(toggle|bool|boolean)$/.test(command)) turn(tokens.name(), false);
    else if (/^\\set(toggle|bool|boolean)$/.test(command))
      turn(tokens.name(), /true/i.test(tokens.name()));
    else if (/^\\(no)?printanswers$/.test(command)) turn('printanswers', !command.includes('no'));
    else if (/^\\(in|ex)clude(comment|version)$/.test(command)) {
      this.printed.set(tokens.name(), this.known(command.startsWith('\\in')));
    } else if (/^\\(new|set|addto|(ref)?step)counter$/.test(command)) {
      const counter = tokens.name();
      const step = /set|addto/.test(command)
        ? readInteger(new Tokens(tokens.argument(), this.budget), this)
        : Number(command.includes('step'));
      // A counter that another one resets cannot be followed.
      const isTied = command === '\\newcounter' && tokens.optional() !== undefined;
      const start = /new|set/.test(command) ? 0 : this.counters.get(counter);
      if (isTied || (command !== '\\newcounter' && !this.counters.has(counter))) return true;
      this.counters.set(
        counter,
        this.known(start === undefined || step === undefined ? undefined : start + step),
      );
    } else return false;
    return true;
  }

  private branch(command: string, tokens: Tokens): boolean {
    if (takesBranches(command)) {
      const verdict = argumentTest(command, tokens, this);
      const [yes, no] = [tokens.argument(), tokens.argument()];
      if (verdict === undefined) this.leaveOut([...yes, ...no], tokens);
      else tokens.putBack(verdict ? yes : no);
      return true;
    }
    const negated = command === '\\unless';
    const test = negated ? (tokens.take() ?? '') : command;
    if (!isConditional(test)) return /^\\(else|fi)$/.test(command);
    const verdict =
      test === '\\ifcase' ? readInteger(tokens, this) : primitiveTest(test, tokens, this);
    const branches = readBranches(tokens, this);
    if (!branches) return false;
    if (verdict === undefined) this.leaveOut(branches.flat(), tokens);
    else {
      const otherwise = branches.find(([start]) => start === '\\else');
      const position = typeof verdict === 'number' ? verdict : verdict === negated ? -1 : 0;
      const chosen = (branches[position] ?? otherwise ?? []).slice(1);
      tokens.putBack(chosen[0] === ' ' ? chosen.slice(1) : chosen);
    }
    return true;
  }

  /** Either branch may hold the answers, so neither is read, and what they define is in doubt. */
  private leaveOut(branches: string[], tokens: Tokens): void {
    const skipped = new Tokens(branches, this.budget);
    const outer = this.inDoubt;
    this.inDoubt = true;
    for (let token = skipped.next(); token !== undefined; token = skipped.next()) {
      if (token.startsWith('\\') && !this.define(token, skipped)) this.assign(token, skipped);
    }
    this.inDoubt = outer;
    tokens.putBack([MARKS.branch]);
  }
}
