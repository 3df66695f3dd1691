// The equations of Word and PowerPoint (Office Math) as TeX.
import { fromSymbolFont } from '../../domain/symbol-font.js';
import type { XmlElement } from '../xml.js';
import { attribute, valueOf } from './package.js';

const OPERATORS: Partial<Record<string, string>> = {
  '∑': 'sum',
  '∏': 'prod',
  '∫': 'int',
  '∬': 'iint',
  '∭': 'iiint',
  '∮': 'oint',
  '⋃': 'bigcup',
  '⋂': 'bigcap',
};
const ACCENTS: Partial<Record<string, string>> = {
  '\u0302': 'hat',
  '\u0303': 'tilde',
  '\u0304': 'bar',
  '\u0305': 'bar',
  '\u203E': 'bar',
  '\u00AF': 'bar',
  '\u0307': 'dot',
  '\u0308': 'ddot',
  '\u20D7': 'vec',
};
const ALPHABETS: Partial<Record<string, string>> = {
  'double-struck': 'mathbb',
  script: 'mathcal',
  fraktur: 'mathfrak',
};
const FUNCTION = /^((arc)?(sin|cos|tan)h?|cot|sec|csc|log|ln|exp|lim|min|max|det)$/;

const escaped = (text: string): string =>
  text.replace(
    /[\\{}%#$_^]/g,
    (sign) => ({ '\\': '\\backslash ', '^': '\\hat{}' })[sign] ?? `\\${sign}`,
  );

/** One character needs no braces. */
const grouped = (tex: string): string => (/^[\p{L}\p{N}]$/u.test(tex) ? tex : `{${tex}}`);

const isSet = (properties: XmlElement | undefined, name: string): boolean =>
  properties?.child(name) !== undefined && !/^(0|off|false)$/.test(valueOf(properties, name) ?? '');

function runTex(run: XmlElement): string {
  const font = attribute(run.find(/^rFonts$/)[0], 'ascii') ?? '';
  const typed = fromSymbolFont(
    run
      .children('t')
      .map(({ text }) => text)
      .join(''),
    font,
  );
  // PowerPoint stores the italic letters themselves.
  const text = typed.replace(/[\u{1D400}-\u{1D7FF}ℎ]/gu, (letter) => letter.normalize('NFKC'));
  const properties = run.child('rPr');
  const alphabet = ALPHABETS[valueOf(properties, 'scr') ?? ''];
  if (isSet(properties, 'nor')) return `\\text{${escaped(text).replaceAll('&', '\\&')}}`;
  if (FUNCTION.test(text)) return `\\${text} `;
  return alphabet ? `\\${alphabet}{${escaped(text)}}` : escaped(text).replaceAll(' ', '\\ ');
}

export function equationTex(element: XmlElement | undefined): string {
  if (!element || /Pr$|^del$/.test(element.name)) return '';
  const properties = element.child(`${element.name}Pr`);
  const part = (name: string): string => equationTex(element.child(name));
  const parts = (parent = element): string[] => parent.children('e').map(equationTex);
  const scripts = (): string =>
    [part('sub'), part('sup')].map((tex, at) => tex && `${'_^'[at]}${grouped(tex)}`).join('');
  const sign = (name: string, usual: string): string => valueOf(properties, name) ?? usual;
  switch (element.name) {
    case 'r':
      return runTex(element);
    case 'f': {
      const [over, under] = [part('num'), part('den')];
      return sign('type', '') === 'noBar'
        ? `{${over}\\atop ${under}}`
        : `\\frac{${over}}{${under}}`;
    }
    case 'sSub':
    case 'sSup':
    case 'sSubSup': {
      const base = part('e');
      return (/^\\[a-z]+ $/.test(base) ? base.trim() : grouped(base)) + scripts();
    }
    case 'sPre':
      return `{}${scripts()}{${part('e')}}`;
    case 'rad': {
      const degree = part('deg');
      return `\\sqrt${degree && `[${degree}]`}{${part('e')}}`;
    }
    case 'nary': {
      const operator = OPERATORS[sign('chr', '∫')];
      return `${operator ? `\\${operator}` : sign('chr', '')}${scripts()}{${part('e')}}`;
    }
    case 'd': {
      const [open, close] = [escaped(sign('begChr', '(')), escaped(sign('endChr', ')'))];
      return open + parts().join(escaped(sign('sepChr', '|'))) + close;
    }
    case 'm': {
      const rows = element.children('mr').map((row) => parts(row).join(' & '));
      return `\\begin{matrix}${rows.join(' \\\\ ')}\\end{matrix}`;
    }
    case 'eqArr':
      return `\\begin{aligned}${parts().join(' \\\\ ')}\\end{aligned}`;
    case 'acc': {
      const accent = ACCENTS[sign('chr', '\u0302')];
      return `\\${accent ?? `overset{${sign('chr', '')}}`}{${part('e')}}`;
    }
    case 'bar':
      return `\\${sign('pos', 'bot') === 'top' ? 'over' : 'under'}line{${part('e')}}`;
    case 'groupChr':
      return `\\${sign('pos', 'bot') === 'top' ? 'over' : 'under'}set{${sign('chr', '⏟')}}{${part('e')}}`;
    case 'limLow':
    case 'limUpp':
      return `\\${element.name === 'limLow' ? 'under' : 'over'}set{${part('lim')}}{${part('e')}}`;
    case 'func':
      return `${part('fName')}{${part('e')}}`;
    case 'phant':
      return /^(0|off|false)$/.test(sign('show', '')) ? '' : part('e');
    default:
      return element.children().map(equationTex).join('');
  }
}
