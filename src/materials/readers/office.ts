import { zipSync } from 'fflate';
import { type OfficeContentNode, parseOffice } from 'officeparser';
import { passwordProtected } from '../file-types.js';
import { escapeHtml, htmlBlocks, parseHtml } from '../passages/html-blocks.js';
import { MONOSPACED } from '../passages/inline.js';
import { type Section, sectionsByHeading, slideSections } from '../passages/sections.js';
import { readOtherOffice } from './other-office.js';
import { slidesInOrder } from './pptx-parts.js';
import { zipEntries } from './zip.js';

/** How the container of old Office files begins. New ones are put in it when given a password. */
const COMPOUND_FILE = Buffer.from('d0cf11e0', 'hex');

export async function readOffice(
  bytes: Uint8Array,
  fileType: 'docx' | 'pptx' | 'odt' | 'odp',
): Promise<Section[]> {
  if (COMPOUND_FILE.equals(bytes.subarray(0, 4))) return readOtherOffice(bytes);
  // Repacking only the text holds these files to the same limits as any zip.
  let parts = new Map<string, Buffer>();
  for (const { name, read } of await zipEntries(bytes)) {
    if (/\.xml$|\.rels$|^mimetype$/.test(name)) parts.set(name, await read());
  }
  if (parts.get('META-INF/manifest.xml')?.includes('encryption-data')) throw passwordProtected();
  if (fileType === 'pptx') parts = slidesInOrder(parts);
  const { content } = await parseOffice(zipSync(Object.fromEntries(parts), { level: 0 }), {
    fileType,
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
    case 'cell':
      return wrap('td', ` colspan="${node.metadata?.colSpan ?? 1}"`);
    case 'code':
      if (!node.metadata?.math) return wrap('pre');
      return node.metadata.math === 'block' ? `\\[${inner}\\]` : `\\(${inner}\\)`;
    case 'break':
      return '<br>';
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
