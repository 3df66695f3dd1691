import { escapeHtml } from '../../../domain/plain-text.js';
import { MARKS } from '../../passages/marks.js';
import {
  ACCENTS,
  DECLARATIONS,
  ENVIRONMENT_SETTINGS,
  ENVIRONMENTS,
  LAYOUT,
  LIGATURES,
  SETTINGS,
  SYMBOLS,
  WRAPPERS,
} from './commands.js';
import type { Macros } from './macros.js';
import { environmentFormula, formulaHtml } from './maths.js';
import { isNeverShown, readOverlay } from './overlays.js';
import { PARAGRAPH, Tokens, VERBATIM } from './tokens.js';
import { quantityText } from './units.js';

/** Marks a token that is already HTML, so that it can wait in line behind unread TeX. */
const READY = '\0';
const MAX_ARGUMENTS = 9;
const DIMENSION = /^[\d.=-]+(pt|mm|cm|in|em|ex)?$/;

interface Scope {
  /** `{` for a group, or what an environment is: `ul`, `table`, `frame`. */
  kind: string;
  closing: string;
}

/** Reads TeX in order, learning its definitions. Each Beamer frame becomes a `<section>`. */
export function latexToHtml(source: string[], macros: Macros): string {
  const tokens = new Tokens(source, macros.budget);
  const scopes: Scope[] = [];
  let html = '';
  let title: string[] = [];

  const later = (...pieces: (string | string[])[]): void =>
    tokens.putBack(
      pieces.flatMap((piece) => (typeof piece === 'string' ? READY + piece : ['{', ...piece, '}'])),
    );
  const environment = (): string | undefined => scopes.findLast(({ kind }) => kind !== '{')?.kind;
  const open = (kind: string, opening = '', closing = ''): void => {
    scopes.push({ kind, closing });
    html += opening;
  };

  function skipSettings(count: number): void {
    for (let left = count; ; left--) {
      while (tokens.optional());
      if (left <= 0) return;
      tokens.argument();
      if (left === 1) return;
    }
  }

  function begin(name: string): void {
    if (macros.expand(`\\begin ${name}`, tokens)) return;
    const kind = ENVIRONMENTS.get(name) ?? (macros.theorems.has(name) ? 'theorem' : 'div');
    if (name === 'document') html = '';
    const printed = isPrinted(name, macros);
    if (printed === undefined) html += `<p>${MARKS.branch}</p>`;
    if (kind === 'unread' || !printed) return void tokens.environmentBody(name);
    if (kind === 'maths') {
      html += formulaHtml(environmentFormula(name, tokens.environmentBody(name)), macros, true);
      return;
    }
    if (isNeverShown(tokens.skipModifiers() ?? '')) return void tokens.environmentBody(name);
    const option = tokens.optional();
    skipSettings(Number(ENVIRONMENT_SETTINGS.get(name) ?? 0));
    if (kind === 'ul' || kind === 'ol') open(kind, `<${kind}>`, `</${kind}>`);
    else if (kind === 'table') open(kind, '<table><tr><td>', '</table>');
    else if (kind === 'frame') open(kind, '<section>', '</section>');
    else open(kind, '<div>', '</div>');
    if (kind === 'div')
      later(...bracedArguments().flatMap((text, at) => (at ? [' ', text] : [text])));
    if (kind === 'frame' && tokens.peek() === '{') later('<h2>', tokens.argument(), '</h2>');
    if (kind === 'titled') later('<dt>', tokens.argument(), '</dt>');
    if (kind === 'theorem') {
      const label = macros.theorems.get(name) ?? [
        name.replace(/./, (first) => first.toUpperCase()),
      ];
      if (option) later(label, ' (<b>', option, '</b>): ');
      else later(label, ': ');
    }
  }

  function end(name: string): void {
    if (macros.expand(`\\end ${name}`, tokens)) return;
    if (name === 'document') while (tokens.next() !== undefined);
    for (let scope = scopes.pop(); scope; scope = scopes.pop()) {
      html += scope.closing;
      if (scope.kind !== '{') break;
    }
  }

  function command(token: string): void {
    const name = token.slice(1);
    const [wrapper, declared, settings] = [WRAPPERS, DECLARATIONS, SETTINGS].map((meanings) =>
      meanings.get(name),
    );
    const scope = scopes.at(-1);
    const quantity = quantityText(token, tokens, macros);
    if (quantity !== undefined) html += escapeHtml(quantity);
    else if (readOverlay(token, tokens)) return;
    else if (SYMBOLS.has(name)) {
      html += SYMBOLS.get(name);
      if (/^[a-z]/i.test(name) && /^\p{L}$/u.test(SYMBOLS.get(name)!)) tokens.skipSpace();
    } else if (ACCENTS.has(name)) html += tokens.name().replace('\\', '') + ACCENTS.get(name);
    else if (name === '(') html += formulaHtml(tokens.until('\\)', PARAGRAPH), macros, false);
    else if (name === '[') html += formulaHtml(tokens.until('\\]'), macros, true);
    else if (name === 'ensuremath') html += formulaHtml(tokens.argument(), macros, false);
    else if (name === 'ce')
      html += formulaHtml([token, '{', ...tokens.argument(), '}'], macros, false);
    else if (name === 'begin') begin(tokens.name());
    else if (name === 'end') end(tokens.name());
    else if (token === PARAGRAPH) html += '<hr>';
    else if (declared && scope) {
      html += `<${declared}>`;
      scope.closing = `</${declared}>${scope.closing}`;
    } else if (!LAYOUT.has(name)) {
      tokens.skipModifiers();
      const option = tokens.optional();
      tokens.skipModifiers();
      // Boxes and spaces keep their neighbours apart.
      if (/^(hspace|hskip|h?phantom|(par|make|frame)box)$/.test(name)) html += ' ';
      if (name === 'documentclass') {
        // The exam class prints its solutions only when asked to.
        macros.isExam = tokens.name() === 'exam';
        macros.switches.set('printanswers', option?.includes('answers') ?? false);
      } else if (wrapper) later(`<${wrapper}>`, tokens.argument(), `</${wrapper}>`);
      else if (/cite/i.test(name)) skipSettings(1);
      else if (settings) skipSettings(Number(settings));
      else structure(name, option);
    }
  }

  function structure(name: string, option?: string[]): void {
    if (/^(item|question|choice|CorrectChoice)$/.test(name)) {
      html += '<li>';
      const label = option?.join('') ?? '';
      if (option && /\p{L}{2}|\d.?\d/u.test(label.replace(/\\\w+/g, '')))
        later('<dt>', option, '</dt>');
    } else if (name === '\\' || name === 'tabularnewline') {
      html += environment() === 'table' ? '<tr><td>' : '<br>';
    } else if (name === 'title') title = tokens.argument();
    else if (name === 'maketitle' || name === 'titlepage') {
      if (environment() === 'frame' || !source.includes('frame')) later('<h1>', title, '</h1>');
      else later('<section><h1>', title, '</h1></section>');
    } else if (name === 'frame') later('<section>', tokens.argument(), '</section>');
    else if (name === 'footnote') later(' (', tokens.argument(), ')');
    else if (name === 'column') {
      tokens.argument();
      html += '<hr>';
    } else if (/^(nice|s)frac$/.test(name)) {
      const parts = [tokens.argument(), tokens.argument()].flatMap((part) => ['{', ...part, '}']);
      html += formulaHtml(['\\frac', ...parts], macros, false);
    } else if (name === 'texorpdfstring') later([tokens.argument(), tokens.argument()][0]!);
    else if (name === 'arabic') html += macros.counters.get(tokens.name()) ?? MARKS.command;
    else if (name === 'enquote') later('“', tokens.argument(), '”');
    else if (name === 'tikz') tokens.until(tokens.accept('{') ? '}' : ';');
    else if (name === 'tikzstyle') tokens.until(']');
    else if (/skip$|indent$|^kern$|sep$/.test(name)) {
      while (DIMENSION.test(tokens.peek() ?? '')) tokens.take();
    } else unknown();
  }

  function bracedArguments(): string[][] {
    const given: string[][] = [];
    while (tokens.peek() === '{' && given.length < MAX_ARGUMENTS) given.push(tokens.argument());
    return given;
  }

  /** Its arguments are kept apart, so that two numbers do not become one. */
  function unknown(): void {
    const given = bracedArguments();
    // The arguments may be whole sentences, each of which is then in doubt.
    const marked = given.map((text) =>
      text.flatMap((token) =>
        /^([.?!]|\\(par|item|\\))$/.test(token) ? [MARKS.command, token] : token,
      ),
    );
    later(MARKS.command, ...marked.flatMap((text, at) => (at > 0 ? [' ', text] : [text])));
  }

  for (let token = tokens.next(); token !== undefined; token = tokens.next()) {
    const verbatim = token.startsWith('\\') ? VERBATIM.exec(token)?.groups : undefined;
    if (token.startsWith(READY)) html += token.slice(1);
    else if (verbatim) html += verbatimHtml(verbatim);
    else if (token.startsWith('\\')) {
      if (!macros.expand(token, tokens)) command(token);
    } else if (token === '{') open('{');
    else if (token === '}') html += scopes.at(-1)?.kind === '{' ? scopes.pop()?.closing : '';
    else if (token === '&') html += environment() === 'table' ? '<td>' : ' ';
    else if (token.startsWith('$')) {
      html += formulaHtml(tokens.until('$', '$$', PARAGRAPH), macros, token === '$$');
    } else html += LIGATURES.get(token) ?? escapeHtml(token);
  }
  return html;
}

function isPrinted(environment: string, macros: Macros): boolean | undefined {
  if (macros.printed.has(environment)) return macros.printed.get(environment);
  const isExamSolution = /^solution(or\w+)?$/.test(environment) && macros.isExam;
  return isExamSolution ? macros.switches.get('printanswers') : true;
}

/** Options stand on the first line, and minted's language after them. */
const CODE_OPTIONS = /^[ \t]*(\[[^\]]*\](?=[ \t]*[\n{]))?/;

function verbatimHtml({ name, code = '', span = '' }: Record<string, string | undefined>): string {
  if (name === undefined) return `<code>${escapeHtml(span)}</code>`;
  if (name === 'comment') return '';
  const body = name.startsWith('verbatim') ? code : code.replace(CODE_OPTIONS, '');
  return `<pre>${escapeHtml(name === 'minted' ? body.replace(/^\s*\{.*?\}/, '') : body)}</pre>`;
}
