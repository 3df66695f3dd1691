// MathType (WIRIS) stores MathML with « » ¨ § ` for < > " & ', in the text or on a picture of it.
import { MathMLToLaTeX } from 'mathml-to-latex';
import { escapeHtml } from '../../../domain/plain-text.js';
import { decodeEntities } from './entities.js';

const SIGNS: Record<string, string> = { '«': '<', '»': '>', '¨': '"', '§': '&', '`': "'" };
const OPEN = '(?:«|&laquo;|&#171;)';
const CLOSE = '(?:»|&raquo;|&#187;)';
const START = `${OPEN}math(?: |${CLOSE})`;
const PICTURE = new RegExp(`<img\\b[^<>]*?\\sdata-mathml="(${START}[^"]*)"[^<>]*>`, 'g');
const FORMULA = new RegExp(`${START}(?:(?!${START})[^])*?${OPEN}/math${CLOSE}`, 'g');
const ANY = new RegExp(`${OPEN}/?math(?: xmlns|${CLOSE}${OPEN})|${OPEN}/math${CLOSE}`);

function texOf(stored: string): string {
  const mathml = decodeEntities(stored.replace(/<br ?\/?>/g, ' '))
    .replace(/[«»¨§`]/g, (sign) => SIGNS[sign]!)
    .replace(/<annotation[^]*<\/annotation[^>]*>/, '')
    .replaceAll('&nbsp;', ' ');
  return MathMLToLaTeX.convert(mathml).replace(/([_^])\{(\d)\}(?!\d)/g, '$1$2');
}

/** HTML in which each of MathType's formulas is TeX. */
export function withoutMathType(html: string, lose: (what: string) => void): string {
  if (!ANY.test(html)) return html;
  const converted = html.replace(PICTURE, '$1').replace(FORMULA, (stored) => {
    try {
      const tex = texOf(stored);
      return tex.trim() ? `\\(${escapeHtml(tex)}\\)` : stored;
    } catch {
      return stored;
    }
  });
  if (ANY.test(converted)) lose('a MathType formula that cannot be read');
  return converted;
}
