import { isBuiltIn } from './commands.js';
import type { Tokens } from './tokens.js';

interface Macro {
  parameters: number;
  /** The first argument's value when it is left out, if it may be. */
  fallback?: string[];
  body: string[];
}

const NOT_CONDITIONALS = new Set(['\\iff', '\\ifthenelse', '\\iftoggle', '\\ifbool', '\\ifdef']);
const isConditional = (token: string): boolean =>
  token.startsWith('\\if') && !NOT_CONDITIONALS.has(token);

/** The author's own commands, environments and switches. */
export class Macros {
  private readonly macros = new Map<string, Macro>();
  private readonly switches = new Map([['true', true]]);
  /** The printed names of environments made with `\newtheorem`. */
  readonly theorems = new Map<string, string[]>();

  /** Acts on a definition, a conditional or a macro. False if `command` is none of them. */
  expand(command: string, tokens: Tokens): boolean {
    const macro = this.macros.get(command);
    if (macro) {
      tokens.skipModifiers();
      const values = Array.from({ length: macro.parameters }, (_, position) =>
        position === 0 && macro.fallback
          ? (tokens.optional() ?? macro.fallback)
          : tokens.argument(),
      );
      tokens.putBack(
        macro.body.flatMap((token) =>
          /^#\d/.test(token) ? (values[Number(token[1]) - 1] ?? []) : token.replace(/^##/, '#'),
        ),
      );
      return true;
    }
    return this.define(command, tokens) || this.branch(command, tokens);
  }

  private define(command: string, tokens: Tokens): boolean {
    if (/^\\((re)?new|provide|DeclareRobust)(command|environment)$/i.test(command)) {
      tokens.skipModifiers();
      const name = tokens.name();
      const parameters = Math.min(9, Number(tokens.optional()?.join('')) || 0);
      const macro = { parameters, fallback: tokens.optional(), body: tokens.argument() };
      if (command.endsWith('environment')) {
        const end = { parameters: 0, body: tokens.argument() };
        if (this.set(`\\begin ${name}`, macro)) this.set(`\\end ${name}`, end);
      } else this.set(name, macro);
    } else if (/^\\[gex]?def$/.test(command)) {
      const name = tokens.name();
      const parameters = tokens.until('{').filter((token) => token.startsWith('#')).length;
      this.set(name, { parameters, body: tokens.until('}') });
    } else if (command === '\\let') {
      const name = tokens.name();
      tokens.accept('=');
      const original = tokens.name();
      this.set(name, this.macros.get(original) ?? { parameters: 0, body: [original] });
    } else if (command === '\\DeclareMathOperator') {
      tokens.skipModifiers();
      const name = tokens.name();
      this.set(name, { parameters: 0, body: ['\\operatorname', '{', ...tokens.argument(), '}'] });
    } else if (command === '\\newtheorem') {
      tokens.skipModifiers();
      const name = tokens.name();
      tokens.optional();
      this.theorems.set(name, tokens.argument());
      tokens.optional();
    } else if (command === '\\newif') this.switches.set(tokens.name().slice(3), false);
    else return false;
    return true;
  }

  /** Restyling `\section` or `\emph` changes how they look, never what they mean. */
  private set(name: string, macro: Macro): boolean {
    const usable = !isBuiltIn(name) && !macro.body.includes(name);
    // A body made of TeX's internals is layout; the arguments are then read as plain text.
    if (!usable || macro.body.some((token) => /^\\.*@|^\\csname/.test(token))) return false;
    this.macros.set(name, macro);
    return true;
  }

  private branch(command: string, tokens: Tokens): boolean {
    const [, name = '', value] = /^\\(.+)(true|false)$/.exec(command) ?? [];
    if (this.switches.has(name)) this.switches.set(name, value === 'true');
    else if (command === '\\else') skipBranch(tokens, ['\\fi']);
    else if (!isConditional(command)) return command === '\\fi';
    // Tests that only TeX could decide count as false.
    else if (!this.switches.get(command.slice(3))) skipBranch(tokens, ['\\else', '\\fi']);
    return true;
  }
}

/** Skips to one of `ends`. If there is none, this was a package's command, not a conditional. */
function skipBranch(tokens: Tokens, ends: string[]): void {
  const skipped: string[] = [];
  let depth = 0;
  for (let token = tokens.next(); token !== undefined; token = tokens.next()) {
    if (depth === 0 && ends.includes(token)) return;
    const opens = isConditional(token) && skipped.at(-1) !== '\\newif';
    depth += Number(opens) - Number(token === '\\fi');
    skipped.push(token);
  }
  tokens.putBack(skipped);
}
