import { isInline, questionMarkdown } from '../../markdown.js';
import { delimitedTex } from './to-html.js';

const markdown = questionMarkdown(delimitedTex);

interface PlainText {
  text: string;
  /** `style` if only its looks suffered, `structure` if it needs more than plain text to be read. */
  lost: 'nothing' | 'style' | 'structure';
}

const STRUCTURE = /^(fence|code_block|image|s_open|table_open|(bullet|ordered)_list_open)$/;
const WORD = /[\p{L}\p{N}]/u;

/** A question's text with no markup but the delimiters of its formulas. */
export function toPlain(source: string): PlainText {
  const blocks = isInline(source) ? markdown.parseInline(source, {}) : markdown.parse(source, {});
  const tokens = blocks.flatMap((token) => (token.type === 'inline' ? token.children! : token));
  const plain: PlainText = { text: '', lost: 'nothing' };
  const keptMarks: boolean[] = [];
  let last = '';
  for (const { type, content, markup } of tokens) {
    let piece = content;
    if (STRUCTURE.test(type)) return { text: source, lost: 'structure' };
    if (type === 'math_inline') piece = delimitedTex(content, false);
    else if (type === 'math_block') piece = `${delimitedTex(content.trim(), true)}\n\n`;
    else if (type === 'softbreak') piece = ' ';
    else if (type === 'hardbreak') piece = '\n';
    else if (/^(paragraph|heading)_close$/.test(type)) piece = '\n\n';
    else if (/^(em|strong)_/.test(type)) {
      // Stars that follow a figure or a letter are likelier a product, as in 2*3*4.
      if (type.endsWith('open')) keptMarks.push(WORD.test(last));
      if (type.endsWith('open') ? keptMarks.at(-1) : keptMarks.pop()) piece = markup;
      else plain.lost = 'style';
    } else if (type !== 'text' && type !== 'paragraph_open') plain.lost = 'style';
    plain.text += piece;
    last = piece.at(-1) ?? last;
  }
  return { ...plain, text: plain.text.trim() };
}
