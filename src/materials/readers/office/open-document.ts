import { posix } from 'node:path';
import { attribute, type OfficePackage } from '../../../archives/office/package.js';
import { numeral } from '../../../archives/office/word-lists.js';
import type { XmlElement } from '../../../archives/xml.js';
import { escapeHtml } from '../../../domain/plain-text.js';
import { fromSymbolFont } from '../../../domain/symbol-font.js';
import { mathmlTex } from '../../passages/html-blocks.js';
import { MARKS } from '../../passages/marks.js';
import { type Section, sectionsByHeading, slideSections } from '../../passages/sections.js';
import { dataHtml } from './graphics.js';
import {
  blocksOf,
  cellHtml,
  formula,
  paragraphHtml,
  type Piece,
  type Role,
  tableHtml,
} from './markup.js';

/** Comments, tracked deletions, tables of contents, descriptions of pictures, speaker notes. */
const UNREAD =
  /^(annotation|tracked-changes|table-of-content|note-citation|title|desc|notes|ruby-text|number|hidden-text)$/;
const MARGIN = /^(footer|header|date-time|page-number)$/;
const NUMERALS: Partial<Record<string, string>> = {
  a: 'lowerLetter',
  A: 'upperLetter',
  i: 'lowerRoman',
  I: 'upperRoman',
};
const MAX_ANCESTORS = 20;
const MAX_REPEATS = 50;

const repeats = (element: XmlElement, name: string): number =>
  Math.min(MAX_REPEATS, Math.max(1, Math.trunc(Number(attribute(element, name))) || 1));

function mathml({ name, attributes, content }: XmlElement): string {
  if (name === 'annotation') return '';
  const inner = content.map((node) =>
    typeof node === 'string' ? escapeHtml(node.trim()) : mathml(node),
  );
  const accent = attributes.accent === 'true' ? ' accent="true"' : '';
  return name === 'semantics' ? inner.join('') : `<${name}${accent}>${inner.join('')}</${name}>`;
}

