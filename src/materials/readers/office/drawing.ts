// DrawingML: the text of slides, and the tables, charts and SmartArt of slides and Word files.
import { equationTex } from '../../../archives/office/equation.js';
import { attribute } from '../../../archives/office/package.js';
import { numeral } from '../../../archives/office/word-lists.js';
import type { XmlElement } from '../../../archives/xml.js';
import { fromSymbolFont, isSymbolFont } from '../../../domain/symbol-font.js';
import { formula, paragraphHtml, type Piece, type Role } from './markup.js';

/** Newer content comes with a picture of itself for older programs. */
export const preferred = (element: XmlElement): XmlElement[] =>
  element.name === 'AlternateContent' ? element.children().slice(0, 1) : element.children();

function runPiece(run: XmlElement, inherited: XmlElement[]): Piece {
  const properties = [run.child('rPr') ?? [], inherited].flat();
  const setting = (name: string): string =>
    properties.map(({ attributes }) => attributes[name]).find(Boolean) ?? '';
  const face = (range: string): string =>
    properties.map((one) => attribute(one.child(range), 'typeface')).find(Boolean) ?? '';
  if (/^(sng|dbl)Strike$/.test(setting('strike'))) return { text: '' };
  const [font, signs] = [face('latin'), face('sym')];
  const stored = (run.child('t')?.text ?? '').replace(/[\uF020-\uF0FF]+/g, (found) =>
    isSymbolFont(signs) ? `\0${found}\0` : found,
  );
  // The "sym" font draws only the private range, and letters are drawn in the "latin" one.
  const text = stored.split('\0').map((part, at) => fromSymbolFont(part, at % 2 ? signs : font));
  const rise = parseFloat(setting('baseline'));
  const own = run.child('rPr')?.attributes ?? {};
  return {
    text: text.join(''),
    font,
    bold: /1|true/.test(own.b ?? ''),
    italic: /1|true/.test(own.i ?? ''),
    script: rise ? (rise > 0 ? 'sup' : 'sub') : undefined,
  };
}

export function drawingPieces(element: XmlElement, inherited: XmlElement[] = []): Piece[] {
  return preferred(element).flatMap((child) => {
    if (child.name === 'r' || child.name === 'fld') return runPiece(child, inherited);
    if (child.name === 'br') return { text: '\n' };
    if (child.name === 'oMath') return formula(equationTex(child), element.name === 'oMathPara');
    return drawingPieces(child, inherited);
  });
}

/** All of a title's or a diagram node's paragraphs, as one. */
export const runningPieces = (body: XmlElement | undefined): Piece[] =>
  (body?.find(/^p$/) ?? []).flatMap((paragraph) => [...drawingPieces(paragraph), { text: ' ' }]);

/** `scheme` is a name such as "alphaLcParenR". */
function autoLabel(scheme: string, count: number): string {
  const format = `${scheme.includes('Uc') ? 'upper' : 'lower'}${scheme.replace('alpha', 'Letter')}`;
  const label = numeral(count, format);
  if (scheme.endsWith('ParenBoth')) return `(${label})`;
  return label + (scheme.endsWith('ParenR') ? ')' : '.');
}

/** `listStyles` are those of the layout and the master, nearest first. */
export function textBodyHtml(body: XmlElement | undefined, listStyles: XmlElement[] = []): string {
  const styles = [body?.child('lstStyle') ?? [], listStyles].flat();
  let counts: (number | undefined)[] = [];
  const paragraphs = (body?.children('p') ?? []).map((paragraph) => {
    const own = paragraph.child('pPr');
    const level = Math.min(8, Math.max(0, Math.trunc(Number(own?.attributes.lvl) || 0)));
    const inherited = styles.flatMap((style) => style.child(`lvl${level + 1}pPr`) ?? []);
    const pieces = drawingPieces(
      paragraph,
      inherited.flatMap((one) => one.child('defRPr') ?? []),
    );
    const [bullet] = [own ?? [], inherited]
      .flat()
      .flatMap((one) => one.find(/^bu(None|Char|Blip|AutoNum)$/));
    const role: Role = {};
    if (pieces.every(({ text }) => text.trim() === '')) return paragraphHtml([]);
    counts = counts.slice(0, level + Number(bullet?.name === 'buAutoNum'));
    if (bullet?.name === 'buAutoNum') {
      const count = (counts[level] ?? (Number(bullet.attributes.startAt) || 1) - 1) + 1;
      counts[level] = count;
      role.item = { level, label: autoLabel(bullet.attributes.type ?? '', count) };
    } else if (bullet && bullet.name !== 'buNone') role.item = { level, label: '' };
    return paragraphHtml(pieces, role);
  });
  return paragraphs.join('');
}
