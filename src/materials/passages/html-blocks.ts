// Most readers turn their format into simple HTML, which becomes Markdown here and only here.
import { parseHTML } from 'linkedom';
import { MathMLToLaTeX } from 'mathml-to-latex';
import { refuseDeepMarkup } from '../../archives/nesting.js';
import { fromSymbolFont } from '../../domain/symbol-font.js';
import { fenced, inlineMarkdown, markdownTable, type Run, withListMarker } from './inline.js';
import { MARKS } from './marks.js';

/** The part of the DOM used here; the server is compiled without the browser's types. */
export interface HtmlElement {
  nodeType: number;
  localName?: string;
  textContent: string;
  outerHTML: string;
  childNodes: HtmlElement[];
  getAttribute(name: string): string | null;
  querySelector(selector: string): HtmlElement | null;
  querySelectorAll(selector: string): HtmlElement[];
  remove(): void;
}

export function parseHtml(html: string): HtmlElement {
  refuseDeepMarkup(html, 'html');
  const { document } = parseHTML(`<whole-page>${html}</whole-page>`) as unknown as {
    document: { documentElement: HtmlElement };
  };
  return document.documentElement;
}

const ELEMENT = 1;
const TEXT = 3;
const tags = (names: string): Set<string> => new Set(names.split(/\s+/));
const UNSEEN = tags(`title script style noscript template svg canvas iframe object video audio
  button select textarea del s strike rt rp`);
const BLOCKS = tags(`p div section article header footer aside main blockquote figure figcaption
  caption details summary address center fieldset form hr dl tr td th`);
const HIDDEN_CLASS =
  /\b(sr-only|visually-hidden|screenreader-only|accesshide|headerlink|mw-editsection|MathJax_Preview)\b/;

type Style = Omit<Run, 'text'> & { font?: string };
const STYLES: [Set<string>, Style][] = [
  [tags('b strong dfn dt mark'), { bold: true }],
  [tags('i em var'), { italic: true }],
  [tags('code tt kbd samp'), { code: true }],
  [tags('sub'), { script: 'sub' }],
  [tags('sup'), { script: 'sup' }],
];

