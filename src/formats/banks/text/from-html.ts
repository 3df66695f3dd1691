import Turndown from 'turndown';
import { attribute, childrenOf, holds, type HtmlNode, isWithin, named } from './dom.js';
import { EMPHASES, escapeText, settle, STAND_INS } from './escapes.js';
import { formulaMarkdown, scriptMarkdown, scriptOf } from './html-maths.js';
import {
  block,
  fencedCode,
  hasColumns,
  inlineCode,
  listItem,
  tableMarkdown,
} from './html-structure.js';
import { withoutMathType } from './mathtype.js';
import { prepareHtml } from './prepare-html.js';
import { withoutSymbolFonts } from './symbol-fonts.js';

/** What a conversion needs of the question around it, and what it has to tell. */
export interface HtmlContext {
  /** Markdown for the image at this address. */
  image: (address: string, alt: string) => string;
  /** The text holds something that it cannot do without, and that cannot be carried. */
  lose: (what: string) => void;
  /** The text comes through, with this change. */
  note: (change: string) => void;
}

/** Both LMSs turn a link to one of their recordings into a player. */
const RECORDING = /\.(mp[34]|m4[av]|og[agv]|wav|webm|mov)\b|\/media_objects|inline_media_comment/i;
const BREAK = '\uFDD7';
const HIDDEN = /\b(hidden-readable|screenreader-only|sr-only|katex-html|MathJax(_\w+)?)\b/;

const styled = (names: RegExp, style: RegExp) => (node: HtmlNode) =>
  names.test(node.nodeName) || style.test(attribute(node, 'style'));
const isUnderlined = styled(/^(U|INS|MARK)$/, /text-decoration[^;]*underline/);
const isItalic = styled(/^(I|EM|VAR|CITE|DFN)$/, /font-style: *italic/);
const isBold = styled(/^(B|STRONG|H\d|DT)$/, /font-weight: *(bold|[6-9]00)/);
const SHOWN_AS = [
  [EMPHASES.italic, (node: HtmlNode) => isItalic(node) || isUnderlined(node)],
  [
    EMPHASES.bold,
    (node: HtmlNode) =>
      isBold(node) && !/font-weight: *(normal|400)/.test(attribute(node, 'style')),
  ],
  [EMPHASES.struck, styled(/^(S|DEL|STRIKE)$/, /text-decoration[^;]*line-through/)],
] as const;

const holdsStructure = (node: HtmlNode): boolean =>
  holds(node, named(/^(PRE|TABLE|[OU]L|BLOCKQUOTE|HR)$/));

/** Emphasis cannot span paragraphs or end at a space, so each line is marked for itself. */
function emphasised(content: string, node: HtmlNode): string {
  return SHOWN_AS.reduce((text, [{ open, close }, shows]) => {
    if (!shows(node) || holdsStructure(node)) return text;
    if (isWithin(node, (outer) => shows(outer) && !holdsStructure(outer))) return text;
    return text.replace(/[^\s\uFDD7](?:[^\n\uFDD7]*[^\s\uFDD7])?/g, (line) =>
      line.startsWith('\\[') ? line : open + line + close,
    );
  }, content);
}

/** Editors leave stray breaks and unbreakable spaces. Only those that shape the text are kept. */
function withBreaks(content: string): string {
  if (!/[\uFDD7\u00A0]/.test(content)) return content;
  return content
    .split('\n')
    .map((paragraph) =>
      paragraph
        .split(BREAK)
        .map((line) =>
          line
            .trimEnd()
            .replace(/^\u00A0[ \u00A0]*/, ({ length }) => '&nbsp;'.repeat(length > 1 ? length : 0))
            .replace(/(?<=\S) ?\u00A0 ?(?=\S)/g, ' '),
        )
        .join('\n')
        .replace(/^\n+|(?<!\n)\n+$/g, '')
        .replace(/\n+/g, ({ length }) => (length > 1 ? '\n\n' : '\\\n')),
    )
    .join('\n');
}

/** Code is set aside under a number, so that tidying the lines around it cannot touch it. */
const ASIDE = /^(.*)\uFDD8(\d+)\uFDD8/gm;

/** Turndown's rules are set up once, and read this while a text is converted. */
let current: HtmlContext & { code: string[]; cells: Map<HtmlNode, string> };

const codeBlock = (node: HtmlNode): string =>
  block(`\uFDD8${current.code.push(fencedCode(node)) - 1}\uFDD8`);

