import { equationTex } from '../../../archives/office/equation.js';
import { attribute, type OfficePackage, valueOf } from '../../../archives/office/package.js';
import { listCounter } from '../../../archives/office/word-lists.js';
import { fontOf, isOn, nearest, WordStyles } from '../../../archives/office/word-styles.js';
import type { XmlElement } from '../../../archives/xml.js';
import { fromSymbolFont, isSymbolFont } from '../../../domain/symbol-font.js';
import { MARKS } from '../../passages/marks.js';
import { type Section, sectionsByHeading } from '../../passages/sections.js';
import { preferred } from './drawing.js';
import { graphicHtml, UNREAD_OBJECT } from './graphics.js';
import { blocksOf, cellHtml, formula, paragraphHtml, type Piece, tableHtml } from './markup.js';

const SEPARATORS: Partial<Record<string, string>> = {
  tab: '\t',
  ptab: '\t',
  br: '\n',
  cr: '\n',
  noBreakHyphen: '-',
};
const SCRIPTS: Partial<Record<string, Piece['script']>> = { superscript: 'sup', subscript: 'sub' };
/** Tracked deletions, settings, and the small letters set over Japanese words. */
const UNREAD = /^(del|moveFrom|rt)$|Pr$/;

function symbolText(symbol: XmlElement): string {
  const font = attribute(symbol, 'font') ?? '';
  const sign = String.fromCharCode(parseInt(attribute(symbol, 'char') ?? '', 16) || 0xfffd);
  return fromSymbolFont(sign, font);
}

export function readWord(file: OfficePackage): Section[] {
  const main = file.related('', 'officeDocument') ?? 'word/document.xml';
  const body = file.xml(main)?.child('body');
  if (!body) throw new Error('it holds no Word text');
  const companion = (role: string): XmlElement | undefined =>
    file.xml(file.related(main, role) ?? `word/${role}.xml`);
  const styles = new WordStyles(companion('styles'));
  const itemOf = listCounter(companion('numbering'));
  const notes = new Map(
    ['footnotes', 'endnotes']
      .flatMap((role) => companion(role)?.children() ?? [])
      .map((note) => [`${note.name}Reference ${attribute(note, 'id')}`, note]),
  );

  /** Text boxes, charts and diagrams. */
  function anchored(element: XmlElement): string {
    if (element.name === 'OLEObject') return UNREAD_OBJECT;
    if (element.name === 'txbxContent') return `<div>${blocks(element)}</div>`;
    const graphic = element.name === 'graphicData' ? graphicHtml(element, file, main) : undefined;
    return graphic ?? preferred(element).map(anchored).join('');
  }

  function runPieces(run: XmlElement, paragraphStyles: XmlElement[]): Piece[] {
    const all = styles.runProperties(run, paragraphStyles);
    if (['vanish', 'strike', 'dstrike'].some((name) => isOn(all, name))) return [];
    // Emphasis is what stands out from the paragraph's own style.
    const own = styles.runProperties(run, []);
    const [font, otherFont] = [fontOf(all, 'ascii'), fontOf(all, 'hAnsi')];
    const script = SCRIPTS[attribute(nearest(all, 'vertAlign'), 'val') ?? ''];
    const style = { font, script, bold: isOn(own, 'b'), italic: isOn(own, 'i') };
    return run.children().flatMap((child): Piece | Piece[] => {
      const { name } = child;
      if (name === 't') {
        const text = fromSymbolFont(child.text, font);
        if (isSymbolFont(font)) return { ...style, text };
        return {
          ...style,
          text: text.replace(/[\uF020-\uF0FF]/g, (sign) => fromSymbolFont(sign, otherFont)),
        };
      }
      if (name === 'sym') return { ...style, text: symbolText(child) };
      if (name === 'object') return { text: MARKS.object };
      // An EQ field draws a fraction or a root, and keeps no text of it.
      if (name === 'instrText') return { text: /^\s*EQ\b/i.test(child.text) ? MARKS.object : '' };
      if (name === 'ruby') return pieces(child, paragraphStyles);
      if (SEPARATORS[name]) return { font, text: SEPARATORS[name] };
      const key = `${name} ${attribute(child, 'id')}`;
      const note = notes.get(key);
      notes.delete(key);
      return name === 'rPr' ? [] : { text: '', block: note ? blocks(note) : anchored(child) };
    });
  }

  function pieces(element: XmlElement, paragraphStyles: XmlElement[]): Piece[] {
    return preferred(element).flatMap((child) => {
      if (child.name === 'r') return runPieces(child, paragraphStyles);
      if (child.name === 'oMath') return formula(equationTex(child), element.name === 'oMathPara');
      return UNREAD.test(child.name) ? [] : pieces(child, paragraphStyles);
    });
  }

  function paragraph(element: XmlElement): string {
    const [name, lineage] = [styles.nameOf(element), styles.ofParagraph(element)];
    if (/^toc ?\d/i.test(name)) return '';
    const properties = [element, ...lineage].flatMap((one) => one.child('pPr') ?? []);
    const outline = Number(
      attribute(nearest(properties.slice(Number(!!element.child('pPr'))), 'outlineLvl'), 'val'),
    );
    const named = /^title$/i.test(name) ? 1 : Number(/^heading ?([1-9])$/i.exec(name)?.[1]);
    const heading = named || (outline >= 0 && outline < 9 ? Math.trunc(outline) + 1 : undefined);
    return paragraphHtml(pieces(element, lineage), { heading, item: itemOf(properties) });
  }

  function table(element: XmlElement): string {
    const above = new Map<number, { html: string; columns: number; rows: number }>();
    const rows = element.find(/^tr$/).filter((row) => !row.child('trPr')?.child('del'));
    const cells = rows.map((row) => {
      let column = Number(valueOf(row.child('trPr'), 'gridBefore')) || 0;
      const indent = column > 0 ? [{ html: '', columns: column, rows: 1 }] : [];
      const own = row.find(/^tc$/).flatMap((cell) => {
        const properties = cell.child('tcPr');
        const [start, columns] = [column, Number(valueOf(properties, 'gridSpan')) || 1];
        column += columns;
        const continues =
          properties?.child('vMerge') && valueOf(properties, 'vMerge') !== 'restart';
        const upper = continues ? above.get(start) : undefined;
        if (upper) upper.rows++;
        else above.set(start, { html: blocks(cell), columns, rows: 1 });
        return upper ? [] : [above.get(start)!];
      });
      return [...indent, ...own];
    });
    return tableHtml(
      cells.map((row) => row.map(({ html, columns, rows }) => cellHtml(html, columns, rows))),
    );
  }

  function blocks(element: XmlElement): string {
    const html = preferred(element).map((child) => {
      if (child.name === 'p') return paragraph(child);
      if (child.name === 'tbl') return table(child);
      if (child.name === 'oMath') return paragraphHtml([formula(equationTex(child), true)]);
      if (child.name === 'altChunk') return paragraphHtml([{ text: MARKS.object }]);
      return UNREAD.test(child.name) ? '' : blocks(child);
    });
    return html.join('');
  }

  return sectionsByHeading(blocksOf(blocks(body)));
}