/** Paragraphs, headings, lists, tables and code, each as a block of Markdown. */
export function htmlBlocks(root: HtmlElement): string[] {
  const blocks: string[] = [];
  const lists: { next: number | null }[] = [];
  let runs: Run[] = [];
  /** What the next line starts with: a list marker or a term being defined. */
  let lead = '';
  let itemDepth = 0;
  let afterItem = false;

  function add(block: string, isItem = false): void {
    if (block === '') return;
    blocks.push(isItem && afterItem ? `${blocks.pop()}\n${block}` : block);
    afterItem = isItem;
  }

  function endLine(): void {
    const line = inlineMarkdown(runs);
    runs = [];
    if (line === '') return;
    if (lead === '' && itemDepth > 0 && afterItem) add(`\n${'   '.repeat(itemDepth)}${line}`, true);
    else add(lead === '' ? withListMarker(line) : lead + line, itemDepth > 0);
    lead = '';
  }

  function visit(node: HtmlElement, outer: Style): void {
    if (node.nodeType === TEXT) {
      runs.push({ ...outer, text: fromSymbolFont(node.textContent, outer.font ?? '') });
    }
    if (node.nodeType !== ELEMENT) return;
    const tag = node.localName?.toLowerCase() ?? '';
    const tex = formulaOf(node, tag);
    if (tex !== null) return void runs.push({ ...outer, code: false, text: tex });
    if (isUnseen(node, tag)) return;
    const style = { ...outer, ...styleOf(node, tag) };
    const visitChildren = (): void => node.childNodes.forEach((child) => visit(child, style));
    const asBlock = (before?: () => void): void => {
      endLine();
      before?.();
      visitChildren();
      endLine();
    };

    if (tag === 'br') {
      // A break in the middle of a sentence is only there for the look of the line.
      if (/[.:!?]\s*$/.test(runs.at(-1)?.text ?? '.')) endLine();
      else runs.push({ text: ' ' });
    } else if (/^h[1-6]$/.test(tag)) {
      endLine();
      const title = oneLine(node).replace(/(?<!\\)\*\*/g, '');
      if (title !== '') add(`${'#'.repeat(Number(tag[1]))} ${title}`);
    } else if (tag === 'pre') {
      endLine();
      const classes = (node.querySelector('code') ?? node).getAttribute('class') ?? '';
      add(fenced(node.textContent, /(?:language-\{?\.?|sourceCode )(\w+)/.exec(classes)?.[1]));
    } else if (tag === 'table' && isDataTable(node)) {
      endLine();
      for (const caption of node.querySelectorAll('caption')) add(oneLine(caption));
      add(tableMarkdown(node));
    } else if (tag === 'ul' || tag === 'ol') {
      asBlock(() => lists.push({ next: tag === 'ol' ? numberIn(node, 'start') || 1 : null }));
      lists.pop();
    } else if (tag === 'li') {
      asBlock(() => {
        const list = lists.at(-1);
        const number = numberIn(node, 'value') || (list?.next && list.next++);
        const level = afterItem ? numberIn(node, 'aria-level') || itemDepth + 1 : 1;
        lead = '   '.repeat(Math.min(level, 9) - 1) + (number ? `${number}. ` : '- ');
        itemDepth += 1;
      });
      itemDepth -= 1;
      lead = '';
    } else if (tag === 'dt') {
      endLine();
      const term = oneLine(node).replace(/(?<!\\)\*/g, '');
      if (term !== '') lead += `**${term.replace(/[:.]$/, '')}**: `;
    } else if (tag === 'dd' || BLOCKS.has(tag)) asBlock();
    else visitChildren();
  }

  root.childNodes.forEach((child) => visit(child, {}));
  endLine();
  return blocks;
}

const numberIn = (element: HtmlElement, attribute: string): number =>
  Math.max(0, Math.trunc(Number(element.getAttribute(attribute)))) || 0;

const oneLine = (element: HtmlElement): string =>
  htmlBlocks(element).join(' ').replace(/\s+/g, ' ');

function isUnseen(element: HtmlElement, tag: string): boolean {
  return (
    UNSEEN.has(tag) ||
    element.getAttribute('hidden') !== null ||
    element.getAttribute('aria-hidden') === 'true' ||
    HIDDEN_CLASS.test(element.getAttribute('class') ?? '') ||
    /display: *none/.test(element.getAttribute('style') ?? '') ||
    (tag === 'sup' && element.querySelector('a') !== null) ||
    element.getAttribute('role') === 'doc-noteref'
  );
}

function styleOf(element: HtmlElement, tag: string): Style {
  const css = element.getAttribute('style') ?? '';
  const weight = /font-weight: *(\w+)/.exec(css)?.[1];
  const font = /(?<![\w-])font-family: *([^;]+)/i.exec(css)?.[1] ?? element.getAttribute('face');
  return {
    ...(font && { font }),
    ...STYLES.find(([names]) => names.has(tag))?.[1],
    ...(weight && { bold: /bold|[6-9]00/.test(weight) }),
    ...(/font-style: *italic/.test(css) && { italic: true }),
  };
}

/** One broken formula must not cost the whole file. */
export function mathmlTex(mathml: string): string {
  // Formulas left unclosed hold one another, and the converter's time then doubles with each.
  if (mathml.indexOf('<math') !== mathml.lastIndexOf('<math')) return MARKS.object;
  try {
    return MathMLToLaTeX.convert(mathml);
  } catch {
    return MARKS.object;
  }
}

/** Maths as MathML, KaTeX, MathJax, Wikipedia and Canvas's equation editor leave it. */
function formulaOf(element: HtmlElement, tag: string): string | null {
  let tex: string | null = null;
  if (tag === 'img') tex = element.getAttribute('data-equation-content');
  else if (tag === 'script' && element.getAttribute('type')?.startsWith('math/tex')) {
    tex = element.textContent;
  } else if (tag === 'math' || element.getAttribute('class')?.includes('mwe-math-element')) {
    const source = element.querySelector('annotation[encoding="application/x-tex"]');
    tex = source?.textContent ?? mathmlTex(element.outerHTML);
  }
  if (tex === null) return null;
  return element.getAttribute('display') === 'block' ? `\\[${tex}\\]` : `\\(${tex}\\)`;
}

/** Tables that only lay a page out are read cell by cell, as paragraphs. */
function isDataTable(table: HtmlElement): boolean {
  const rows = table.querySelectorAll('tr');
  const cells = table.querySelectorAll('td, th');
  return (
    rows.length > 1 &&
    cells.length > rows.length &&
    table.querySelector('table, pre') === null &&
    cells.every((cell) => cell.textContent.trim().length < 1000)
  );
}

const MAX_SPAN = 50;

/** A merged cell is repeated down its rows, so that each row reads alone and stays in line. */
function tableMarkdown(table: HtmlElement): string {
  const grid = table.querySelectorAll('tr').map((row) => ({ row, cells: [] as string[] }));
  for (const [top, { row, cells }] of grid.entries()) {
    let column = 0;
    for (const cell of row.querySelectorAll('td, th')) {
      const span = (name: string): number => Math.min(MAX_SPAN, numberIn(cell, name) || 1);
      const text = oneLine(cell).replace(/^#+ /, '');
      while (cells[column] !== undefined) column++;
      for (const covered of grid.slice(top, top + span('rowspan'))) {
        for (let offset = 0; offset < span('colspan'); offset++) {
          covered.cells[column + offset] = offset === 0 ? text : '';
        }
      }
    }
  }
  const rows = grid.map(({ cells }) => Array.from(cells, (cell) => cell ?? ''));
  return markdownTable(rows.filter((cells) => cells.some((cell) => cell !== '')));
}
