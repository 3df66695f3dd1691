import { zipSync } from 'fflate';
import { type OfficeContentNode, parseOffice } from 'officeparser';
import { escapeHtml } from '../../domain/plain-text.js';
import { refuseDeepMarkup } from '../../archives/nesting.js';
import { passwordProtected, zipEntries } from '../../archives/zip.js';
import { Problem } from '../../domain/problem.js';
import { MEGABYTE } from '../../domain/sizes.js';
import { htmlBlocks, parseHtml } from '../passages/html-blocks.js';
import { MONOSPACED } from '../passages/inline.js';
import { type Section, sectionsByHeading, slideSections } from '../passages/sections.js';
import { readOtherOffice } from './other-office.js';
import { slidesInOrder } from './pptx-parts.js';

/** How the container of old Office files begins. New ones are put in it when given a password. */
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');
/** The parser needs some twenty times this in memory. */
const MAX_XML_BYTES = 50 * MEGABYTE;
const WORD_BODY = 'word/document.xml';

export async function readOffice(
  bytes: Uint8Array,
  fileType: 'docx' | 'pptx' | 'odt' | 'odp',
): Promise<Section[]> {
  if (COMPOUND_FILE.equals(bytes.subarray(0, 4))) return readOtherOffice(bytes);
  // Repacking only the text holds these files to the same limits as any zip.
  const entries = (await zipEntries(bytes)).filter(({ name }) =>
    /\.(xml|rels)$|^mimetype$/.test(name),
  );
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_XML_BYTES) {
    const limit = `${MAX_XML_BYTES / MEGABYTE} MB`;
    throw new Problem(
      'too-large',
      `Its text unpacks to more than ${limit}. Split it into chapters.`,
    );
  }
  let parts = new Map<string, Buffer>();
  for (const { name, read } of entries) parts.set(name, await read());
  if (parts.get('META-INF/manifest.xml')?.includes(':encryption-data')) throw passwordProtected();
  for (const part of parts.values()) refuseDeepMarkup(part.toString(), 'xml');
  if (fileType === 'pptx') parts = slidesInOrder(parts);
  const body = parts.get(WORD_BODY)?.toString();
  if (body) parts.set(WORD_BODY, Buffer.from(withSeparatorsAsText(body)));
  const { content } = await parseOffice(zipSync(Object.fromEntries(parts), { level: 0 }), {
    fileType,
    includeBreakNodes: true,
    ignoreComments: true,
    ignoreHeadersAndFooters: true,
    ignoreSlideMasters: true,
  });
  if (fileType === 'docx' || fileType === 'odt') return sectionsByHeading(blocksOf(content));
  return slideSections(
    content.map(({ type, metadata, children = [], notes = [] }, position) => ({
      number: (type === 'slide' ? metadata?.slideNumber : undefined) ?? position + 1,
      blocks: blocksOf(children),
      notes: blocksOf(notes),
    })),
  );
}

/** The parser drops Word's tabs and non-breaking hyphens, which would run words together. */
const withSeparatorsAsText = (xml: string): string =>
  xml
    .replace(/<w:tab ?\/>/g, '<w:t xml:space="preserve"> </w:t>')
    .replace(/<w:noBreakHyphen ?\/>/g, '<w:t>-</w:t>');

const blocksOf = (nodes: OfficeContentNode[]): string[] => htmlBlocks(parseHtml(htmlOf(nodes)));

function htmlOf(nodes: OfficeContentNode[]): string {
  return nodes
    .map((node) => (isCodeLine(node) ? `<pre>${escapeHtml(node.text ?? '')}</pre>` : element(node)))
    .join('')
    .replaceAll('</pre><pre>', '\n');
}

/** Courier alone is no sign of code, as whole handouts are set in it, so long lines stay prose. */
function isCodeLine({ type, text = '', children = [] }: OfficeContentNode): boolean {
  const runs = children.filter((run) => run.text?.trim());
  const monospaced = runs.every((run) => MONOSPACED.test(run.formatting?.font ?? ''));
  const short = text.split('\n').every((line) => line.length <= 100);
  return type === 'paragraph' && runs.length > 0 && monospaced && short;
}

/** The parser writes d over t as `\fracdt`, which is no command. */
const COMMAND_RUN_INTO_LETTER =
  /\\(frac|sqrt|(over|under)(line|set)|operatorname|math(bb|bf|it|cal|frak|sf|tt|rm)|hat|bar|vec|d?dot|tilde|check|acute|grave|breve|sum|prod|i*int)(?=[a-zA-Z])/g;

function element(node: OfficeContentNode): string {
  const inner = node.children?.length ? htmlOf(node.children) : escapeHtml(node.text ?? '');
  const wrap = (tag: string, attributes = ''): string => `<${tag}${attributes}>${inner}</${tag}>`;
  switch (node.type) {
    case 'text':
      return run(node);
    case 'heading':
      return wrap(`h${Math.min(6, Math.max(1, node.metadata?.level ?? 1))}`);
    case 'list': {
      const { listType, itemIndex = 0, indentation = 0 } = node.metadata ?? {};
      const number = listType === 'ordered' ? ` value="${itemIndex + 1}"` : '';
      return wrap('li', `${number} aria-level="${indentation + 1}"`);
    }
    case 'table':
      return wrap('table');
    case 'row':
      return wrap('tr');
    case 'cell': {
      const { colSpan = 1, rowSpan = 1 } = node.metadata ?? {};
      return wrap('td', ` colspan="${colSpan}" rowspan="${rowSpan}"`);
    }
    case 'code': {
      if (!node.metadata?.math) return wrap('pre');
      const tex = inner.replace(COMMAND_RUN_INTO_LETTER, '$& ');
      return node.metadata.math === 'block' ? `\\[${tex}\\]` : `\\(${tex}\\)`;
    }
    case 'break':
      return node.metadata?.breakType === 'lastRenderedPage' ? '' : '<br>';
    case 'image':
    case 'chart':
      return '';
    default:
      return /^toc ?\d/i.test(styleOf(node)) ? '' : wrap('p') + footnotes(node);
  }
}

const styleOf = (node: OfficeContentNode): string =>
  (node.type === 'paragraph' && node.metadata?.style) || '';

const footnotes = ({ children = [] }: OfficeContentNode): string =>
  htmlOf(children.flatMap(({ notes = [] }) => notes));

function run({ text = '', formatting = {} }: OfficeContentNode): string {
  if (formatting.strikethrough) return '';
  const tags = [
    formatting.bold && 'b',
    formatting.italic && 'i',
    formatting.subscript && 'sub',
    formatting.superscript && 'sup',
  ];
  return tags.reduce<string>(
    (html, tag) => (tag ? `<${tag}>${html}</${tag}>` : html),
    escapeHtml(text).replaceAll('\n', '<br>'),
  );
}