/** ODT and ODP. */
export function readOpenDocument(file: OfficePackage): Section[] {
  const content = file.xml('content.xml');
  const body = content?.child('body')?.children()[0];
  if (!content || !body) throw new Error('it holds no OpenDocument text');
  const shared = file.xml('styles.xml');
  const definitions = [
    shared?.child('font-face-decls'),
    shared?.child('styles'),
    content.child('font-face-decls'),
    content.child('automatic-styles'),
  ];
  const defined = new Map(
    definitions
      .flatMap((one) => one?.children() ?? [])
      .map((one) => [`${one.name} ${attribute(one, 'name')}`, one]),
  );
  const listCounts = new Map<string | undefined, number>();

  /** The properties of an element's style and of those that it is based on, nearest first. */
  function stylesOf(element: XmlElement, depth = MAX_ANCESTORS): XmlElement[] {
    const properties: XmlElement[] = [];
    let style = defined.get(`style ${attribute(element, 'style-name')}`);
    for (let left = depth; style && left > 0; left--) {
      properties.push(...style.children().slice(0, MAX_ANCESTORS));
      style = defined.get(`style ${attribute(style, 'parent-style-name')}`);
    }
    return properties;
  }

  const setting = (styles: XmlElement[], name: string): string =>
    styles.map((one) => attribute(one, name)).find(Boolean) ?? '';

  /** Emphasis is what stands out from the paragraph's named style, which `base` holds. */
  function piece(text: string, own: XmlElement[], base: XmlElement[]): Piece {
    const all = [...own, ...base];
    const isStruck = !/^(none)?$/.test(setting(all, 'text-line-through-style'));
    if (isStruck || setting(all, 'display') === 'none') return { text: '' };
    const face = all
      .map((one) => attribute(one, 'font-name') ?? attribute(one, 'font-family'))
      .find(Boolean);
    const font = attribute(defined.get(`font-face ${face}`), 'font-family') ?? face ?? '';
    const rise = parseFloat(
      setting(all, 'text-position').replace('super', '1').replace('sub', '-1'),
    );
    return {
      text: fromSymbolFont(text, font),
      font,
      bold: /bold|[6-9]00/.test(setting(own, 'font-weight')),
      italic: setting(own, 'font-style') === 'italic',
      script: rise ? (rise > 0 ? 'sup' : 'sub') : undefined,
    };
  }

  function embedded(object: XmlElement): Piece {
    const root =
      object.child('math') ?? file.xml(posix.join(attribute(object, 'href') ?? '-', 'content.xml'));
    if (root?.name === 'math') return formula(mathmlTex(mathml(root)), false);
    const chart = root?.child('body')?.child('chart');
    if (!chart) return { text: MARKS.object };
    const titles = chart.find(/^(sub)?title$/).map(({ text }) => paragraphHtml([{ text }]));
    const rows = chart
      .find(/^table-row$/)
      .map((row) => row.children().map((cell) => cell.child('p')?.text ?? ''));
    return { text: '', block: titles.join('') + dataHtml(rows) };
  }

  function pieces(element: XmlElement, own: XmlElement[], base: XmlElement[]): Piece[] {
    return element.content.flatMap((node) => {
      if (typeof node === 'string') return piece(node.replace(/[ \t\n]+/g, ' '), own, base);
      if (UNREAD.test(node.name)) return [];
      if (node.name === 's') return { text: ' '.repeat(repeats(node, 'c')) };
      if (node.name === 'tab' || node.name === 'line-break')
        return { text: node.name === 'tab' ? '\t' : '\n' };
      if (/^object(-ole)?$/.test(node.name)) return embedded(node);
      if (/^(note-body|text-box|custom-shape|g|rect|ellipse)$/.test(node.name))
        return { text: '', block: `<div>${blocks(node)}</div>` };
      if (node.name === 'image') return [];
      return pieces(node, node.name === 'span' ? [...stylesOf(node), ...own] : own, base);
    });
  }

  function paragraphPieces(element: XmlElement): Piece[] {
    const isDirect = /^P\d+$/.test(attribute(element, 'style-name') ?? '');
    return pieces(element, isDirect ? stylesOf(element, 1) : [], stylesOf(element));
  }

  function list(element: XmlElement, level: number, outerStyle?: string): string {
    const style = attribute(element, 'style-name') ?? outerStyle;
    const rule = defined
      .get(`list-style ${style}`)
      ?.children()
      .find((one) => Number(attribute(one, 'level')) === level + 1);
    const format = attribute(rule, 'num-format');
    const continues =
      attribute(element, 'continue-numbering') === 'true' || attribute(element, 'continue-list');
    const key = `${style} ${level}`;
    let count =
      (continues ? listCounts.get(key) : undefined) ??
      (Number(attribute(rule, 'start-value')) || 1) - 1;
    const items = element.children().flatMap((entry) =>
      entry.children().map((child, position) => {
        if (child.name === 'list') return list(child, level + 1, style);
        if (position > 0 || entry.name !== 'list-item') return block(child);
        count = Number(attribute(entry, 'start-value')) || count + 1;
        const [before = '', after = ''] = [
          attribute(rule, 'num-prefix'),
          attribute(rule, 'num-suffix'),
        ];
        return block(child, {
          level,
          label: format ? before + numeral(count, NUMERALS[format]) + after : '',
        });
      }),
    );
    listCounts.set(key, count);
    return items.join('');
  }

  function table(element: XmlElement): string {
    const cells = (row: XmlElement): string[] =>
      row.children('table-cell').flatMap((cell) => {
        const html = cellHtml(
          blocks(cell),
          attribute(cell, 'number-columns-spanned'),
          attribute(cell, 'number-rows-spanned'),
        );
        return Array<string>(
          cell.find(/^table$/).length > 0 ? 1 : repeats(cell, 'number-columns-repeated'),
        ).fill(html);
      });
    return tableHtml(element.find(/^table-row$/).map(cells));
  }

  function block(element: XmlElement, item?: Role['item']): string {
    const { name } = element;
    const role = attribute(element, 'class') ?? '';
    if (UNREAD.test(name) || MARGIN.test(role) || attribute(element, 'display') === 'none')
      return '';
    if (name === 'p') return paragraphHtml(paragraphPieces(element), { item });
    if (name === 'h')
      return paragraphHtml(paragraphPieces(element), {
        heading: repeats(element, 'outline-level'),
      });
    if (name === 'list') return list(element, 0);
    if (name === 'table') return table(element);
    if (/^object(-ole)?$/.test(name)) return paragraphHtml([embedded(element)]);
    if (role !== 'title') return `<div>${blocks(element)}</div>`;
    const title = element.find(/^p$/).flatMap((line) => [...paragraphPieces(line), { text: ' ' }]);
    return paragraphHtml(title, { heading: 1 });
  }

  const blocks = (element: XmlElement): string =>
    element
      .children()
      .map((child) => block(child))
      .join('');

  if (body.name !== 'presentation') return sectionsByHeading(blocksOf(blocks(body)));
  return slideSections(
    body.children('page').flatMap((page, position) => {
      if (setting(stylesOf(page), 'visibility') === 'hidden') return [];
      const notes = blocksOf(page.children('notes').map(blocks).join(''));
      return { number: position + 1, blocks: blocksOf(blocks(page)), notes };
    }),
  );
}