function link(content: string, node: HtmlNode): string {
  const address = attribute(node, 'href');
  if (/^(https?|mailto):/i.test(address)) {
    return address.endsWith(node.textContent.trim() || '\n')
      ? content
      : `${content} (${escapeText(address)})`;
  }
  if (RECORDING.test(`${address} ${attribute(node, 'class')}`)) current.lose('a recording');
  else if (/^[^#]/.test(address)) {
    current.note(
      `The link "${node.textContent.trim()}" leads into the LMS, and is now plain text.`,
    );
  }
  return content;
}

function table(content: string, node: HtmlNode): string {
  if (!hasColumns(node)) return block(content);
  if (holds(node, named(/^(PRE|TABLE)$/))) {
    current.lose('a table with a block of code or another table inside it');
    return '';
  }
  const textOf = (cell: HtmlNode): string =>
    (current.cells.get(cell) ?? '').replace(/(?:\\\n|[\s\uFDD7])+/g, ' ').trim();
  const caption = childrenOf(node).find(named(/^CAPTION$/));
  const rows = tableMarkdown(node, textOf);
  if (rows === null) current.lose('a table that is too large');
  return block(caption ? textOf(caption) : '') + block(rows ?? '');
}

function element(inner: string, node: HtmlNode): string {
  const hidden = /display: *none/.test(attribute(node, 'style'));
  if (hidden || HIDDEN.test(attribute(node, 'class'))) return '';
  if (isUnderlined(node) && node.nodeName !== 'A') {
    current.note('Underlined or highlighted text is now in italics.');
  }
  const content = emphasised(inner, node);
  if (scriptOf(node)) {
    if (content.includes('](image:')) current.lose('an image as a subscript or superscript');
    return scriptMarkdown(content, node);
  }
  switch (node.nodeName) {
    case 'BR':
      return BREAK;
    case 'HR':
      return block('---');
    case 'IMG':
      return formulaMarkdown(node) ?? current.image(attribute(node, 'src'), attribute(node, 'alt'));
    case 'A':
      return link(content, node);
    case 'Q':
      return `“${content}”`;
    case 'PRE':
    case 'CODE':
    case 'TT':
    case 'KBD':
    case 'SAMP':
      if (holds(node, named(/^IMG$/))) current.lose('an image or a formula inside code');
      if (holds(node, named(/^SU[BP]$/))) current.lose('a subscript or superscript inside code');
      return node.isBlock || holds(node, named(/^BR$/)) ? codeBlock(node) : inlineCode(node);
    case 'BLOCKQUOTE':
      return block(withBreaks(content).trim().replace(/^/gm, '> '));
    case 'LI':
      return listItem(withBreaks(content), node);
    case 'OL':
    case 'UL':
      return node.parentNode?.nodeName === 'LI' && !node.nextSibling && !attribute(node, 'start')
        ? content
        : block(content);
    case 'TD':
    case 'TH':
    case 'CAPTION':
      current.cells.set(node, content);
      return block(content);
    case 'TABLE':
      return table(content, node);
    default:
      return node.isBlock ? block(content) : content;
  }
}

const turndown = new Turndown().addRule('every element', {
  filter: () => true,
  replacement: (content, node) => element(content, node as unknown as HtmlNode),
});
turndown.escape = escapeText;

/** Most options are a few plain words, which need no parser. */
const PLAIN_WORDS = /^(?:<p>)?([\p{L}\p{N}.,;:?'"()%/ -]*)(?:<\/p>)?$/u;

export function htmlToMarkdown(html: string, surroundings: HtmlContext): string {
  const words = PLAIN_WORDS.exec(html)?.[1];
  if (words !== undefined) return words.replace(/ +/g, ' ').trim();
  current = { ...surroundings, code: [], cells: new Map() };
  const source = html.replace(STAND_INS, '').replace(/[\u2028\u2029]/g, ' ');
  const { lose } = surroundings;
  const prepared = withoutSymbolFonts(prepareHtml(withoutMathType(source, lose), lose), lose);
  const draft = withBreaks(turndown.turndown(prepared))
    .replace(/\n{3,}/g, '\n\n')
    .replace(/ (?=\n\n)|(?<=\n\n) (?=\S)/g, '')
    .trim()
    .replace(ASIDE, (_, lead: string, number: string) => {
      const indent = lead.replace(/[^>]/g, ' ');
      return lead + current.code[Number(number)]!.replaceAll('\n', `\n${indent}`);
    });
  return settle(draft, () =>
    surroundings.note('Some bold, italic or struck-out text is now plain.'),
  );
}
