import { escapeHtml } from '../../../domain/plain-text.js';
import type { Macros } from './macros.js';
import { readOverlay } from './overlays.js';
import { PARAGRAPH, Tokens } from './tokens.js';
import { quantityText } from './units.js';

const UNPRINTED = /^\\(nonumber|notag|xspace|pause|ensuremath|sffamily|protect|alert)$/;

/** A formula with the author's macros expanded, so that it can be shown without them. */
export function formulaHtml(source: string[], macros: Macros, displayed: boolean): string {
  const tokens = new Tokens(source, macros.budget);
  macros.switches.set('mmode', true);
  let tex = '';
  let afterCommand = false;
  for (let token = tokens.next(); token !== undefined; token = tokens.next()) {
    if (token.startsWith('\\') && macros.expand(token, tokens)) continue;
    if (readOverlay(token, tokens)) continue;
    const quantity = quantityText(token, tokens, macros);
    if (quantity !== undefined) tex += `\\text{${quantity.replace(/[%$]/g, '\\$&')}}`;
    else if (token === '\\label') tokens.argument();
    else if (UNPRINTED.test(token)) tokens.skipModifiers();
    else if (token !== PARAGRAPH) {
      tex += afterCommand && /^[a-z]/i.test(token) ? ` ${token}` : token;
      afterCommand = /^\\[a-z]+$/i.test(token);
    }
  }
  macros.switches.set('mmode', false);
  if (/^(\s|~|\\[,:; ]|\\q?quad)*$/.test(tex)) return '';
  // Maths inside `\text` keeps its dollars, as brackets there would end the formula.
  const body = escapeHtml(tex.trim().replace(/(?<!\\)\\[()]/g, '$'));
  return displayed ? ` \\[${body}\\] ` : `\\(${body}\\)`;
}

/** An environment such as `align`, in the form that may stand inside `\[ \]`. */
export function environmentFormula(name: string, body: string[]): string[] {
  if (/^(equation|displaymath)/.test(name)) return body;
  const inner = /^(gather|multline)/.test(name) ? 'gathered' : 'aligned';
  return ['\\begin', '{', inner, '}', ...body, '\\end', '{', inner, '}'];
}
