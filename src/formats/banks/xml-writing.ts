import { MAX_TREE_ELEMENTS } from '../../archives/xml.js';
import { escapeHtml } from '../../domain/plain-text.js';
import { escapeAttribute } from './text/to-html.js';

/** One element. A string is its text, and a list holds its elements. */
export function element(
  name: string,
  attributes: Record<string, string | number>,
  content: string | string[] = [],
): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeAttribute(String(value))}"`,
  );
  const start = name + pairs.join('');
  if (typeof content === 'string') return `<${start}>${escapeHtml(content)}</${name}>`;
  return content.length === 0 ? `<${start}/>` : `<${start}>\n${content.join('\n')}\n</${name}>`;
}

/** Null if it has more elements than Itemwise reads. */
export function xmlDocument(root: string): string | null {
  let elements = 0;
  for (let at = 0; (at = root.indexOf('<', at) + 1) > 0;) if (root[at] !== '/') elements++;
  return elements > MAX_TREE_ELEMENTS ? null : `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
