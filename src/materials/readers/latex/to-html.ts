import { escapeHtml } from '../../../domain/plain-text.js';
import {
  ACCENTS,
  DECLARATIONS,
  ENVIRONMENT_SETTINGS,
  ENVIRONMENTS,
  LIGATURES,
  SETTINGS,
  SYMBOLS,
  WRAPPERS,
} from './commands.js';
import type { Macros } from './macros.js';
import { environmentFormula, formulaHtml } from './maths.js';
import { PARAGRAPH, Tokens, VERBATIM } from './tokens.js';

/** Marks a token that is already HTML, so that it can wait in line behind unread TeX. */
const READY = '\0';
const DIMENSION = /^[\d.=-]+(pt|mm|cm|in|em|ex)?$/;

interface Scope {
  /** `{` for a group, or what an environment is: `ul`, `table`, `frame`. */
  kind: string;
  closing: string;
}

/** Reads TeX in order, learning its definitions. Each Beamer frame becomes a `<section>`. */
export function latexToHtml(source: string[], macros: Macros): string {
  const tokens = new Tokens(source);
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
    if (kind === 'unread') return void tokens.environmentBody(name);
    if (kind === 'maths') {
      html += formulaHtml(environmentFormula(name, tokens.environmentBody(name)), macros, true);
      return;
    }
    tokens.skipModifiers();
    const option = tokens.optional();
    skipSettings(Number(ENVIRONMENT_SETTINGS.get(name) ?? 0));
    if (kind === 'ul' || kind === 'ol') open(kind, `<${kind}>`, `</${kind}>`);
    else if (kind === 'table') open(kind, '<table><tr><td>', '</table>');
    else if (kind === 'frame') open(kind, '<section>', '</section>');
    else open(kind, '<div>', '</div>');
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
    if (SYMBOLS.has(name)) {
      html += SYMBOLS.get(name);
      if (/^(ss|ae|oe|aa|[oli])$/i.test(name)) tokens.putBack(tokens.accept('{') ? ['{'] : []);
    } else if (ACCENTS.has(name)) html += tokens.name().replace('\\', '') + ACCENTS.get(name);
    else if (name === '(') html += formulaHtml(tokens.until('\\)', PARAGRAPH), macros, false);
    else if (name === '[') html += formulaHtml(tokens.until('\\]'), macros, true);
    else if (name === 'ensuremath') html += formulaHtml(tokens.argument(), macros, false);
    else if (name === 'begin') begin(tokens.name());
    else if (name === 'end') end(tokens.name());
    else if (token === PARAGRAPH) html += '<hr>';
    else if (declared && scope) {
      html += `<${declared}>`;
      scope.closing = `</${declared}>${scope.closing}`;
    } else {
      tokens.skipModifiers();
      const option = tokens.optional();
      tokens.skipModifiers();
      if (wrapper) later(`<${wrapper}>`, tokens.argument(), `</${wrapper}>`);
      else if (settings) skipSettings(Number(settings));
      else structure(name, option);
    }
  }

  function structure(name: string, option?: string[]): void {
    if (/^(item|question|choice|CorrectChoice)$/.test(name)) {
      html += '<li>';
      const label = option?.join('') ?? '';
      if (option && /\p{L}{2}/u.test(label.replace(/\\\w+/g, ''))) later('<dt>', option, '</dt>');
    } else if (name === '\\' || name === 'tabularnewline') {
      html += environment() === 'table' ? '<tr><td>' : '<br>';
    } else if (name === 'title') title = tokens.argument();
    else if (name === 'maketitle' || name === 'titlepage') {
      if (environment() === 'frame' || !source.includes('frame')) later('<h1>', title, '</h1>');
      else later('<section><h1>', title, '</h1></section>');
    } else if (name === 'frame') later('<section>', tokens.argument(), '</section>');
    else if (name === 'footnote') later(' (', tokens.argument(), ')');
    else if (name === 'enquote') later('“', tokens.argument(), '”');
    else if (name === 'tikz') tokens.until(tokens.accept('{') ? '}' : ';');
    else if (name === 'tikzstyle') tokens.until(']');
    else if (/skip$|indent$|^kern$|sep$/.test(name)) {
      while (DIMENSION.test(tokens.peek() ?? '')) tokens.accept(tokens.peek() ?? '');
    }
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

function verbatimHtml({ name, code = '', span = '' }: Record<string, string | undefined>): string {
  if (name === undefined) return `<code>${escapeHtml(span)}</code>`;
  return name === 'comment' ? '' : `<pre>${escapeHtml(code)}</pre>`;
}
